#pragma once

#include "models/board/board_rows.h"
#include "models/board/flow_table.h"
#include "models/core/happenings.h"
#include "models/core/situation.h"
#include "models/feed/feed.h"
#include "models/source/system.h"

#include <map>

namespace hw {

/// A vertical line on a chart.
struct Marker {
    Instant time;
    QString label;
    QString detail;
    /// A finding's. An event or a note has none.
    std::optional<Health> severity;

    bool operator==(const Marker&) const = default;
};

/// Something that a source's configuration gives no way to check.
struct BlindSpot {
    QString sourceName;
    QString text;
    /// The names of the pipelines that have it. Empty if the whole source does.
    QStringList pipelines;

    /// "cdc", "orders on cdc" or "12 pipelines on cdc"
    QString where() const;
};

/// Open findings with one cause.
struct Incident {
    /// The one that the others follow from.
    FindingRow head;
    /// By rank.
    QList<FindingRow> others;

    Health health() const;
    QList<FindingRow> findings() const { return QList{head} + others; }
};

/// Everything that a view can show, as item models, with the time that they show: the present, or a time in the
/// past. It is built from a Feed and nothing else, and has no rules of its own.
///
/// It follows the present even while it shows the past, so coming back asks nothing of the Feed.
class Board : public QObject {
    Q_OBJECT

public:
    Board(Systems systems, Feed& feed);
    /// One that only holds a time, for a window that shows a file of its own.
    explicit Board(Instant present);

    /// Replaces what is shown with whole Verdicts of that time.
    void showPast(const QList<Verdict>& verdicts, Instant time);
    void showPresent();
    /// Takes findings and events of a time that it had forgotten, in place of those that it last borrowed.
    void borrow(const Recalled& recalled) { m_happenings.borrow(recalled.findings, recalled.events); }
    void setPresent(Instant time);

    Instant time() const { return m_past.value_or(m_present); }
    Instant present() const { return m_present; }
    bool showsPast() const { return m_past.has_value(); }
    const Systems& systems() const { return m_systems; }
    /// The present, whatever time is shown.
    const Situation& situation() const { return m_live; }
    const Happenings& happenings() const { return m_happenings; }
    KeyedTableModel<SourceRow>& sources() { return m_sources; }
    KeyedTableModel<AnyPipelineRow>& pipelines() { return m_pipelines; }
    KeyedTableModel<FindingRow>& findings() { return m_findings; }
    const KeyedTableModel<SourceRow>& sources() const { return m_sources; }
    const KeyedTableModel<AnyPipelineRow>& pipelines() const { return m_pipelines; }
    const KeyedTableModel<FindingRow>& findings() const { return m_findings; }
    /// Brought up to date by this call.
    FlowTable& flows() const;
    /// Much quicker than `flows`, since it works out no rows.
    Tally flowTally() const;
    /// The models that the system of this type made.
    template <class Models>
    Models& models(const QString& type) {
        return dynamic_cast<Models&>(*m_models.at(type));
    }

    const SourceRow* source(const QString& id) const { return m_sources.find(id, id); }
    /// By rank.
    QList<FindingRow> openFindings() const;
    QList<FindingRow> openFindings(const QString& source, const QString& pipeline) const;
    /// By the rank of each one's worst finding.
    QList<Incident> openIncidents() const;
    /// The one that the finding is part of. If it is not open, it is alone.
    Incident incidentOf(const FindingRow& finding) const;
    /// The events and findings of the pipeline and of its source, and the notes, oldest first.
    QList<Marker> markers(const QString& source, const QString& pipeline, TimeRange range) const;
    /// The overall health at the time shown, and now.
    Health health() const { return shown().health(); }
    Health presentHealth() const { return m_live.health(); }
    /// The pipelines, of one type of source or of all. A source counts too if it is worse than all of its
    /// pipelines.
    Tally tally(const QString& type = {}) const { return shown().tally(type); }
    /// Each once, however many pipelines have it, in the order of their sources.
    QList<BlindSpot> blindSpots() const;
    /// The sources that the tally counts.
    QList<SourceRow> sourcesWorseThanTheirPipelines() const;

signals:
    void timeChanged();
    /// The source was added, changed or removed, and every model has taken that in.
    void changed(const QString& source);
    /// All of it may have changed: it shows another time or history, or there is a new annotation.
    void allChanged();

private:
    const Situation& shown() const { return m_past ? m_then : m_live; }
    void startOver(Instant now);
    void list(const QString& id, const SourceStatus::Listing& listing);
    void unlist(const QString& id);
    void apply(const Verdict& verdict);
    /// Changes the models from what `before` has to what is to be shown.
    void displayAll(const Situation& before, const QList<Verdict>& verdicts);
    void display(const Verdict& verdict);
    void remove(const QString& source);
    void displayFindings(const QString& source, const QList<Finding>& open);
    void refreshFindings();

    Systems m_systems;
    Instant m_present;
    Situation m_live;
    /// The time that is shown, if it is in the past, and what was known then.
    std::optional<Instant> m_past;
    Situation m_then;
    Happenings m_happenings;
    /// As of the last tick.
    QList<Annotation> m_silencesInForce;
    KeyedTableModel<SourceRow> m_sources;
    KeyedTableModel<AnyPipelineRow> m_pipelines;
    KeyedTableModel<FindingRow> m_findings;
    mutable FlowTable m_flows;
    std::map<QString, std::unique_ptr<SystemModels>> m_models;
};

} // namespace hw
