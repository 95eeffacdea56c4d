#pragma once

#include "models/board/board_rows.h"
#include "models/core/happenings.h"
#include "models/source/system.h"

#include <array>
#include <map>

namespace hw {

/// How many things have each health.
struct Tally {
    std::array<int, 4> counts{};

    int& operator[](Health health) { return counts.at(static_cast<size_t>(health)); }
    int operator[](Health health) const { return counts.at(static_cast<size_t>(health)); }
    bool operator==(const Tally&) const = default;
};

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

/// Everything that a view can show, as item models, with the time that they show: the present, or a time in the
/// past. It holds nothing that Verdicts cannot rebuild, and has no rules of its own.
class Board : public QObject {
    Q_OBJECT

public:
    explicit Board(Systems systems);

    /// The live stream. While the past is shown, it reaches only the happenings.
    void list(const QString& id, const SourceStatus::Listing& listing);
    void forget(const QString& source);
    void apply(const Verdict& verdict);
    void setPresent(Instant time);
    void annotate(const Annotation& annotation);

    /// Replaces what is shown with whole Verdicts of the time `past`, or else of the present.
    void show(const QList<Verdict>& verdicts, std::optional<Instant> past);
    /// Gives it another history.
    void reset(Happenings happenings);

    Instant time() const { return m_past.value_or(m_present); }
    Instant present() const { return m_present; }
    bool showsPast() const { return m_past.has_value(); }
    const Systems& systems() const { return m_systems; }
    const Happenings& happenings() const { return m_happenings; }
    KeyedTableModel<SourceRow>& sources() { return m_sources; }
    KeyedTableModel<AnyPipelineRow>& pipelines() { return m_pipelines; }
    KeyedTableModel<FindingRow>& findings() { return m_findings; }
    const KeyedTableModel<SourceRow>& sources() const { return m_sources; }
    const KeyedTableModel<AnyPipelineRow>& pipelines() const { return m_pipelines; }
    const KeyedTableModel<FindingRow>& findings() const { return m_findings; }
    /// The models that the system of this type made.
    template <class Models>
    Models& models(const QString& type) {
        return dynamic_cast<Models&>(*m_models.at(type));
    }

    const SourceRow* source(const QString& id) const { return m_sources.find(id, id); }
    /// By rank.
    QList<FindingRow> openFindings() const;
    QList<FindingRow> openFindings(const QString& source, const QString& pipeline) const;
    /// The events and findings of the pipeline and of its source, and the notes, oldest first.
    QList<Marker> markers(const QString& source, const QString& pipeline, TimeRange range) const;
    /// The worst of every source and pipeline; unknown if nothing is watched.
    Health health() const;
    /// The pipelines, of one type of source or of all. A source counts too if it is worse than all of its
    /// pipelines.
    Tally tally(const QString& type = {}) const;
    /// Each once, however many pipelines have it, in the order of their sources.
    QList<BlindSpot> blindSpots() const;
    /// The sources that the tally counts.
    QList<SourceRow> sourcesWorseThanTheirPipelines() const;

signals:
    void timeChanged();
    /// The source was added, changed or removed, and every model has taken that in.
    void changed(const QString& source);
    /// All of it may have changed: it shows another time or history, or there is a new annotation.
    void turned();

private:
    void display(const Verdict& verdict);
    void remove(const QString& source);
    void displayFindings(const QString& source, const QList<Finding>& open);
    void refreshFindings();

    Systems m_systems;
    Instant m_present;
    std::optional<Instant> m_past;
    Happenings m_happenings;
    KeyedTableModel<SourceRow> m_sources;
    KeyedTableModel<AnyPipelineRow> m_pipelines;
    KeyedTableModel<FindingRow> m_findings;
    std::map<QString, std::unique_ptr<SystemModels>> m_models;
    /// By source: the kinds and keys of the records that its system's models hold.
    QHash<QString, QSet<std::pair<QString, QString>>> m_recordsShown;
};

} // namespace hw
