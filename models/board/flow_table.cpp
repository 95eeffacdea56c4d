#include "models/board/flow_table.h"

#include "models/core/worker.h"
#include "models/flows/flow_gaps.h"
#include "models/flows/hold_up.h"

namespace hw {
namespace {

/// The map is the last to hold a source's old pipelines, and freeing thousands would hold up the window.
void letGo(QList<PipelineSummary> pipelines) {
    constexpr qsizetype many = 2000;
    if (pipelines.size() >= many)
        startInBackground([last = std::make_shared<QList<PipelineSummary>>(std::move(pipelines))] { *last = {}; });
}

} // namespace

Cell FlowRow::cell(int column) const {
    switch (column) {
    case Mark: return flow.health;
    case Name: return flow.origin.name;
    case Path: return flow.path;
    case CompleteUpTo: return cellOf(flow.completeUpTo);
    case Behind: return flow.behindSince() ? Cell(Age{*flow.behindSince()}) : Cell();
    case Trend: return SeriesKey{flow.furthestBehind.source, flow.furthestBehind.id, behindOriginSeries};
    case HeldUpBy: return flow.heldUpBy ? Cell(flow.heldUpBy->title()) : Cell();
    default: return flow.deadline ? Cell(flow.deadline->time) : Cell();
    }
}

void FlowTable::describe(const SourceStatus& status) {
    takeInWaiting();
    m_renamed = m_map.describe(status) || m_renamed;
}

void FlowTable::apply(const Verdict& verdict) {
    if (m_waiting.isEmpty())
        postTo(this, [this] { takeInWaiting(); });
    m_waiting << verdict;
}

void FlowTable::takeInWaiting() {
    for (const Verdict& verdict : std::exchange(m_waiting, {})) {
        SourceStatus status = verdict.status;
        status.source = verdict.source;
        m_renamed = m_map.describe(status) || m_renamed;
        const quint64 shape = m_map.shape();
        letGo(m_map.replace(verdict.source, verdict.update.pipelines));
        m_topics.take(verdict);
        m_changed << verdict.source;
        if (m_map.shape() != shape)
            m_reshaped << verdict.source;
    }
}

void FlowTable::forget(const QString& source) {
    takeInWaiting();
    m_map.remove(source);
    m_topics.remove(source);
    m_linked.remove(source);
    m_gaps.remove(source);
    m_outdated.remove(source);
    m_tallies.remove(source);
    replace(source, {});
    m_renamed = true;
}

QSet<QString> FlowTable::sourcesLinkedTo(const QString& source) const {
    QSet<QString> sources;
    for (const Stage* stage :
         withAllAfter(m_map, withAllBefore(m_map, withAllAfter(m_map, m_map.stagesOf(source))))) {
        sources << stage->source;
        if (const auto written = m_topics.writtenBy(m_map, *stage))
            sources << written->source;
    }
    return sources;
}

QList<FlowPlan> FlowTable::plansOf(const QString& source) {
    if (std::exchange(m_plannedShape, m_map.shape()) != m_map.shape())
        m_plans.clear();
    if (!m_plans.contains(source))
        m_plans.insert(source, plansFrom(source, m_map, m_systems));
    return m_plans.value(source);
}

void FlowTable::followLinks() {
    takeInWaiting();
    if (m_renamed) {
        m_renamed = false;
        m_map.settleNames();
        const QStringList all = m_map.sources();
        m_changed = m_reshaped = {all.begin(), all.end()};
        m_linked.clear();
    }
    QSet<QString> outdated = std::exchange(m_changed, {});
    QSet<QString> relinked;
    for (const QString& source : std::exchange(m_reshaped, {})) {
        // Sources that are no longer linked stay so here, which only costs them a needless refresh.
        m_linked[source] += sourcesLinkedTo(source);
        relinked += m_linked[source];
        relinked << source;
    }
    for (const QString& source : std::as_const(relinked)) {
        for (const QString& other : m_linked.value(source))
            m_linked[other] << source;
        QMap<QString, QStringList>& gaps = m_gaps[source] = {};
        for (const Stage* stage : m_map.stagesOf(source)) {
            for (const QString& text : gapTexts(m_map, *stage))
                gaps[text] << stage->summary->name;
        }
    }
    for (const QString& source : QSet(outdated))
        outdated += m_linked.value(source);
    for (const QString& source : std::as_const(outdated))
        m_tallies.remove(source);
    m_outdated += outdated;
}

void FlowTable::refresh() {
    followLinks();
    for (const QString& source : std::exchange(m_outdated, {})) {
        const QList<FlowPlan> plans = plansOf(source);
        QList<FlowRow> flows;
        flows.reserve(plans.size());
        for (const FlowPlan& plan : plans)
            flows << FlowRow{source, flowOf(plan, m_map, m_topics, m_systems)};
        replace(source, std::move(flows));
    }
}

Tally FlowTable::tally() {
    followLinks();
    Tally total;
    for (const QString& source : m_map.sources()) {
        if (!m_tallies.contains(source)) {
            Tally& own = m_tallies[source];
            const QList<FlowPlan> plans = plansOf(source);
            for (const FlowPlan& plan : plans)
                ++own[healthOf(plan, m_map, m_topics)];
        }
        total += m_tallies[source];
    }
    return total;
}

} // namespace hw
