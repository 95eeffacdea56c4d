#include "models/systems/debezium/snapshot_models.h"
#include "models/text/json.h"
#include "tests/live/lab.h"
#include "tests/support/rig.h"

namespace hw::test {

/// A real connector on PostgreSQL, read on each channel alone and on all at once. The tests build on each other.
class DebeziumTest : public Suite {
    Q_OBJECT

    std::unique_ptr<Lab> lab;
    Rig rig{true};
    const QStringList channels{"all", "sink", "log", "jmx"};

    QJsonObject kafka(const QString& more = "{}") const {
        QJsonObject block{{"bootstrap", lab->value("kafka")}, {"topic", "cdc-notifications"}};
        const QJsonObject extra = object(more);
        for (auto each = extra.begin(); each != extra.end(); ++each)
            block[each.key()] = each.value();
        return block;
    }
    static QJsonObject source(const QString& name, QJsonObject keys) {
        keys["name"] = name;
        keys["type"] = "debezium";
        return keys;
    }
    void signal(const QString& id, const QString& type, const QStringList& tables = {}) const {
        QJsonObject data{{"type", "incremental"}};
        if (!tables.isEmpty())
            data["data-collections"] = QJsonArray::fromStringList(
                QStringList(tables).replaceInStrings(QRegularExpression("^"), "public."));
        lab->command("produce", {"cdc-signals"},
                     "shop|" + compactJson(QJsonObject{{"id", id}, {"type", type + "-snapshot"}, {"data", data}}) +
                         '\n');
    }
    debezium::Topics topics() const { return {lab->value("kafka"), "cdc-signals"}; }
    static Run shell(const Command& command, const QHash<QString, QString>& variables = {}) {
        return run("sh", {"-c", command.text}, variables);
    }
    /// Runs an offered command, and returns the id of the signal that it sent.
    static QString send(const Command& command, const QHash<QString, QString>& variables = {}) {
        const Run sent = shell(command, variables);
        if (sent.code != 0 || !sent.out.startsWith("Sent signal "))
            qWarning("%s%s", sent.out.constData(), sent.err.constData());
        return QString::fromUtf8(sent.out).section(' ', 2).section('.', 0, 0);
    }
    static QJsonArray operations(Rig& on, const QString& source) {
        const auto* row = on.board().pipelines().find(source, "shop");
        return row ? row->summary->values["operations"].toArray() : QJsonArray();
    }
    /// The newest operation: "ids state table:status:rows …"
    QString newest(const QString& source) {
        const QJsonArray all = operations(rig, source);
        const QJsonValue operation = all.at(all.size() - 1);
        QString text = operation["ids"].toVariant().toStringList().join(',') + ' ' + operation["state"].toString();
        for (const auto& item : operation["tables"].toArray()) {
            const QJsonObject table = item.toObject();
            text += ' ' + table["name"].toString().mid(7) + ':' +
                    table["status"].toString(table["stage"].toString()) +
                    (table["rows"].isDouble() ? ':' + textOf(table["rows"]) : "");
        }
        return text.trimmed();
    }
    void expectOnEveryChannel(const QString& expected, int count) {
        rig.until(
            [&] {
                return std::ranges::all_of(channels, [&](const QString& each) { return newest(each) == expected; });
            },
            300s);
        for (const QString& channel : channels) {
            QCOMPARE(channel + ": " + newest(channel), channel + ": " + expected);
            QCOMPARE(operations(rig, channel).size(), count);
        }
    }
    void waitUntilScanning(const QString& id) {
        QVERIFY(rig.until([&] { return newest("log").startsWith(id + " running events:scanning"); }));
    }
    QJsonArray connectAndJmx() const {
        return {source("cdc", {{"connect_url", lab->value("connect")}, {"jolokia_url", lab->value("jolokia")}})};
    }
    QString taskState() const {
        return lab->http("GET", "connect", "connectors/shop/status")["tasks"][0]["state"].toString();
    }
    void configure(const QString& settings) const {
        lab->http("PATCH", "connect", "connectors/shop/config", object(settings));
    }
    bool inTopic(const QByteArray& item) const {
        return run("kcat", {"-b", lab->value("kafka"), "-C", "-e", "-q", "-t", "shop.public.orders"})
            .out.contains(item);
    }
    /// The command that the finding offers changes nothing if it cannot check, gets the waiting row delivered, and
    /// does nothing when it is run again.
    void expectRepair(const QString& rule, const QByteArray& item) {
        Rig watching(true);
        watching.watch(connectAndJmx(), object("{'rules': {'paused_after': '1s', 'clear_after': '0s'}}"));
        QVERIFY(watching.until([&] { return !watching.finding("shop", rule).commands.isEmpty(); }, 120s));
        const QString command = watching.finding("shop", rule).commands.first().text;
        const QString before = taskState();
        const Run mistyped = run("sh", {"-c", QString(command).replace("/connectors/shop", "/connectors/shpo")});
        QVERIFY(mistyped.code != 0);
        HW_CONTAINS(mistyped.err, "404");
        QCOMPARE(taskState(), before);
        QVERIFY(!inTopic(item));

        HW_CONTAINS(run("sh", {"-c", command}).out, "accepted");
        QTRY_VERIFY_WITH_TIMEOUT(inTopic(item), 180'000);
        QVERIFY(watching.until([&] { return !watching.rules("shop").contains(rule); }, 120s));
        const Run again = run("bash", {"-c", command});
        QCOMPARE(again.code, 0);
        HW_CONTAINS(again.out, "Nothing was changed");
    }
    void insertOrder(const QString& item) const {
        lab->command("sql", {"INSERT INTO orders (item) VALUES ('" + item + "')"});
    }
    static qint64 countRead(const SourceRow& row) {
        return row.remark.section(", ", -1).section(' ', 0, 0).remove(',').toLongLong();
    }

private slots:
    void initTestCase() {
        lab = std::make_unique<Lab>(QStringList{"debezium"});
        const QJsonObject all{{"kafka", kafka("{'signal_topic': 'cdc-signals'}")},
                              {"jolokia_url", lab->value("jolokia")},
                              {"log_file", lab->file("connect.log")},
                              {"connect_url", lab->value("connect")}};
        rig.watch({source("all", all), source("sink", {{"kafka", kafka()}}),
                   source("log", {{"log_file", lab->file("connect.log")}}),
                   source("jmx", {{"jolokia_url", lab->value("jolokia")}})},
                  object("{'rules': {'clear_after': '0s'}}"));
    }
    void cleanupTestCase() { lab.reset(); }

    void anInitialSnapshot() {
        expectOnEveryChannel("completed audit_log:SUCCEEDED:1 customers:SUCCEEDED:500 events:SUCCEEDED:100000 "
                             "orders:SUCCEEDED:3000 returns:SUCCEEDED:0 signals:unfinished",
                             1);
        QVERIFY(rig.until([&] { return rig.board().health() == Health::Ok; }));
        QVERIFY(!rig.board().pipelines().find("all", "shop")->summary->evidence.isEmpty());
        QCOMPARE(rig.board().pipelines().find("sink", "shop")->summary->state, "idle");
    }

    void anIncrementalSnapshotWithAnEmptyTableAndOneWithNoKey() {
        signal("several", "execute", {"customers", "returns", "audit_log", "orders"});
        expectOnEveryChannel("several completed_with_failures customers:SUCCEEDED:500 returns:EMPTY:0 "
                             "audit_log:NO_PRIMARY_KEY:0 orders:SUCCEEDED:3000",
                             2);
        HW_CONTAINS(rig.finding("shop", "table_not_copied").summary,
                    "public.audit_log was not copied: it has no primary key");
    }

    void pauseResumeAndStop() {
        signal("long", "execute", {"events", "customers"});
        waitUntilScanning("long");
        signal("p", "pause");
        expectOnEveryChannel("long paused events:scanning customers:waiting", 3);
        signal("r", "resume");
        waitUntilScanning("long");
        signal("s", "stop");
        expectOnEveryChannel("long aborted events:removed customers:removed", 3);
        HW_CONTAINS(rig.rules("shop"), "snapshot_aborted");
    }

    void overlappingSignalsAndAPartialStop() {
        signal("first", "execute", {"events", "orders"});
        waitUntilScanning("first");
        signal("second", "execute", {"customers"});
        signal("partial", "stop", {"orders"});
        expectOnEveryChannel(
            "first,second completed events:SUCCEEDED:100000 orders:removed customers:SUCCEEDED:500", 4);
        for (const auto& row : rig.board().models<debezium::SnapshotModels>("debezium").sentSignals().rows())
            QCOMPARE(row.signal.id + ": " + row.signal.outcomeText(), row.signal.id + ": Acted on");
        QCOMPARE(rig.board().models<debezium::SnapshotModels>("debezium").sentSignals().rowCount(), 8);
    }

    void theOfferedCommandsCopyATableAndCanBeRunTwice() {
        const auto commands = debezium::signalCommands("shop", {"public.returns"}, topics());
        lab->command("sql", {"INSERT INTO returns (reason) VALUES ('a'), ('b')"});
        const QString id = send(commands.first());
        HW_CONTAINS(shell(commands.first()).out, "not sent again");
        expectOnEveryChannel(id + " completed returns:SUCCEEDED:2", 5);
        QTRY_COMPARE_WITH_TIMEOUT(shell(commands.last()).out.trimmed(), "2", 30'000);
        QVERIFY(rig.latest("shop", "lag") >= 0 && rig.latest("shop", "queue_used") >= 0);
    }

    void theOfferedCommandsCopyATableWithNoKeyAndEndItsFinding() {
        const Diagnosis finding = rig.finding("shop", "table_not_copied");
        QCOMPARE(finding.commands.size(), 3);
        send(finding.commands[0]);
        expectOnEveryChannel("completed audit_log:SUCCEEDED:1", 6);
        QVERIFY(rig.until([&] { return !rig.rules("shop").contains("table_not_copied"); }));
        const QString id = send(finding.commands[1], {{"KEY_COLUMN", "entry"}});
        expectOnEveryChannel(id + " completed audit_log:SUCCEEDED:1", 7);
        // The initial snapshot's row, and one from each of these.
        QTRY_COMPARE_WITH_TIMEOUT(shell(finding.commands[2]).out.trimmed(), "3", 30'000);
    }

    void theOfferedCommandsPauseResumeAndStopAndCanBeRunTwice() {
        const auto commands = debezium::signalCommands("shop", {}, topics());
        const QString id = send(commands[0], {{"TABLE", "public.events"}});
        waitUntilScanning(id);
        QVERIFY(send(commands[2]) != send(commands[2]));
        expectOnEveryChannel(id + " paused events:scanning", 8);
        QVERIFY(send(commands[3]) != send(commands[3]));
        waitUntilScanning(id);
        QVERIFY(send(commands[4]) != send(commands[4]));
        expectOnEveryChannel(id + " aborted events:removed", 8);
    }

    void anAbortedBlockingSnapshotEndsWhenItsTableIsCopied() {
        // A blocking snapshot puts the filter in place of its whole query.
        const QJsonObject failing =
            object("{'id': 'fails', 'type': 'execute-snapshot', 'data': {'type': 'blocking', "
                   "'data-collections': ['public.orders'], 'additional-conditions': "
                   "[{'data-collection': 'public.orders', 'filter': 'SELECT 1 / 0'}]}}");
        lab->command("produce", {"cdc-signals"}, "shop|" + compactJson(failing) + '\n');
        expectOnEveryChannel("aborted orders:SQL_EXCEPTION", 9);
        QVERIFY(rig.until([&] { return rig.rules("shop").contains("table_not_copied"); }));
        const Diagnosis aborted = rig.finding("shop", "snapshot_aborted");
        HW_CONTAINS(aborted.nextStep, "copy public.orders with a blocking snapshot");
        QCOMPARE(rig.finding("shop", "table_not_copied").nextStep, aborted.nextStep);

        const QString id = send(aborted.commands.value(1));
        expectOnEveryChannel(id + " completed orders:SUCCEEDED:3000", 10);
        QVERIFY(rig.until([&] { return !rig.rules("shop").contains("table_not_copied"); }));
        QVERIFY(rig.finding("shop", "snapshot_aborted").evidence.endsWith("Still not copied: public.events."));
    }

    void anOfferedCommandThatCannotWorkSendsNothingAndSaysWhy() {
        const auto signalsSent = [&] {
            return run("kcat", {"-b", lab->value("kafka"), "-C", "-q", "-e", "-t", "cdc-signals"}).out;
        };
        const auto refusal = [&](const Command& command, const QHash<QString, QString>& variables = {}) {
            const Run refused = shell(command, variables);
            return refused.code == 1 ? QString::fromUtf8(refused.err) : QString();
        };
        const QByteArray before = signalsSent();
        for (const Command& command :
             debezium::signalCommands("shop", {"public.absent"}, {lab->value("kafka"), "absent"}))
            HW_CONTAINS(refusal(command), "Kafka has no topic");
        const auto keyless = debezium::signalCommands("shop", {}, topics(), debezium::CopyMethod::WithoutKey);
        HW_CONTAINS(refusal(keyless[0]), "set TABLE");
        HW_CONTAINS(refusal(keyless[0], {{"TABLE", "a\"b"}}), "set TABLE");
        HW_CONTAINS(refusal(keyless[1], {{"TABLE", "public.audit_log"}}), "set KEY_COLUMN");
        const Command pause = debezium::controlCommand("shop", "pause-snapshot", {{}, "cdc-signals"});
        HW_CONTAINS(refusal(pause), "set BROKER");
        // This listener needs a login.
        HW_CONTAINS(refusal(pause, {{"BROKER", lab->value("kafka-tls")}}), "kcat cannot list the topics");
        lab->command("produce", {"shop.public.avro"}, "k|not JSON\n");
        HW_CONTAINS(refusal(debezium::countCommand("shop", "public.avro", topics())), "could not be read as JSON");
        QCOMPARE(signalsSent(), before);
    }

    void aRestartSkipsTheSnapshot() {
        lab->http("POST", "connect", "connectors/shop/tasks/0/restart");
        expectOnEveryChannel("skipped", 11);
    }

    void theBrokerGoesAwayAndComesBackWithNothingLostOrDoubled() {
        lab->command("kill", {"kafka"});
        QVERIFY(rig.until([&] { return rig.source(1).readable == Health::Unknown; }));
        HW_CONTAINS(rig.source(1).problem, "no answer from Kafka");
        QCOMPARE(rig.source(0).readable, Health::Warning);
        lab->command(
            "sql",
            {R"(INSERT INTO signals VALUES ('meanwhile', 'execute-snapshot', '{"data-collections": ["public.customers"]}'))"});
        lab->command("up", {"kafka"});
        expectOnEveryChannel("meanwhile completed customers:SUCCEEDED:500", 12);
        const qint64 logged = contentOf(lab->file("connect.log")).count("[Notification Service]");
        for (int index = 0; index < channels.size(); ++index)
            QCOMPARE(countRead(rig.source(index)), logged);
    }

    void savedOutputGivesTheSameTimeline() {
        const Run kcat =
            run("kcat", {"-b", lab->value("kafka"), "-C", "-e", "-t", "cdc-notifications", "-K", "\t"});
        for (const QString& file : {write("kcat.txt", kcat.out), lab->file("connect.log")}) {
            const QJsonObject timeline = highwater({"timeline", "--json", file}).json();
            QCOMPARE(timeline["operations"].toArray(), operations(rig, "all"));
            QCOMPARE(timeline["unreadable"].toArray(), QJsonArray());
        }
    }

    void saslOverTlsAndAChosenPartOfTheTopic() {
        const auto secured = [&](const char* mechanism, const QString& passwordFile, const QString& authority) {
            return QJsonObject{
                {"kafka", kafka(QString("{'bootstrap': '%1', 'security_protocol': 'sasl_ssl', 'sasl_mechanism': "
                                        "'%2', 'username': 'monitor', 'password_file': '%3', 'ca_file': '%4'}")
                                    .arg(lab->value("kafka-tls"), mechanism, passwordFile, authority))}};
        };
        const QString lastStart = operations(rig, "all").last().toObject()["started"].toString();
        Rig other(true);
        other.watch({source("scram", secured("SCRAM-SHA-512", lab->file("couch.pass"), lab->file("kafka.crt"))),
                     source("plain", secured("PLAIN", lab->file("couch.pass"), lab->file("kafka.crt"))),
                     source("wrong", secured("PLAIN", write("wrong", "wrong"), lab->file("kafka.crt"))),
                     source("untrusted", secured("PLAIN", lab->file("couch.pass"), {})),
                     source("absent", {{"kafka", kafka("{'topic': 'absent'}")}}),
                     source("late", {{"kafka", kafka("{'start': '" + lastStart + "'}")}}),
                     source("few", {{"kafka", kafka("{'partitions': [0], 'start': 1, 'record_limit': 2}")}})});
        other.round();
        other.round();
        QVERIFY(operations(other, "scram") == operations(rig, "all") ||
                other.source(0).problem.contains("librdkafka 2.6.1"));
        const QJsonArray scram{
            source("scram", secured("SCRAM-SHA-512", lab->file("couch.pass"), lab->file("kafka.crt")))};
        const Run withNewerLibrary = highwater({"check", "--json", "--for", "1s", "--workspace",
                                                write("scram.json", compactJson(QJsonObject{{"sources", scram}}))},
                                               {{"LD_LIBRARY_PATH", lab->value("librdkafka")}});
        QCOMPARE(withNewerLibrary.json().value("pipelines")[0]["values"]["operations"].toArray(),
                 operations(rig, "all"));
        QCOMPARE(operations(other, "plain"), operations(rig, "all"));
        HW_CONTAINS(other.source(2).problem, "refused the login");
        HW_CONTAINS(other.source(3).problem, "certificate");
        HW_CONTAINS(other.source(4).problem, "has no topic \"absent\"");
        QCOMPARE(operations(other, "late").size(), 1);
        QCOMPARE(countRead(other.source(6)), 2);
        HW_CONTAINS(other.source(6).problem, "record_limit");
        QVERIFY(!run("kcat", {"-b", lab->value("kafka"), "-L"}).out.contains("absent"));
        QVERIFY(!contentOf(lab->file("kafka.log")).contains("highwater-"));
    }

    void theOfferedCommandResumesAPausedConnector() {
        lab->http("PUT", "connect", "connectors/shop/pause");
        QTRY_COMPARE_WITH_TIMEOUT(taskState(), "PAUSED", 60'000);
        insertOrder("while paused");
        expectRepair("paused", "while paused");
    }

    void theOfferedCommandRestartsAFailedTask() {
        configure("{'errors.max.retries': '0'}");
        insertOrder("reconfigured");
        QTRY_VERIFY_WITH_TIMEOUT(inTopic("reconfigured"), 120'000);
        Lab::waitFor("the task to fail", [&] {
            lab->command("sql", {"SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots"});
            return taskState() == "FAILED";
        });
        insertOrder("while failed");
        expectRepair("task_failed", "while failed");
    }

    void theOfferedCommandTakesANewSnapshotAfterTheSlotIsDropped() {
        lab->http("PUT", "connect", "connectors/shop/stop");
        QTRY_COMPARE_WITH_TIMEOUT(taskState(), "", 60'000);
        lab->command("sql",
                     {"DO $$ BEGIN WHILE (SELECT active FROM pg_replication_slots) LOOP PERFORM pg_sleep(0.1); END "
                      "LOOP; END $$; SELECT pg_drop_replication_slot('debezium'); TRUNCATE events"});
        insertOrder("without a slot");
        lab->http("PUT", "connect", "connectors/shop/resume");
        expectRepair("task_failed", "without a slot");
    }

    void aFailedTaskUnderARunningConnector() {
        QJsonObject config = lab->http("GET", "connect", "connectors/shop/config").toObject();
        config["plugin.name"] = "decoderbufs";
        config["slot.name"] = "another";
        config["errors.max.retries"] = "0";
        config["slot.max.retries"] = "0";
        lab->http("PUT", "connect", "connectors/shop/config", config);
        QVERIFY(rig.until([&] { return rig.board().pipelines().find("all", "shop")->summary->state == "failed"; }));
        const QList<FindingRow> findings = rig.board().openFindings("all", "shop");
        HW_CONTAINS(findings.value(0).diagnosis.evidence, "still says RUNNING");
    }
};

HW_SUITE(DebeziumTest)

} // namespace hw::test

#include "debezium_test.moc"
