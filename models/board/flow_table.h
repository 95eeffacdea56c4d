#pragma once

#include "models/board/keyed_table_model.h"
#include "models/core/situation.h"
#include "models/flows/flow.h"

namespace hw {

struct FlowRow {
    enum Column : std::uint8_t { Mark, Name, Path, CompleteUpTo, Behind, Trend, HeldUpBy, Deadline, columnCount };

    /// That of its origin.
    QString source;
    Flow flow;

    const QString& key() const { return flow.origin.id; }
    Health health() const { return flow.health; }
    bool stale() const { return false; }
    Cell cell(int column) const;
    /// The worst come first, and among them those that lose data soonest. Going by the hour keeps rows still.
    std::pair<int, Instant> rank() const {
        return {urgency(health()),
                std::chrono::floor<std::chrono::hours>(flow.deadline ? flow.deadline->time : endOfTime)};
    }
    bool leadsLike(const FlowRow& other) const {
        return rank() == other.rank() && flow.origin == other.flow.origin;
    }
};

/// A Board's flows. It takes every Verdict, but works the rows out only when they are wanted, and only those that
/// a changed source has a part in.
class FlowTable : public KeyedTableModel<FlowRow> {
public:
    explicit FlowTable(Systems systems = {}) : m_systems(std::move(systems)) {}

    void describe(const SourceStatus& status);
    void apply(const Verdict& verdict);
    void forget(const QString& source);
    void refresh();
    /// Of the flows as they are now, whether or not their rows have been worked out.
    Tally tally();

    /// These are as of the last `refresh`, or later.
    const FlowMap& map() const { return m_map; }
    const TopicIndex& topics() const { return m_topics; }
    /// By the text of each gap in the source's flows, the names of the pipelines that have it.
    QMap<QString, QStringList> gapsOf(const QString& source) const { return m_gaps.value(source); }

private:
    void takeInWaiting();
    /// Brings the links up to date, and notes whose flows may have changed.
    void followLinks();
    QSet<QString> sourcesLinkedTo(const QString& source) const;
    QList<FlowPlan> plansOf(const QString& source);

    Systems m_systems;
    /// The map takes these in a turn of the event loop of its own, so that no one turn is long.
    QList<Verdict> m_waiting;
    FlowMap m_map;
    TopicIndex m_topics;
    /// By source. They point into the map, and hold only while it has that shape.
    QHash<QString, QList<FlowPlan>> m_plans;
    quint64 m_plannedShape = 0;
    QSet<QString> m_changed;
    /// Those whose links may have changed too; or with `m_renamed`, all.
    QSet<QString> m_reshaped;
    bool m_renamed = false;
    /// The sources whose rows are out of date.
    QSet<QString> m_outdated;
    /// By source. One that is out of date is absent.
    QHash<QString, Tally> m_tallies;
    /// By source, the others that share a flow with it.
    QHash<QString, QSet<QString>> m_linked;
    QHash<QString, QMap<QString, QStringList>> m_gaps;
};

} // namespace hw
