#include "models/systems/debezium/completion.h"

#include "models/core/transit.h"

namespace hw::debezium {
namespace {

/// When the last event that it read was made. An event that is filtered out leaves the lag as it was, except in
/// a binlog.
std::optional<Instant> lastEventTime(const StreamingMetrics& metrics, Instant began) {
    if (!metrics.lag || !metrics.sinceLastEvent || metrics.databases.size() > 1 ||
        (metrics.seesOtherTables && !metrics.readsBinlog))
        return std::nullopt;
    return began - *metrics.sinceLastEvent - *metrics.lag;
}

} // namespace

void Completion::followIntake(const Sighting& sighting, const Delivery& delivery, Instant began) {
    const auto& metrics = sighting.metrics;
    // Debezium throws its queue away when it loses its database, and reads those changes again.
    if (!sighting.hasTaskCounts() || !sighting.shouldRun() || !metrics || !metrics->connected.value_or(false) ||
        !sighting.connector.twins.isEmpty()) {
        m_intake.clear();
        m_lastEvents.clear();
        clearedAt.reset();
        return;
    }
    if (const auto made = lastEventTime(*metrics, began))
        m_lastEvents.add(began, std::max<qint64>(unixMs(*made), m_lastEvents.latest().value_or(0)));

    const TaskMetrics task = sighting.tasks.first();
    if (sighting.tasks.size() == 1)
        m_intake.add(began, task.polled.value_or(0) + delivery.waiting - task.inFlight);
    if (delivery.empty) {
        clearedAt = began;
    } else if (sighting.tasks.size() == 1 && task.inFlight == 0) {
        // Records in flight are acknowledged in any order, but the queue keeps its order.
        clearedAt = std::max(clearedAt, m_intake.passedBy(task.polled.value_or(0)));
    }
    m_intake.forgetBefore(task.polled.value_or(0) - task.inFlight);
}

void Completion::follow(const Sighting& sighting, const Delivery& delivery, Instant began) {
    followIntake(sighting, delivery, began);
    passedUpTo = sighting.offsets ? sighting.offsets->passedUpTo : std::nullopt;
    if (const auto made = clearedAt ? m_lastEvents.positionAt(*clearedAt) : std::nullopt) {
        passedUpTo = std::max(passedUpTo, std::optional(fromUnixMs(*made)));
        m_lastEvents.forgetBefore(*made);
    }
    if (passedUpTo)
        passedUpTo = std::min(*passedUpTo, began) - commitMargin;

    qint64 written = 0;
    for (const TaskMetrics& task : sighting.tasks)
        written += task.written;
    m_written.add(began, static_cast<double>(written), 20s);
    if (!sighting.hasTaskCounts() || m_written.change() < 0)
        m_written.clear();
    rate = m_written.rate();
}

} // namespace hw::debezium
