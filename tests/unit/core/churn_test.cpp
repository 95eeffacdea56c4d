#include "models/engine/engine.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/fake_couch.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"
#include "tests/support/system/process_use.h"

namespace hw::test {

/// Jobs, labels, connectors and findings come and go for a month.
class ChurnTest : public Suite {
    Q_OBJECT

    /// Everything lasts three polls under a name that is never used again, and every second one fails.
    struct Servers {
        explicit Servers(const Clock& clock) : cluster(clock) {
            hook.answer = manager.answer = [](const auto&) { return FakeServer::Reply{200, "ok"}; };
            connect.answer = [this](const FakeServer::Request& request) {
                return request.path() == "/connectors" ? FakeServer::json(connectors) : FakeServer::Reply{404};
            };
        }

        void play(int poll, Instant now) {
            constexpr int newEachPoll = 4;
            couch.jobs.clear();
            couch.crashing.clear();
            cluster.jobs.clear();
            cluster.metrics[1].clear();
            connectors = {};
            for (int number = poll * newEachPoll; number < (poll + 3) * newEachPoll; ++number) {
                const QString name = "n" + QString::number(number);
                const bool fails = number % 2 == 0;
                couch.jobs.insert(name, poll);
                if (fails)
                    couch.crashing << name;
                cluster.jobs << FakeCluster::Job{
                    .id = QString::number(number + 1),
                    .description =
                        "CREATE CHANGEFEED FOR TABLE t INTO 'kafka://b' WITH metrics_label = '" + name + "'",
                    .highWater = fails ? now - 2h : now,
                    .created = now - 24h};
                cluster.metrics[1] += "changefeed_running{@scope=\"" + name.toUtf8() + "\"} 1\n";
                connectors[name] = object(
                    QString(
                        "{'info': {'type': 'source', 'config': {'topic.prefix': '%1'}}, 'status': {'connector': "
                        "{'state': 'RUNNING'}, 'tasks': [{'id': 0, 'state': '%2', 'trace': 'lost %1'}]}}")
                        .arg(name, fails ? "FAILED" : "RUNNING"));
            }
            for (FakeServer* server :
                 std::initializer_list<FakeServer*>{&couch, &cluster, &connect, &hook, &manager})
                server->requests.clear();
        }

        FakeCouch couch;
        FakeCluster cluster;
        FakeServer connect;
        FakeServer hook;
        FakeServer manager;
        QJsonObject connectors;
    };

    /// The list of what has happened would take months to fill, and its bound has a test of its own. Filled with
    /// later entries, it keeps none of the month's.
    static void fillHappenings(Station& station, const QStringList& sources) {
        Happenings full;
        for (int number = 0; number < 10'000; ++number) {
            const Instant time = station.clock.now() + 1000 * 24h + number * 1s;
            full.add({Finding{.source = "other", .rule = "r", .since = time, .ended = time}}, {});
            for (const QString& source : sources)
                full.add({}, {Event{.time = time, .source = source}});
        }
        station.service().engineThread().post([&] { station.service().engine().recall(full); });
        station.catchUp();
    }

private slots:
    void memoryLevelsOff() {
        constexpr int days = 30;
        const int pollsEachDay = std::max(6, qEnvironmentVariableIntValue("HIGHWATER_CHURN_POLLS_A_DAY"));
        const Duration step = Duration(24h) / pollsEachDay;
        Clock serverClock;
        serverClock.hold(fromUnixMs(1'790'000'000'000));
        Servers servers(serverClock);
        const QJsonArray sources{
            QJsonObject{{"name", "couch"},
                        {"type", "couchdb"},
                        {"url", servers.couch.url()},
                        {"requests_per_second", 1000}},
            QJsonObject{{"name", "crdb"}, {"type", "cockroachdb"}, {"url", servers.cluster.url()}},
            QJsonObject{{"name", "cdc"}, {"type", "debezium"}, {"connect_url", servers.connect.url()}}};
        const QJsonObject alerts{{"webhook_url", servers.hook.url()}, {"alertmanager_url", servers.manager.url()}};
        Station station(write("churn.json", workspaceOf(sources, {{"alerts", alerts}, {"poll_interval", "1h"}})),
                        serverClock.now());

        fillHappenings(station, {"couch", "crdb", "cdc"});
        QList<qint64> kilobytes;
        QStringList figures;
        qsizetype alertsSent = 0;
        for (int poll = 0; poll < days * pollsEachDay; ++poll) {
            serverClock.advance(step);
            alertsSent += servers.hook.requests.size();
            servers.play(poll, serverClock.now());
            station.step(step);
            if ((poll + 1) % pollsEachDay == 0) {
                station.flush();
                kilobytes << heapKilobytesInUse();
                figures << QString::number(kilobytes.last());
            }
        }
        qInfo("kB in use, by day: %s", qPrintable(figures.join(' ')));
        for (const SourceRow& source : station.board().sources().rows())
            QVERIFY2(source.readable != Health::Unknown, qPrintable(source.problem));
        QVERIFY(alertsSent > days);
        // Over 700 pipelines pass in the last ten days, so a few hundred bytes kept of each would show.
        QVERIFY(std::ranges::min(kilobytes.last(3)) - std::ranges::max(kilobytes.mid(17, 3)) < 150);
    }

    void theListOfWhatHasHappenedKeepsOnlyItsNewestEntries() {
        Happenings happenings;
        Instant time = fromUnixMs(1'790'000'000'000);
        for (int number = 0; number < 12'000; ++number) {
            time += 1min;
            const QString pipeline = QString::number(number);
            happenings.add(
                {Finding{.source = "s", .pipeline = pipeline, .rule = "r", .since = time, .ended = time}},
                {Event{.time = time, .pipeline = pipeline, .source = "s"}});
        }
        QCOMPARE(happenings.findings().size(), 10'000);
        QCOMPARE(happenings.events().size(), 10'000);
        QCOMPARE(happenings.events().last().time, time);
    }
};

HW_SUITE(ChurnTest)

} // namespace hw::test

#include "churn_test.moc"
