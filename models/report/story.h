#pragma once

#include "models/board/board.h"

#include <QSet>

namespace hw {

/// What a report says, whatever its format: a Board's findings and events within a range, in order. It has all
/// of them, or its `omissions` say what it lacks.
struct Story {
    struct Entry {
        Instant time;
        QString kind; ///< "began", "ended", "event", "note", "acknowledgement", "silence" or "dismissal"
        QString source;
        QString text;
        /// An event's, which may be a server's own words.
        QString detail;

        QString wholeText() const { return detail.isEmpty() ? text : text + " (" + detail + ')'; }
    };

    QString name;
    bool simulated = false;
    TimeRange range;
    /// At the end of the range: "2 critical, 1 warning, 41 healthy".
    QString standing;
    Health health = Health::Unknown;
    /// A sentence or two on each flow that is worth telling of, as it stood at the end.
    QList<std::pair<Health, QString>> flows;
    QList<Entry> entries;
    /// By when they began.
    QList<FindingRow> findings;
    QList<Annotation> notes;
    /// All that people added within the range, oldest first.
    QList<Annotation> annotations;
    /// What `check --json` would have said at the end.
    QJsonObject state;
    /// For the size of each delay and for the HTML page's charts, once they have been fetched.
    QHash<SeriesKey, Trace> traces;
    /// The keys of the findings that get a chart.
    QSet<QString> charted;
    /// Sentences on what it leaves out, and why.
    QStringList omissions;
    /// The longest time between two polls that is no gap in the history.
    Duration longestPause = 30s;
    /// The history has findings or events that the Board had not, for `add` to bring.
    bool wantsOlder = false;

    /// From `from` to the time that the Board shows.
    static Story of(const Board& board, Instant from, const QString& name, bool simulated);
    /// Adds the findings that had ended and the events, of those that belong to its range and that it lacks.
    void add(const QList<Finding>& past, const QList<Event>& events);
    /// The keys of the findings and events that it has.
    const QSet<QString>& keys() const { return m_keys; }
    /// Up to when what Highwater learned belongs to it.
    Instant learnedUpTo() const { return m_learnedUpTo; }

    static SeriesKey seriesOf(const Finding& finding) { return {finding.source, finding.pipeline, finding.series}; }
    static Entry entryOf(const Annotation& annotation);
    /// "Changefeed orders"
    QString nameOf(const QString& source, const QString& pipeline) const;
    /// That of the finding's series, if it is known.
    Glance::Unit unitOf(const Finding& finding) const { return m_units.value(seriesOf(finding)); }
    /// A sentence on how it ended. Empty if it has not.
    QString endOf(const Finding& finding) const;
    QString title() const;
    QString introduction() const;
    /// A finding's facts, each with its name.
    QList<std::pair<QString, QString>> factsOf(const FindingRow& finding) const;

private:
    void add(const FindingRow& finding);

    Instant m_learnedUpTo;
    QSet<QString> m_keys;
    Annotations m_annotations;
    /// By finding.
    QHash<QString, Annotation> m_dismissals;
    /// By source and pipeline. An empty pipeline gives the source's name.
    QHash<std::pair<QString, QString>, QString> m_names;
    QHash<SeriesKey, Glance::Unit> m_units;
};

/// "2 critical, 1 warning, 41 healthy"
QString tallyText(const Tally& tally);
/// "2026-12-25 14:20:05"
QString reportTime(Instant time);
/// "ana: looking into it"
QString signedText(const Annotation& annotation);

} // namespace hw
