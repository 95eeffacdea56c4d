#include "models/alerts/message_outlet.h"

#include "models/alerts/payloads.h"
#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw {

void MessageOutlet::enqueue(const QList<Alert>& alerts) {
    const bool isPager = receiver().kind == Receiver::Kind::PagerDuty;
    m_queue << (isPager ? asPagerDutySteps(worstFirst(alerts)) : worstFirst(alerts));
    const qsizetype excess = m_queue.size() - mostQueued;
    if (excess <= 0)
        return;
    // The oldest go, but for those that are on their way.
    m_queue.remove(line().underWay(), excess);
    line().countLost(excess);
}

std::optional<Outlet::Post> MessageOutlet::compose(Instant /*now*/) {
    if (m_queue.isEmpty() || !receiver().hasSecret())
        return std::nullopt;
    // A post that is tried again takes along what has been queued since, which a slow receiver would otherwise
    // never get.
    const qsizetype most = receiver().kind == Receiver::Kind::PagerDuty ? 1 : m_queue.size();
    const qsizetype batch = line().batchSize(
        most, [this](qsizetype place) { return compactJson(webhookEntry(m_queue.at(place))).size(); });
    return Post{.body = messageFor(receiver().kind, m_queue.first(batch), workspace()), .alerts = batch};
}

bool MessageOutlet::release(qsizetype alerts) {
    if (line().failure().isEmpty())
        m_queue.remove(0, alerts);
    else
        setAsideRefused();
    if (m_queue.isEmpty() || m_setAside.size() > mostQueued)
        m_setAside.clear();
    return true;
}

/// A receiver that refuses everything may recover, so an alert is dropped only if others got through meanwhile.
void MessageOutlet::setAsideRefused() {
    const Alert refused = m_queue.first();
    if (line().delivered() > m_setAside.value(refused.id(), line().delivered())) {
        m_queue.removeFirst();
        line().dropRefused();
        return;
    }
    m_setAside.insert(refused.id(), line().delivered());
    // Later alerts about the same rule and pipeline go to the back with it, so that they stay in order.
    std::ranges::stable_partition(m_queue, [topic = topicOf(refused.finding)](const Alert& alert) {
        return topicOf(alert.finding) != topic;
    });
}

QStringList MessageOutlet::trouble() const {
    QStringList sentences = Outlet::trouble();
    if (!line().failure().isEmpty())
        sentences.first() += ' ' + counted(m_queue.size(), "alert") + " waiting to be tried again.";
    return sentences;
}

} // namespace hw
