#include "models/report/impact.h"
#include "models/report/report.h"

#include <QJsonDocument>

namespace hw {
namespace {

/// Picks the findings that get a chart, worst first, and gives their series.
QList<SeriesKey> chooseCharts(Story& story) {
    constexpr qsizetype mostSeries = 60;
    constexpr qsizetype mostCharts = 200;
    QList<FindingRow> ranked = story.findings;
    std::ranges::sort(ranked, ranksBefore);
    QList<SeriesKey> keys;
    for (const FindingRow& finding : std::as_const(ranked)) {
        if (finding.series.isEmpty() || story.charted.size() == mostCharts)
            continue;
        if (keys.size() < mostSeries && !keys.contains(Story::seriesOf(finding)))
            keys << Story::seriesOf(finding);
        if (keys.contains(Story::seriesOf(finding)))
            story.charted << finding.key();
    }
    return keys;
}

QList<SeriesKey> seriesOfDelays(const Story& story) {
    constexpr qsizetype mostSeries = 60;
    QList<SeriesKey> keys;
    for (const Impact& impact : impactsOf(story).mid(0, mostImpacts)) {
        for (const Impact::Delay& delay : impact.delays.mid(0, Impact::mostOfAKind)) {
            if (keys.size() < mostSeries && !keys.contains(delay.series()))
                keys << delay.series();
        }
    }
    return keys;
}

QByteArray inFormat(const Story& story, ReportFormat format) {
    switch (format) {
    case ReportFormat::Json: return QJsonDocument(asJson(story)).toJson();
    case ReportFormat::Html: return asHtml(story).toUtf8();
    case ReportFormat::Markdown: break;
    }
    return asMarkdown(story).toUtf8();
}

/// Completes a Story from the Feed, one step after another, and deletes itself when the report is written.
class ReportWriter : public QObject {
public:
    ReportWriter(Story story, ReportFormat format, Feed& feed)
        : QObject(&feed), m_story(std::move(story)), m_format(format), m_feed(feed) {}

    QFuture<QByteArray> start() {
        if (m_story.wantsOlder)
            addOlder();
        else
            addCharts();
        return m_report.future();
    }

private:
    void addOlder() {
        const Recall wanted{.range = {m_story.range.from, m_story.learnedUpTo()}, .known = m_story.keys()};
        whenReady(m_feed.recall(wanted), this, [this](const Recalled& older) {
            m_story.add(older.findings, older.events);
            if (older.stoppedAt)
                m_story.omissions << QString("There are too many findings and events for one report. It has the "
                                             "first and the last of them, and leaves out some from %1 on. For "
                                             "those, export a shorter range.")
                                         .arg(reportTime(*older.stoppedAt));
            addCharts();
        });
    }

    void addCharts() {
        constexpr int buckets = 200;
        QList<SeriesKey> keys = seriesOfDelays(m_story);
        if (m_format == ReportFormat::Html)
            keys << chooseCharts(m_story);
        whenReady(m_feed.trace(keys, m_story.range, buckets), this, [this, keys](const QList<Trace>& traces) {
            for (qsizetype at = 0; at < keys.size(); ++at)
                m_story.traces.insert(keys[at], traces[at]);
            addOmissions();
        });
    }

    void addOmissions() {
        whenReady(m_feed.omissions(m_story.range, m_story.longestPause), this,
                  [this](const QStringList& omissions) {
                      m_story.omissions << omissions;
                      startInBackground([story = m_story, format = m_format, report = m_report] {
                          report.fulfil(inFormat(story, format));
                      });
                      deleteLater();
                  });
    }

    Story m_story;
    ReportFormat m_format;
    Feed& m_feed;
    Promise<QByteArray> m_report;
};

} // namespace

QFuture<QByteArray> writeReport(const Story& story, ReportFormat format, Feed& feed) {
    return (new ReportWriter(story, format, feed))->start();
}

} // namespace hw
