#include "models/systems/debezium/connect_commands.h"
#include "models/text/wording.h"
#include "tests/support/fake_connect.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <QFile>

namespace hw::test {

/// Each incident beside the healthy case that looks most like it, on a stand-in that moves as the real servers do.
class DeliveryTest : public Suite {
    Q_OBJECT

    using Connector = FakeConnect::Connector;
    using Step = std::function<void()>;

    /// Connect knows the connector `shop` as `pg`.
    struct Site {
        Rig rig;
        FakeConnect connect;
        /// Every state and rule that `shop`, and every rule that the source, has had since the last `play` began.
        QStringList states;
        QStringList opened;

        Site() {
            connect.connectors = {{"pg", {}}};
            commit();
        }
        Connector& shop() { return connect.connectors["pg"]; }

        /// `keys` has %1 for the stand-in's address.
        void watch(const QString& keys = "'connect_url': '%1', 'jolokia_url': '%1/one'",
                   const QString& rules = "{}") {
            const QString source = "{'name': 'cdc', 'type': 'debezium', " + keys + '}';
            rig.watch({object(QString(source).replace("%1", connect.url()))}, object("{'rules': " + rules + '}'));
        }
        void play(Duration duration, const Step& step = {}) {
            states.clear();
            opened.clear();
            for (Duration played{}; played < duration; played += 10s) {
                for (Connector& connector : connect.connectors)
                    connector.sinceEventMs += connector.sinceEventMs < 0 ? 0 : 10'000;
                if (step)
                    step();
                rig.round(10s);
                states << rig.pipeline("shop").state;
                for (const Finding& finding : rig.board().openFindings())
                    opened << finding.rule;
            }
            states.removeDuplicates();
            opened.removeDuplicates();
        }
        /// "state rule rule"
        QString verdict(const QString& id = "shop") {
            return (rig.pipeline(id).state + ' ' + rig.rules(id)).trimmed();
        }

        void read(qint64 changes) {
            shop().changes += changes;
            shop().sinceEventMs = 20;
            shop().lagMs = 80;
        }
        void acknowledge(qint64 records) {
            shop().written += records;
            shop().sent += records;
            ++shop().responses;
        }
        void commit(Duration age = 0s) {
            shop().offset = {{"lsn", shop().offset["lsn"].toInteger() + 1},
                             {"ts_usec", qint64{unixMs(rig.clock.now() - age)} * 1000}};
        }
        Step busy() {
            return [this] {
                read(100);
                acknowledge(100);
                commit();
            };
        }
        Step unacknowledged() {
            return [this] {
                read(100);
                shop().inFlight += 100;
            };
        }
    };

    void log(const QString& name, const QByteArray& lines) const {
        QFile file(path(name));
        QVERIFY(file.open(QIODevice::Append));
        file.write("[2026-09-21 10:00:00,001] " + lines + '\n');
    }
    QString withLog(const QString& name, const QString& others = "'jolokia_url': '%1/one', ") const {
        return "'connect_url': '%1', " + others + "'log_file': '" + write(name, {}) + '\'';
    }
    /// The state and the rules that `check` finds, with `between` happening between its two polls.
    static QString checked(Site& site, const Step& between) {
        auto sources = Workspace::fromJson(object(QString("{'sources': [{'name': 'cdc', 'type': 'debezium', "
                                                          "'connect_url': '%1', 'jolokia_url': '%1/one'}]}")
                                                      .arg(site.connect.url())))
                           ->sources();
        sources.first().rules.oneOff = true;
        site.rig.monitor.watch(sources);
        site.rig.round();
        between();
        site.rig.round();
        return site.verdict();
    }

private slots:
    void aBusyConnectorStreamsAndAnIdleOneIsQuiet() {
        Site site;
        site.watch();
        site.play(1min, site.busy());
        QCOMPARE(site.states, {"streaming"});
        const PipelineSummary busy = site.rig.pipeline("shop");
        QCOMPARE(busy.values["last_delivered"], rfc3339(site.rig.clock.now()));
        QCOMPARE(busy.values["dropped_records"], 0);
        QCOMPARE(busy.blindSpots, QStringList());
        site.play(8min);
        QCOMPARE(site.states, QStringList({"streaming", "quiet"}));
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.rig.pipeline("shop").health, Health::Ok);
    }

    void changesToOtherTablesAndAnOldLagRaiseNothing() {
        for (const char* domain : {"postgres", "mariadb"}) {
            Site site;
            site.shop().domain = domain;
            site.shop().lagMs = site.shop().domain == "postgres" ? 3'600'000 : 300;
            site.shop().offset = object("{'ts_sec': 1780000000, 'file': 'binlog.000002', 'pos': 2755}");
            site.watch();
            site.play(7min, [&] {
                site.shop().filtered += 30;
                site.shop().sinceEventMs = 0;
            });
            QCOMPARE(site.states, {"quiet"});
            QCOMPARE(site.opened, QStringList());
        }
    }

    void aTransformThatDiscardsEverythingIsNoDelivery() {
        Site site;
        site.shop().offset = {};
        site.watch();
        site.play(1min, [&] { site.read(100); });
        const PipelineSummary shop = site.rig.pipeline("shop");
        QCOMPARE(shop.state, "quiet");
        QVERIFY(shop.values["last_delivered"].isNull());
        HW_CONTAINS(shop.blindSpots.join(' '), "discard every change");
    }

    void aConnectorThatDeliversWithoutItsBeansHasNotLostItsDatabase() {
        Site site;
        site.shop().beans = false;
        site.watch();
        site.play(6min, [&] { site.acknowledge(5); });
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.verdict(), "streaming");
    }

    void aDroppedPublicationIsNamed() {
        Site site;
        site.watch(withLog("publication.log"));
        site.play(1min, site.busy());
        site.shop().beans = false;
        site.play(4min, [&] {
            log("publication.log", "ERROR [pg|task-0] Producer failure (io.debezium.pipeline.ErrorHandler:52)\n"
                                   "org.postgresql.util.PSQLException: ERROR: publication \"p2\" does not exist");
        });
        QCOMPARE(site.rig.finding("shop", "stalled").cause, "publication");
        HW_CONTAINS(site.rig.finding("shop", "stalled").summary, "the publication p2 does not exist");
    }

    void heartbeatsAreQuietUntilTheyStop() {
        Site site;
        site.shop().config = object("{'heartbeat.interval.ms': '10000'}");
        site.watch();
        site.play(2min, [&] { site.acknowledge(1); });
        QCOMPARE(site.states, {"quiet"});
        site.play(6min);
        QCOMPARE(site.verdict(), "unknown unknown");
        HW_CONTAINS(site.rig.pipeline("shop").note, "no heartbeat");
    }

    void withKafkaDeadItStallsAndClearsOnlyWhenItDelivers() {
        Site site;
        site.watch();
        site.play(30s, site.busy());
        site.play(3min, site.unacknowledged());
        QCOMPARE(site.verdict(), "stalled stalled");
        QCOMPARE(site.opened, {"connector.stalled"});
        QCOMPARE(site.rig.finding("shop", "stalled").cause, "kafka");

        const QJsonValue lastDelivered = site.rig.pipeline("shop").values.value("last_delivered");

        // Neither a late commit nor a restart is a delivery.
        site.commit();
        site.play(1min, site.unacknowledged());
        QCOMPARE(site.states, {"stalled"});
        site.shop().written = site.shop().inFlight = site.shop().changes = site.shop().sent = 0;
        site.play(10s);
        QCOMPARE(site.rig.pipeline("shop").values["last_delivered"], lastDelivered);
        site.play(1min, site.unacknowledged());
        HW_CONTAINS(site.verdict(), " stalled");

        site.acknowledge(std::exchange(site.shop().inFlight, 0));
        site.play(1min, site.busy());
        QCOMPARE(site.verdict(), "streaming");
    }

    void aMissingTopicIsNamed() {
        Site site;
        site.watch(withLog("topic.log"));
        site.play(30s, site.busy());
        site.shop().inFlight = 5;
        const Step askingForMetadata = [&] { site.shop().responses += 10; };
        site.play(3min, askingForMetadata);
        QCOMPARE(site.rig.finding("shop", "stalled").cause, "topic");
        log("topic.log",
            "WARN [pg|task-0] [Producer clientId=connector-producer-pg-0] The metadata response from the "
            "cluster reported a recoverable issue with correlation id 9 : "
            "{shop.public.returns=UNKNOWN_TOPIC_OR_PARTITION} (org.apache.kafka.clients.NetworkClient:1)");
        log("topic.log", "WARN [pg|task-0] [Consumer clientId=a, groupId=kafka-signal] "
                         "{shop-signal=UNKNOWN_TOPIC_OR_PARTITION}");
        site.play(10s, askingForMetadata);
        HW_CONTAINS(site.rig.finding("shop", "stalled").nextStep, "Create the topic shop.public.returns");
    }

    void onePartitionThatTakesNothingIsAStallThoughOthersFlow() {
        Site site;
        site.watch();
        site.play(30s, site.busy());
        site.shop().inFlight = 40;
        site.play(3min, [&] {
            site.read(100);
            site.acknowledge(100);
        });
        QCOMPARE(site.verdict(), "stalled stalled");
        QCOMPARE(site.rig.finding("shop", "stalled").cause, "topic");
    }

    void aQuotaIsFallingBehindThoughDebeziumsLagIsSmall() {
        Site site;
        site.watch();
        site.shop().throttleMs = 4000;
        site.play(8min, [&] {
            site.unacknowledged()();
            site.shop().sent += 10;
            ++site.shop().responses;
            site.commit();
        });
        QCOMPARE(site.verdict(), "falling_behind falling_behind");
        QCOMPARE(site.opened, {"connector.falling_behind"});
        HW_CONTAINS(site.rig.finding("shop", "falling_behind").nextStep, "producer_byte_rate");
    }

    void aFullQueueIsAFaultOnlyWhenTheConnectorIsFarBehind() {
        for (const bool connectBeans : {true, false}) {
            Site site;
            site.connect.connectBeans = connectBeans;
            site.watch();
            site.shop().queued = 8192;
            qint64 lagMs = 2000;
            const Step flatOut = [&] {
                site.busy()();
                site.acknowledge(20'000);
                site.shop().lagMs = lagMs;
            };
            site.play(6min, flatOut);
            QCOMPARE(site.opened, QStringList());
            lagMs = Duration(6h).count();
            site.play(1min, flatOut);
            QCOMPARE(site.verdict(), "falling_behind falling_behind");
            HW_CONTAINS(site.rig.finding("shop", "falling_behind").summary, "6 h");
            QCOMPARE(site.rig.finding("shop", "falling_behind").cause, "kafka");
        }
    }

    void beansThatAreGoneMeanTheDatabaseAndTheLogCanSayTheSlot() {
        for (const bool connectBeans : {true, false}) {
            Site site;
            site.connect.connectBeans = connectBeans;
            site.connect.connectors["other"].prefix = "neighbour";
            site.shop().beans = false;
            const QString file = connectBeans ? "slot.log" : "slot-2.log";
            site.watch(withLog(file));
            site.play(3min);
            QCOMPARE(site.verdict(), "stalled stalled");
            QCOMPARE(site.rig.finding("shop", "stalled").cause, "database");
            QCOMPARE(site.verdict("neighbour"), "quiet");

            log(file, "WARN [pg|task-0] Cannot obtain valid replication slot 'debezium' for plugin 'pgoutput'");
            site.play(10s);
            QCOMPARE(site.rig.finding("shop", "stalled").cause, "slot");
            HW_CONTAINS(site.rig.finding("shop", "stalled").nextStep, "new snapshot");
        }
    }

    void aRetryLoopThatConnectsForAMomentIsStillAStall() {
        Site site;
        site.watch();
        int poll = 0;
        site.play(3min, [&] { site.shop().beans = ++poll % 3 == 0; });
        QCOMPARE(site.verdict(), "stalled stalled");
        QVERIFY(!site.states.contains("quiet"));
    }

    void aConnectorThatOnlyTakesASnapshotIsNotCutOff() {
        Site site;
        site.shop().config = object("{'snapshot.mode': 'initial_only'}");
        site.shop().connected = false;
        site.watch();
        site.play(7min);
        QCOMPARE(site.opened, QStringList());
        site.shop().config = {};
        site.play(3min);
        QCOMPARE(site.verdict(), "stalled stalled");
    }

    void droppedRecordsOutliveARestartOfTheTaskAndAnEditOfTheSource() {
        Site site;
        site.shop().config = object("{'errors.tolerance': 'all'}");
        site.watch();
        site.play(20s, site.busy());
        site.shop().failures = 3;
        site.shop().lastFailureMs = unixMs(site.rig.clock.now());
        site.play(20s, site.busy());
        const Diagnosis first = site.rig.finding("shop", "dropped_records");
        HW_CONTAINS(first.summary, "dropped 3 records");
        QVERIFY(first.dismissible);

        site.shop().failures = site.shop().written = 0;
        site.watch("'connect_url': '%1', 'jolokia_url': '%1/one', 'timeout': '20s'");
        site.play(11min, site.busy());
        QCOMPARE(site.verdict(), "streaming dropped_records");
        site.shop().failures = 1;
        site.shop().lastFailureMs = unixMs(site.rig.clock.now());
        site.play(10s, site.busy());
        QCOMPARE(site.rig.pipeline("shop").values["dropped_records"], 4);
        QVERIFY(site.rig.finding("shop", "dropped_records").cause != first.cause);
    }

    void aFailureThatIsNotToleratedDropsNothing() {
        Site site;
        site.shop().failures = 1;
        site.shop().taskState = "FAILED";
        site.watch();
        site.play(10s);
        QCOMPARE(site.verdict(), "failed task_failed");
    }

    void offsetsAloneShowStreamingButNeverQuiet() {
        Site site;
        site.watch("'connect_url': '%1'", "{'stalled_after': '20s', 'open_after': '10s'}");
        int poll = 0;
        site.play(5min, [&] {
            if (++poll % 6 == 0)
                site.commit(5s);
        });
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.verdict(), "streaming");
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "jolokia_url");
        site.play(3min);
        QCOMPARE(site.verdict(), "unknown unknown");
        HW_CONTAINS(site.rig.finding("shop", "unknown").nextStep, "jolokia_url");
        site.play(2min, [&] { site.commit(6h); });
        QCOMPARE(site.verdict(), "falling_behind falling_behind");
    }

    void theLogAloneWithConnectShowsADatabaseThatRefuses() {
        Site site;
        site.watch(withLog("refusing.log", {}));
        site.play(3min, [&] {
            log("refusing.log",
                "WARN [pg|task-0] WorkerSourceTask{id=pg-0} failed to poll records from SourceTask.\n"
                "org.apache.kafka.connect.errors.RetriableException: Couldn't obtain encoding\n"
                "\tat io.debezium.Any(Any.java:1)\n"
                "Caused by: org.postgresql.util.PSQLException: FATAL: database \"shop\" is not "
                "currently accepting connections");
        });
        QCOMPARE(site.verdict(), "stalled stalled");
        HW_CONTAINS(site.rig.finding("shop", "stalled").evidence, "not currently accepting connections");
        log("refusing.log", "INFO [pg|task-0] Processing messages");
        site.play(1min, site.busy());
        QCOMPARE(site.verdict(), "streaming");
    }

    void aConnectWithoutOffsetsIsABlindSpot() {
        Site site;
        site.connect.offsetsStatus = 404;
        site.watch("'connect_url': '%1'");
        site.play(7min);
        QCOMPARE(site.states, {"running"});
        QCOMPARE(site.opened, QStringList());
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "Kafka 3.5");
    }

    void aStateThatLastsBecomesItsOwnFinding() {
        const QList<std::tuple<QString, QString, QString, QString>> cases{
            {"PAUSED", "PAUSED", "paused paused", "paused"},
            {"STOPPED", "", "paused not_running", "stopped"},
            {"RUNNING", "UNASSIGNED", "unknown not_running", "unassigned"},
            {"RUNNING", "RESTARTING", "unknown not_running", "restarting"},
            {"RUNNING", "", "unknown not_running", "no task"}};
        for (const auto& [state, taskState, verdict, cause] : cases) {
            Site site;
            site.watch("'connect_url': '%1', 'jolokia_url': '%1/one'",
                       "{'stalled_after': '1m', 'paused_after': '1m'}");
            site.shop().state = state;
            site.shop().taskState = taskState;
            site.play(50s);
            QCOMPARE(site.opened, QStringList());
            QVERIFY(site.rig.pipeline("shop").health != Health::Ok);
            site.play(30s);
            QCOMPARE(site.verdict(), verdict);
            const Diagnosis diagnosis = site.rig.finding("shop", verdict.section(' ', 1));
            QCOMPARE(diagnosis.cause, cause);
            QCOMPARE(diagnosis.commands.value(0).text.contains("/resume"), state != "RUNNING");
            site.shop().state = site.shop().taskState = "RUNNING";
            site.play(1min, site.busy());
            QCOMPARE(site.verdict(), "streaming");
        }
    }

    void aCommandChangesSomethingOnlyWhileItsTroubleIsThere() {
        const QString name = "it's $HOME";
        FakeServer connect;
        QByteArray status;
        int answerToChange = 202;
        connect.answer = [&](const FakeServer::Request& request) {
            return request.method == "GET" ? FakeServer::Reply{200, status} : FakeServer::Reply{answerToChange};
        };
        const QList<std::tuple<Command, QByteArray, QByteArray, QByteArray>> cases{
            {debezium::resumeCommand(connect.url(), name), "{\"state\":\"PAUSED\"}", "PUT", "resume"},
            {debezium::restartCommand(connect.url(), name), "{\"state\":\"FAILED\"}", "POST",
             "restart?includeTasks=true&onlyFailed=true"},
            {debezium::newSnapshotCommand({}, name), "but this is no longer available on the server", "PATCH",
             "config"}};
        const QHash<QString, QString> environment{{"CONNECT_URL", connect.url()}, {"CONNECT_AUTH", "a b:c"}};
        for (const auto& [command, trouble, method, route] : cases) {
            status = trouble;
            answerToChange = 202;
            QCOMPARE(run("sh", {"-c", command.text}, environment).code, 0);
            QCOMPARE(connect.requests.last().method, method);
            QCOMPARE(connect.requests.last().target, "/connectors/it%27s%20%24HOME/" + route);
            QCOMPARE(connect.requests.last().headers["authorization"], "Basic " + QByteArray("a b:c").toBase64());
            answerToChange = 409;
            const Run refused = run("sh", {"-c", command.text}, environment);
            QVERIFY(refused.code != 0 && !refused.out.contains("accepted"));
            status = "{\"state\":\"RUNNING\"}";
            HW_CONTAINS(run("sh", {"-c", command.text}, environment).out, "Nothing was changed");
            QCOMPARE(connect.requests.last().method, "GET");
        }
    }

    void aStallThatBecomesAFailureIsNotResolvedAndGivesOneInstruction() {
        Site site;
        site.shop().beans = false;
        site.watch();
        site.play(3min);
        site.shop().taskState = "FAILED";
        site.shop().trace =
            "io.debezium.DebeziumException: The connector is trying to read change stream starting at "
            "PostgresOffsetContext [" +
            QString("lsn=LSN{0/2489850}, ").repeated(40) +
            "], but this is no longer available on the server. Reconfigure the connector." +
            QString("\n\tat io.debezium.connector.common.BaseSourceTask.start(Any.java:1)").repeated(200);
        site.play(2min);
        QCOMPARE(site.verdict(), "failed stalled task_failed");
        const Diagnosis failed = site.rig.finding("shop", "task_failed");
        QCOMPARE(failed.cause, "slot");
        HW_CONTAINS(failed.evidence, "no longer available on the server");
        HW_CONTAINS(failed.nextStep, "take a new snapshot");
        QCOMPARE(failed.commands.size(), 1);
        HW_CONTAINS(failed.commands.first().text, "when_needed");
        QCOMPARE(site.rig.finding("shop", "stalled").nextStep, failed.nextStep);
    }

    void aTaskThatMovesBetweenWorkersRaisesNothing() {
        Site site;
        site.watch("'connect_url': '%1', 'workers': [{'jolokia_url': '%1/one'}, {'jolokia_url': '%1/two'}]");
        site.play(30s, site.busy());
        site.connect.answer = [&](const FakeServer::Request& request) {
            return request.path().startsWith("/one") ? FakeServer::Reply{.manner = FakeServer::Reply::Manner::Reset}
                                                     : site.connect.healthy(request);
        };
        site.shop().taskState = "UNASSIGNED";
        site.play(1min);
        QCOMPARE(site.opened, QStringList());
        site.shop() = {.worker = "two"};
        site.play(2min, site.busy());
        QCOMPARE(site.opened, QStringList());
        QCOMPARE(site.verdict(), "streaming");
        site.play(4min, site.busy());
        QCOMPARE(site.opened, {"source.partly_readable"});
    }

    void aTaskOnAWorkerThatIsNotConfiguredHasABlindSpotAndIsNotStalled() {
        Site site;
        site.connect.connectors["other"].prefix = "neighbour";
        site.watch();
        site.play(30s, site.busy());
        site.shop().worker = "two";
        site.play(7min, site.busy());
        QCOMPARE(site.states, {"streaming"});
        QCOMPARE(site.opened, QStringList());
        HW_CONTAINS(site.rig.pipeline("shop").blindSpots.join(' '), "including two");
    }

    void aWorkerThatDiesOrLosesKafkaIsNotTakenAtConnectsWord() {
        for (const bool dies : {true, false}) {
            Site site;
            site.shop().worker = "two";
            site.watch("'connect_url': '%1', 'jolokia_url': '%1/one', 'workers': [{'jolokia_url': '%1/two'}]");
            site.play(30s, site.busy());
            site.shop().taskBeans = false;
            site.connect.offsetsStatus = dies ? 200 : 500;
            site.connect.answer = [&](const FakeServer::Request& request) {
                return dies && request.path().startsWith("/two")
                           ? FakeServer::Reply{.manner = FakeServer::Reply::Manner::Reset}
                           : site.connect.healthy(request);
            };
            site.play(3min);
            QCOMPARE(site.verdict(), dies ? "unknown not_running" : "stalled stalled");
            QCOMPARE(site.rig.finding("shop", dies ? "not_running" : "stalled").cause, dies ? "worker" : "kafka");
        }
    }

    void aCheckTellsAStallFromIdleTablesInTwoPolls() {
        Site idle;
        QCOMPARE(checked(idle, [] {}), "quiet");
        Site busy;
        busy.shop().inFlight = 30;
        QCOMPARE(checked(busy, busy.busy()), "streaming");
        Site justWritten;
        justWritten.commit(1h);
        QCOMPARE(checked(justWritten, justWritten.unacknowledged()), "running");
        Site stuck;
        stuck.shop().inFlight = 30;
        QCOMPARE(checked(stuck, stuck.unacknowledged()), "stalled stalled");
        Site cutOff;
        cutOff.shop().beans = false;
        QCOMPARE(checked(cutOff, [] {}), "stalled stalled");
        Site paused;
        paused.shop().state = paused.shop().taskState = "PAUSED";
        QCOMPARE(checked(paused, [] {}), "paused paused");
    }

    void aPlaceholderForThePrefixGivesOnePipeline() {
        for (const bool offsets : {true, false}) {
            Site site;
            site.connect.offsetsStatus = offsets ? 200 : 404;
            site.shop().config = object("{'topic.prefix': '${env:PREFIX}'}");
            site.watch();
            site.play(30s, site.busy());
            QCOMPARE(site.rig.board().pipelines().rowCount(), 1);
            QCOMPARE(site.verdict(), "streaming");
            site.shop().beans = false;
            site.play(3min);
            QCOMPARE(site.rig.board().pipelines().rowCount(), 1);
            QCOMPARE(site.verdict(), "stalled stalled");
        }
    }

    void aQuietDatabaseDoesNotFreezeAnothersLag() {
        Site site;
        site.shop().beans = false;
        const QString bean = "debezium.sql_server:type=connector-metrics,context=streaming,server=shop,task=0";
        site.connect.otherBeans = {
            {bean, object("{'Connected': true}")},
            {bean + ",database=busy",
             object("{'MilliSecondsBehindSource': 2000, 'MilliSecondsSinceLastEvent': 5}")},
            {bean + ",database=calm",
             object("{'MilliSecondsBehindSource': 900000, 'MilliSecondsSinceLastEvent': 7200000}")}};
        site.watch();
        site.play(1min, site.busy());
        const QJsonObject values = site.rig.pipeline("shop").values;
        QCOMPARE(values["lag_seconds"], 2);
        QCOMPARE(values["lag_frozen"], false);
        QCOMPARE(values["databases"].toObject(), object("{'busy': {'lag_seconds': 2, 'lag_frozen': false}, "
                                                        "'calm': {'lag_seconds': 900, 'lag_frozen': true}}"));
        QCOMPARE(site.verdict(), "streaming");
    }

    void sinksAreListedWithTheirStateAndGroup() {
        Site site;
        site.connect.connectors["to-s3"].sink = true;
        site.connect.connectors["shop"] = {.config = object("{'consumer.override.group.id': 'search'}"),
                                           .sink = true,
                                           .taskState = "FAILED",
                                           .trace = "java.io.IOException: Connection to search:9200 refused"};
        site.watch();
        site.play(10s);
        QCOMPARE(site.verdict("to-s3"), "running");
        QCOMPARE(site.rig.pipeline("to-s3").values, object("{'kind': 'sink', 'group': 'connect-to-s3'}"));
        QCOMPARE(site.verdict("shop (sink)"), "failed task_failed");
        QCOMPARE(site.rig.pipeline("shop (sink)").values["group"], "search");
        QCOMPARE(site.verdict(), "quiet");
        site.connect.connectors["to-s3"].taskBeans = false;
        site.play(3min);
        QCOMPARE(site.verdict("to-s3"), "stalled stalled");
    }

    void aDeletedConnectorIsGoneThoughItsNotificationsStay() {
        Site site;
        site.watch(withLog("deleted.log"));
        log("deleted.log", "INFO [pg|task-0] [Notification Service]  {id='a', aggregateType='Initial Snapshot', "
                           "type='SKIPPED', additionalData={connector_name=shop}, timestamp=1790000000000}");
        site.play(20s);
        site.connect.connectors.clear();
        site.play(1min);
        QCOMPARE(site.verdict(), "gone gone");
        QCOMPARE(site.opened, {"pipeline.gone"});
    }

    void eachChannelThatFailsIsNamed() {
        Site site;
        FakeConnect jolokia;
        jolokia.connectors = site.connect.connectors;
        site.watch("'connect_url': '%1', 'jolokia_url': '" + jolokia.url() + "/one'");
        site.play(10s);
        site.connect.setListening(false);
        site.play(1min);
        const Diagnosis connectDown = site.rig.finding({}, "partly_readable");
        HW_CONTAINS(connectDown.summary, "Kafka Connect at " + site.connect.url().mid(7) + " is not answering");
        QCOMPARE(site.verdict(), "quiet");

        site.connect.setListening(true);
        jolokia.setListening(false);
        site.play(1min);
        HW_CONTAINS(site.rig.finding({}, "partly_readable").summary, "Jolokia at " + jolokia.url().mid(7));
        QVERIFY(site.rig.finding({}, "partly_readable").cause != connectDown.cause);
        QCOMPARE(site.verdict(), "unknown");

        site.connect.setListening(false);
        site.play(1min);
        HW_CONTAINS(site.rig.finding({}, "unreachable").evidence, "Kafka Connect at " + site.connect.url().mid(7));
    }

    void aDeadWorkerIsNotStreamingThoughItsLogCanBeRead() {
        Site site;
        site.watch(withLog("dead.log"));
        site.play(30s, site.busy());
        site.connect.setListening(false);
        site.play(1min);
        QCOMPARE(site.states, {"unknown"});
        QCOMPARE(site.opened, {"source.partly_readable"});
    }

    void addingConnectsAddressKeepsThePipelineAndItsFinding() {
        Site site;
        site.watch("'jolokia_url': '%1/one'");
        site.play(30s, site.busy());
        QCOMPARE(site.verdict(), "streaming");
        site.shop().beans = false;
        site.play(3min);
        QCOMPARE(site.verdict(), "stalled stalled");
        const QString key = site.rig.board().openFindings().first().key();
        site.watch();
        site.play(1min);
        QCOMPARE(site.rig.board().pipelines().rowCount(), 1);
        QCOMPARE(site.rig.board().openFindings().size(), 1);
        QCOMPARE(site.rig.board().openFindings().first().key(), key);
    }
};

HW_SUITE(DeliveryTest)

} // namespace hw::test

#include "delivery_test.moc"
