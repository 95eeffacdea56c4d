#include "app/demo/demo.h"
#include "app/wiring/waiting.h"
#include "models/history/history_file.h"
#include "models/report/board_report.h"
#include "models/systems/cockroach/changefeed_table.h"
#include "models/systems/couchdb/replication_table.h"
#include "models/systems/debezium/snapshot_models.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <QJsonDocument>

namespace hw::test {

/// The demo's hour, which has all four systems in trouble, is watched live and then gone back through.
class ReplayTest : public Suite {
    Q_OBJECT

    Rig rig{true, {.recording = path("hour.highwater")}};
    /// All that the Board showed after each round.
    QMap<Instant, QStringList> seen;

    static QStringList everythingOn(Board& board) {
        QStringList lines;
        const auto add = [&lines](const QString& what, const auto& value) {
            // A map's order is no part of it.
            const QVariant plain = QCborValue::fromCbor(codec::encode(value)).toVariant();
            lines << what + ' ' + QJsonDocument::fromVariant(plain).toJson(QJsonDocument::Compact);
        };
        for (const SourceStatus& source : board.sources().rows())
            add("source", source);
        for (const Finding& finding : board.findings().rows())
            add("finding", finding);
        for (const AnyPipelineRow& row : board.pipelines().rows()) {
            add("pipeline", *row.summary);
            for (const Marker& marker : board.markers(row.source, row.summary->id, {{}, board.time()}))
                lines << "marker " + row.summary->id + ' ' + sortableTime(marker.time) + ' ' + marker.label;
        }
        auto& feeds = board.models<cockroach::ChangefeedTable>("cockroachdb");
        for (const auto& row : feeds.rows()) {
            add("feed", *row.detail);
            add("cluster", feeds.cluster(row.source));
        }
        auto& jobs = board.models<couchdb::ReplicationTable>("couchdb");
        for (const auto& row : jobs.rows()) {
            add("replication", *row.detail);
            add("checkpoints", jobs.checkpoints(row.source, row.summary->id));
        }
        auto& snapshots = board.models<debezium::SnapshotModels>("debezium");
        for (const auto& row : snapshots.connectors().rows())
            add("connector", *row.detail);
        for (int row = 0; row < snapshots.operations().rowCount({}); ++row)
            add("operation", *snapshots.operations().item(snapshots.operations().index(row, 0, {})).operation);
        lines.sort();
        return lines;
    }

    static QStringList shownAt(Rig& shown, std::optional<Instant> time) {
        shown.goTo(time);
        return everythingOn(shown.board());
    }

private slots:
    void initTestCase() {
        demo::Demo demo(rig.clock, rig.assembly.story(), 36s);
        rig.assembly.workspace().openSimulated(demo.workspace().value(), {});
        while (demo.step()) {
            rig.round();
            seen.insert(rig.clock.now(), everythingOn(rig.board()));
        }
        rig.board().setPresent(seen.lastKey() + 1s);
        QVERIFY(seen.last().size() > 50);
        QVERIFY(!seen.last().filter("operation").isEmpty() && seen.first() != seen.last());
    }

    void whatIsReplayedIsWhatWasShownLive() {
        // Back and forth, so that rows must come, go and change.
        const QList<Instant> times = seen.keys();
        for (qsizetype step = 0; step < times.size(); step += 2) {
            const Instant time = times[step * 37 % times.size()];
            QCOMPARE(shownAt(rig, time), seen[time]);
        }
        QCOMPARE(shownAt(rig, times[40] + 20s), seen[times[40]]);
        QCOMPARE(shownAt(rig, times[0] - 1h), QStringList());
        QCOMPARE(shownAt(rig, std::nullopt), seen.last());
        QVERIFY(!rig.board().showsPast());
    }

    void steppingVisitsEachFindingAsItOpensAndEndsAtThePresent() {
        shownAt(rig, seen.firstKey());
        QSet<QString> met;
        for (int steps = 0; rig.board().showsPast() && steps < 200; ++steps) {
            for (const Finding& finding : rig.board().openFindings()) {
                if (finding.opened == rig.board().time())
                    met << finding.key();
            }
            rig.assembly.replay().step(true);
            rig.assembly.settle();
        }
        QVERIFY(!rig.board().showsPast());
        QCOMPARE(met.size(), rig.board().findings().rowCount());
    }

    void anExcerptShowsTheSameAndNothingOutsideItsRange() {
        const QList<Instant> times = seen.keys();
        const TimeRange range{times[55] + 1s, times[90] + 1s};
        const Result<void> written = app::resultOf(rig.feed().exportTo(path("part.highwater"), range));
        QVERIFY2(written, written ? "" : qPrintable(written.error().message));

        FileRig elsewhere(path("part.highwater"));
        QVERIFY(elsewhere.opened && elsewhere.feed().about().simulated);
        QCOMPARE(elsewhere.assembly.replay().reach(), range);
        // What was over before the range is left behind.
        const auto current = [](QStringList lines) {
            lines.removeIf([](const QString& line) {
                return line.startsWith("marker") ||
                       (line.startsWith("finding") && !line.contains("\"ended\":null"));
            });
            return lines;
        };
        for (const int at : {55, 56, 70, 90})
            QCOMPARE(current(shownAt(elsewhere, times[at] + 1s)), current(seen[times[at]]));

        const QList<SeriesKey> lag{{"crdb-prod", "1053639803034894337", "lag"}};
        QList<Trace> traces;
        for (Feed* feed : {&rig.feed(), &elsewhere.feed()})
            traces << app::resultOf(feed->trace(lag, {times.first(), times.last()}, 100'000));
        traces[1].last().open = false;
        QCOMPARE(traces[1], traces[0].mid(56, 35));
    }

    void afterADayEachMinutesStateIsStillThere() {
        QVERIFY(app::resultOf(rig.service().history().finish()));
        QVERIFY(QFile::copy(path("hour.highwater"), path("day.highwater")));
        {
            const Instant end = seen.lastKey();
            HistoryFile file(SqliteFile::open(path("day.highwater"), SqliteFile::Access::Write).value());
            for (Instant time = end + 1min; time < end + 26h; time += 5min)
                file.states().append("later", time, {Record::stored("kind", "key", "bytes")});
            for (int step = 0; step < 40; ++step)
                std::ignore = file.flush(end + 26h);
        }
        FileRig later(path("day.highwater"));
        QVERIFY(later.opened);
        const QList<Instant> times = seen.keys();
        int thinnedOut = 0;
        for (qsizetype at = 60; at < 80; ++at) {
            const bool lastOfItsMinute = std::chrono::floor<std::chrono::minutes>(times[at]) !=
                                         std::chrono::floor<std::chrono::minutes>(times[at + 1]);
            const bool same = shownAt(later, times[at]) == seen[times[at]];
            QVERIFY(same || !lastOfItsMinute);
            thinnedOut += same ? 0 : 1;
        }
        QVERIFY(thinnedOut > 3);
    }
};

HW_SUITE(ReplayTest)

} // namespace hw::test

#include "replay_test.moc"
