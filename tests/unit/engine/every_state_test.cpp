#include "models/text/json.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/fake_connect.h"
#include "tests/support/fake_couch.h"
#include "tests/support/flow_site.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace hw::test {

/// Every state of every system, held for a quarter of an hour: each is `ok` on evidence and quiet, or has paged.
class EveryStateTest : public Suite {
    Q_OBJECT

    static constexpr Duration step = 20s;

    /// One changefeed for each state, whose id is that state's place here, from 1.
    struct Feeds {
        const QStringList states{"keeping_up", "catching_up",  "falling_behind", "stalled",
                                 "retrying",   "paused",       "failed",         "canceled",
                                 "finished",   "initial_scan", "unknown",        "gone"};
        const Clock& clock;
        FakeCluster server{clock};

        explicit Feeds(const Clock& time) : clock(time) {
            for (const QString& state : states)
                server.jobs << FakeCluster::Job{
                    .id = idOf(state), .highWater = clock.now(), .created = clock.now()};
            job("catching_up").highWater = job("falling_behind").highWater = clock.now() - 2h;
            job("retrying").highWater.reset();
            job("retrying").runningStatus = "transient error: connection refused";
            job("initial_scan").highWater.reset();
            job("paused").status = "paused";
            job("failed").status = "failed";
            job("failed").error = "table was dropped";
            job("canceled").status = "canceled";
            job("finished").status = "succeeded";
            job("unknown").status = "a status of a later version";
            job("failed").finished = job("canceled").finished = job("finished").finished = clock.now();
        }
        QString idOf(const QString& state) const { return QString::number(states.indexOf(state) + 1); }
        FakeCluster::Job& job(const QString& state) { return server.jobs[states.indexOf(state)]; }
        void advance(int poll) {
            *job("keeping_up").highWater += step;
            *job("catching_up").highWater += 3 * step;
            *job("falling_behind").highWater += step / 2;
            if (poll == 3)
                server.jobs.removeLast();
        }
    };

    /// One replication for each state, named after it.
    struct Replications {
        const QStringList states{
            "caught_up", "keeping_up", "catching_up", "falling_behind", "rescanning", "stalled",      "waiting",
            "crashing",  "failed",     "completed",   "running",        "unknown",    "missing_data", "gone"};
        FakeCouch server;
        QHash<QString, int> backlog{{"catching_up", 900'000},
                                    {"falling_behind", 50'000},
                                    {"rescanning", 900'000},
                                    {"stalled", 500},
                                    {"waiting", 500}};
        bool targetWasEmptied = false;

        Replications() {
            server.jobs.clear();
            for (const QString& state : states)
                server.jobs[state] = 10;
            server.crashing << "crashing";
            server.entries["failed"] = {{"state", "failed"}};
            server.entries["completed"] = {{"state", "completed"}};
            server.entries["waiting"] = {{"state", "pending"}, {"pid", QJsonValue()}};
            server.entries["running"] = {{"source", "http://elsewhere.invalid/db/"}};
            server.answer = [this](const FakeServer::Request& request) { return answer(request); };
        }
        FakeServer::Reply answer(const FakeServer::Request& request) {
            const QByteArray database = request.path().split('/').value(1);
            const QString name = QByteArray::fromHex(database.mid(2).split('-').first());
            const bool isTarget = database.endsWith("-copy");
            if (name == "missing_data" && targetWasEmptied) {
                if (isTarget && request.path().endsWith("/_revs_diff"))
                    return FakeServer::json(object("{'d': {'missing': ['1-x']}}"));
                if (isTarget && request.path().contains("/_local/"))
                    return FakeServer::json(object("{'error': 'not_found', 'reason': 'missing'}"), 404);
                if (isTarget)
                    return FakeServer::json(
                        object("{'update_seq': '0-b', 'rows': [], 'instance_start_time': '2'}"));
                if (request.path().endsWith("/_changes") && request.query("since") == "0")
                    return FakeServer::json(object("{'results': [{'seq': '1-a', 'id': 'd', 'changes': [{'rev': "
                                                   "'1-x'}]}], 'last_seq': '10-b', 'pending': 0}"));
            }
            FakeServer::Reply reply = server.healthy(request);
            if (backlog.contains(name) && !isTarget) {
                const int through = server.jobs[name];
                reply.body.replace("\"pending\":0", "\"pending\":" + QByteArray::number(backlog[name]));
                reply.body.replace(QByteArray::number(through) + "-b",
                                   QByteArray::number(through + backlog[name]) + "-b");
            }
            return reply;
        }
        void advance(int poll) {
            for (const char* moving : {"keeping_up", "catching_up", "falling_behind", "rescanning"})
                server.jobs[moving] += 5000;
            backlog["catching_up"] -= 5000;
            backlog["rescanning"] -= 5000;
            backlog["falling_behind"] += 5000;
            server.entries["rescanning"]["info"] = object(
                QString("{'through_seq': '%1-a', 'checkpointed_source_seq': '%1-a', 'revisions_checked': %1, "
                        "'docs_written': 0, 'missing_revisions_found': 0}")
                    .arg(server.jobs["rescanning"]));
            if (poll != 3)
                return;
            server.jobs.remove("gone");
            server.unscheduled << "unknown";
            targetWasEmptied = true;
        }
    };

    /// One connector for each state, with that state as its prefix.
    struct Connectors {
        const QStringList states{"streaming", "quiet",  "snapshotting", "idle",    "falling_behind",
                                 "stalled",   "paused", "failed",       "unknown", "gone"};
        const QStringList sinkStates{"running", "paused", "failed"};
        FakeConnect server;
        /// Read through Jolokia alone, with no bean that says whether it delivers.
        FakeConnect unchecked;

        Connectors() {
            server.connectors.clear();
            for (const QString& state : states)
                server.connectors[state].prefix = state;
            for (const QString& state : sinkStates)
                server.connectors["sink-" + state] = {.prefix = "sink-" + state, .sink = true, .beans = false};
            for (const char* name : {"paused", "sink-paused"})
                server.connectors[name].state = server.connectors[name].taskState = "PAUSED";
            for (const char* name : {"failed", "sink-failed"})
                server.connectors[name].taskState = "FAILED";
            server.connectors["idle"].config = {{"snapshot.mode", "initial_only"}};
            server.connectors["idle"].beans = false;
            server.connectors["unknown"].config = {{"heartbeat.interval.ms", "10000"}};
            server.otherBeans["debezium.postgres:type=connector-metrics,context=snapshot,server=snapshotting"] =
                QJsonObject{{"SnapshotRunning", true}};
            unchecked.connectBeans = false;
        }
        void advance(int poll) {
            for (const char* name : {"streaming", "snapshotting", "falling_behind", "stalled"}) {
                server.connectors[name].changes += 100;
                server.connectors[name].sinceEventMs = 20;
            }
            for (const char* name : {"streaming", "snapshotting", "falling_behind"}) {
                server.connectors[name].written += 100;
                server.connectors[name].alwaysCommits = true;
            }
            server.connectors["falling_behind"].lagMs = Duration(6h).count();
            server.connectors["falling_behind"].queued = 8192;
            server.connectors["stalled"].inFlight += 100;
            unchecked.connectors["shop"].changes += 100;
            if (poll < 3)
                ++server.connectors["unknown"].written;
            if (poll == 3)
                server.connectors.remove("gone");
        }
    };

    /// One slot and one consumer group for each state, named after it.
    struct SlotsAndGroups : FlowSite {
        const QStringList slotStates{"keeping_up", "quiet", "behind", "inactive", "lost"};
        const QStringList groupStates{"caught_up", "keeping_up", "catching_up", "falling_behind",
                                      "stalled",   "no_offsets", "unknown"};
        const PartitionId topic{"t", 0};

        SlotsAndGroups() {
            pollEvery = step;
            postgres.head = 900'000'000'000;
            postgres.limit = postgres.head / 2;
            for (const QString& state : slotStates)
                postgres.catchUp("slot " + state);
            postgres.slotsByName["slot inactive"].active = false;
            postgres.slotsByName["slot lost"].restart = 0;
            kafka.write(topic, 10'000, now() - 1h);
            for (const QString& state : groupStates)
                kafka.readAll(state, topic);
            commitOf("catching_up") = 0;
            commitOf("unknown") = 1'000'000;
            kafka.groups["no_offsets"] = {.subscribes = {topic.topic}};
        }
        qint64& commitOf(const QString& group) { return kafka.groups[group].commits[topic]; }
        void advance() {
            postgres.head += 1000;
            postgres.catchUp("slot keeping_up");
            postgres.slotsByName["slot quiet"].sent = postgres.head;
            kafka.readAll("keeping_up", topic);
            kafka.write(topic, 10, now());
            kafka.readAll("caught_up", topic);
            commitOf("catching_up") += 100;
            commitOf("falling_behind") += 5;
        }
    };

    /// The states that the first or second table under "| State |" in a page of the manual names.
    static QStringList documentedStates(const QString& page, int number = 1) {
        const QString table = QString::fromUtf8(contentOf(checkoutPath("docs/" + page)))
                                  .section("\n| State |", number, number)
                                  .section("\n\n", 0, 0);
        QStringList states;
        for (const QString& row : table.split('\n').mid(2)) {
            for (const auto& match : QRegularExpression("`(\\w+)`").globalMatch(row.section('|', 1, 1)))
                states << match.captured(1);
        }
        return states;
    }

private slots:
    void eachIsOkOnEvidenceAndQuietOrElseHasPaged() {
        Clock serversClock;
        serversClock.hold(fromUnixMs(1'790'000'000'000));
        Feeds feeds(serversClock);
        Replications replications;
        Connectors connectors;
        FakeBrokers brokers(3);
        brokers.brokers[1].underReplicated = 4;
        brokers.answer = [healthy = brokers.answer](const FakeServer::Request& request) {
            return request.path() == "/3"
                       ? FakeServer::Reply{200, "kafka_server_replicamanager_underreplicatedpartitions 0\n"}
                       : healthy(request);
        };
        FakeServer hook;
        hook.answer = [](const auto&) { return FakeServer::Reply{200, "ok"}; };

        const QJsonArray sources{
            QJsonObject{{"name", "cockroachdb"}, {"type", "cockroachdb"}, {"url", feeds.server.url()}},
            QJsonObject{{"name", "couchdb"},
                        {"type", "couchdb"},
                        {"url", replications.server.url()},
                        {"requests_per_second", 1000}},
            QJsonObject{{"name", "debezium"},
                        {"type", "debezium"},
                        {"connect_url", connectors.server.url()},
                        {"jolokia_url", connectors.server.url() + "/one"}},
            QJsonObject{{"name", "debezium-jmx"},
                        {"type", "debezium"},
                        {"jolokia_url", connectors.unchecked.url() + "/one"}},
            brokers.source()};
        Station station(
            write("states.json", workspaceOf(sources, {{"alerts", QJsonObject{{"webhook_url", hook.url()}}},
                                                       {"rules", QJsonObject{{"paused_after", "5m"}}}})));
        for (int poll = 0; poll * step < 15min; ++poll) {
            serversClock.advance(step);
            feeds.advance(poll);
            replications.advance(poll);
            connectors.advance(poll);
            station.step(step);
        }

        struct Staged {
            QString source;
            QString pipeline;
            QString state;
        };
        QList<Staged> staged{{"kafka", "1", "healthy"},
                             {"kafka", "2", "degraded"},
                             {"kafka", "3", "unknown"},
                             {"debezium-jmx", "shop", "running"}};
        for (const QString& state : feeds.states)
            staged << Staged{"cockroachdb", feeds.idOf(state), state};
        for (const QString& state : replications.states)
            staged << Staged{"couchdb", "_replicator/" + state, state};
        for (const QString& state : connectors.states)
            staged << Staged{"debezium", state, state};
        for (const QString& state : connectors.sinkStates)
            staged << Staged{"debezium", "sink-" + state, state};

        // The last word that the webhook had on each finding.
        QHash<QString, QJsonObject> alerts;
        for (const FakeServer::Request& request : std::as_const(hook.requests)) {
            for (const auto& alert : parseJson(request.body).value()["findings"].toArray())
                alerts[alert.toObject().value("finding_id").toString()] = alert.toObject();
        }
        QStringList wrong;
        for (const Staged& each : std::as_const(staged)) {
            const QString name = each.source + ' ' + each.state;
            const AnyPipelineRow* row = station.board().pipelines().find(each.source, each.pipeline);
            if (!row || row->summary->state != each.state) {
                wrong << name + " was not staged: " +
                             (row ? row->summary->state + ", " + row->summary->note : "absent");
                continue;
            }
            const bool paged = std::ranges::any_of(alerts, [&](const QJsonObject& alert) {
                return alert["source"] == each.source && alert["pipeline"] == each.pipeline &&
                       alert["status"] == "firing" && !alert["next_step"].toString().isEmpty();
            });
            if (paged == (row->health() == Health::Ok))
                wrong << name + " is " + healthName(row->health()) + (paged ? ", and paged" : ", and paged nobody");
            if (row->health() == Health::Ok && row->summary->evidence.isEmpty() &&
                row->summary->blindSpots.isEmpty())
                wrong << name + " is ok on no evidence";
        }
        for (const char* system : {"cockroachdb", "couchdb", "debezium", "kafka"}) {
            const bool isBrokers = system == QLatin1String("kafka");
            QStringList documented = documentedStates(QString(system) + ".md", isBrokers ? 2 : 1);
            QVERIFY(!documented.isEmpty());
            // Only the cluster's own list can say that, which the tests of the groups' rules stage.
            documented.removeOne("down");
            for (const QString& state : documented) {
                if (std::ranges::none_of(staged, [&](const Staged& each) {
                        return each.source.startsWith(system) && each.state == state;
                    }))
                    wrong << QString("%1 has a state %2 that this test lacks").arg(system, state);
            }
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

    void soIsEachStateOfASlotOrAGroup() {
        SlotsAndGroups site;
        site.rig.watch({FlowSite::postgresSource(), FlowSite::kafkaSource()});
        site.play(15min, [&site] { site.advance(); });

        QStringList wrong;
        const auto judge = [&](const QString& id, const QString& state) {
            const PipelineSummary pipeline = site.rig.pipeline(id);
            const bool isOk = pipeline.health == Health::Ok;
            const bool isBacked = !pipeline.evidence.isEmpty() || !pipeline.blindSpots.isEmpty();
            if (pipeline.state != state || isOk != site.rig.rules(id).isEmpty() || (isOk && !isBacked))
                wrong << id + " is " + healthName(pipeline.health) + ", " + site.verdict(id);
        };
        for (const QString& state : documentedStates("postgres.md"))
            judge("slot " + state, state);
        for (const QString& state : documentedStates("kafka.md"))
            judge(state, state);
        QCOMPARE(wrong.join('\n'), "");
        QCOMPARE(documentedStates("postgres.md"), site.slotStates);
        QCOMPARE(documentedStates("kafka.md"), site.groupStates);
    }
};

HW_SUITE(EveryStateTest)

} // namespace hw::test

#include "every_state_test.moc"
