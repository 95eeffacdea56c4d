#include "app/wiring/waiting.h"
#include "models/history/packing.h"
#include "models/text/wording.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/fake_couch.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <QProcess>

#include <random>

namespace hw::test {

/// `highwater record` and `highwater report`, as processes.
class RecordTest : public Suite {
    Q_OBJECT

    static QJsonObject reportOn(const QString& file, const QStringList& more = {}) {
        return highwater(QStringList{"report", file, "--format", "json"} + more).json();
    }
    static void startRecording(QProcess& process, const QString& workspace, const QString& output) {
        process.start(highwaterProgram(), {"record", "--workspace", workspace, "--output", output, "--for", "10m"});
        QTRY_VERIFY_WITH_TIMEOUT(process.bytesAvailable() > 0, 60'000);
    }
    /// The file, and all in it that is compressed.
    static QByteArray everyByteOf(const QString& file) {
        QByteArray bytes = contentOf(file);
        const auto database = SqliteFile::open(file, SqliteFile::Access::Read).value();
        QByteArray before;
        database->select(
            "SELECT data, id & 0xffffffff FROM frames UNION ALL SELECT data, 0 FROM memories", {},
            [&](const QSqlQuery& row) {
                bytes += before =
                    unpack(row.value(0).toByteArray(), row.value(1) == 0 ? QByteArray() : before).value();
            });
        return bytes;
    }

private slots:
    void onLinuxItKeepsItsNameAndLoadsNeitherTheWindowsLibrariesNorLibpq() {
        if (QSysInfo::kernelType() != "linux")
            QSKIP("Only Linux has the build without a window");
        FakeBrokers kafka(1);
        QProcess recorder;
        startRecording(recorder, write("light.json", workspaceOf({kafka.source()})), path("light.highwater"));
        const QString process = QString("/proc/%1/").arg(recorder.processId());
        const QByteArray name = contentOf(process + "comm");
        const QByteArray loaded = contentOf(process + "maps");
        recorder.terminate();
        QVERIFY(recorder.waitForFinished());
        QCOMPARE(name, "highwater\n");
        QVERIFY(loaded.contains("libQt6Core"));
        QVERIFY(!loaded.contains("libQt6Gui"));
        QVERIFY(!loaded.contains("libpq"));
    }

    void aKillAtAnyMomentLosesOnlyTheLastSecondsAndNeverTheFile() {
        FakeBrokers kafka(20);
        kafka.brokers[0].deadFetchers = 1;
        const QString workspace = write("kill.json", workspaceOf({kafka.source()}, {{"poll_interval", "50ms"}}));
        const QString file = path("kill.highwater");
        std::mt19937 random(11);
        QString since;
        for (int round = 0; round < 8; ++round) {
            QProcess recorder;
            startRecording(recorder, workspace, file);
            // The first run lasts until something is stored. Of the others, every second dies within a commit.
            while (round == 0 && reportOn(file)["findings"].toArray().isEmpty())
                app::runFor(500ms);
            app::runFor(Duration(round == 7 ? 12'000 : random() % 2500));
            for (const QDeadlineTimer limit(5s);
                 round % 2 == 1 && !limit.hasExpired() && !QFileInfo::exists(file + "-journal");)
                QCoreApplication::processEvents();
            const Instant killed = Clock().now();
            recorder.kill();
            QVERIFY(recorder.waitForFinished());

            const QJsonObject report = reportOn(file);
            QCOMPARE(report["pipelines"].toArray().size(), 20);
            since = round == 0 ? report["findings"][0]["since"].toString() : since;
            QCOMPARE(report["findings"][0]["since"].toString(), since);
            if (round == 7)
                QVERIFY(killed - parseRfc3339(report["time"].toString()).value() <= 10s);
        }
        FileRig reader(file);
        QVERIFY(reader.opened);
        QCOMPARE(reader.trace("1", "dead_fetchers").value(0).time, reader.board().openFindings().value(0).since);
        QVERIFY(std::ranges::count(reader.trace("1", "dead_fetchers"), true, &Point::afterGap) >= 2);
    }

    void itEndsCleanlyOnASignalSendsItsAlertsAndAppends() {
#ifdef Q_OS_UNIX
        FakeBrokers kafka;
        FakeServer hook;
        hook.answer = [](const auto&) { return FakeServer::Reply{}; };
        kafka.brokers[0].deadFetchers = 1;
        const QJsonObject alerts{{ "webhook_url", hook.url() }};
        const QJsonObject settings{{"poll_interval", "100ms"}, { "alerts", alerts }};
        const QString workspace = write("signal.json", workspaceOf({kafka.source()}, settings));
        const QString file = path("signal.highwater");
        for (const char* signal : {"-INT", "-TERM", "-HUP"}) {
            QProcess recorder;
            startRecording(recorder, workspace, file);
            kafka.requests.clear();
            QTRY_VERIFY_WITH_TIMEOUT(kafka.requests.size() > 6, 60'000);
            HW_CONTAINS(highwater({"record", "--demo", "--output", file}).err, "another Highwater is writing");
            run("sh", {"-c", QString("kill %1 %2").arg(signal).arg(recorder.processId())});
            QTRY_COMPARE_WITH_TIMEOUT(recorder.state(), QProcess::NotRunning, 60'000);
            QCOMPARE(recorder.exitStatus(), QProcess::NormalExit);
            QCOMPARE(recorder.exitCode(), 0);
            kafka.brokers[0].deadFetchers = 0;
        }
        QCOMPARE(hook.requests.size(), 2);
        QCOMPARE(QDir(path({})).entryList({"signal.highwater*"}), QStringList{"signal.highwater"});
        const QJsonObject report = reportOn(file);
        QCOMPARE(report["health"], "ok");
        QCOMPARE(report["left_out"], QJsonArray());
        QCOMPARE(report["past_findings"][0]["rule"], "broker.dead_fetcher");
        HW_CONTAINS(highwater({"record", "--demo", "--output", file}).err, "holds real data");
#else
        QSKIP("it sends POSIX signals");
#endif
    }

    void aForeignOrNewerFileIsRefusedByNameAndLeftUntouched() {
        const QByteArray good = contentOf(checkoutPath("tests/unit/app/version-1.highwater"));
        const QList<std::pair<QByteArray, QString>> files{
            {"notes\n", "not a Highwater incident file"},
            {QByteArray(good).replace(68, 4, "Else"), "another program's"},
            {QByteArray(good).replace(63, 1, "\7"), "format version 7"}};
        for (const auto& [bytes, cause] : files) {
            const QString file = write("odd.highwater", bytes);
            for (const Run& refused :
                 {highwater({"report", file}), highwater({"record", "--demo", "--output", file, "--for", "1s"})}) {
                QCOMPARE(refused.code, 3);
                HW_CONTAINS(refused.err, cause);
                HW_CONTAINS(refused.err, "odd.highwater");
            }
            QCOMPARE(contentOf(file), bytes);
        }
    }

    void aDamagedOutputIsSetAsideAndRecordingGoesOn() {
        FakeBrokers kafka;
        const QString workspace = write("aside.json", workspaceOf({kafka.source()}));
        const QByteArray good = contentOf(checkoutPath("tests/unit/app/version-1.highwater"));
        for (const QByteArray& bytes :
             {good.left(good.size() / 2), QByteArray(good).replace(0, 1, "s"),
              QByteArray(good).replace("CREATE TABLE meta (key", "CREATE TABLE meta (kex")}) {
            const QString file = write("hurt.highwater", bytes);
            const Run refused = highwater({"report", file});
            QCOMPARE(refused.code, 3);
            HW_CONTAINS(refused.err, "hurt.highwater is damaged");

            const Run recorded =
                highwater({"record", "--workspace", workspace, "--output", file, "--for", "100ms"});
            QCOMPARE(recorded.code, 0);
            HW_CONTAINS(recorded.err, "set aside");
            QCOMPARE(reportOn(file)["pipelines"].toArray().size(), 1);
            HW_CONTAINS(reportOn(file)["left_out"][0].toString(), "The earlier history was damaged and set aside");
            HW_CONTAINS(highwater({"report", file}).out, "The earlier history was damaged and set aside");
            const QStringList aside = QDir(path({})).entryList({"hurt.highwater.damaged-*"});
            QCOMPARE(contentOf(path(aside.value(0))), bytes);
            QVERIFY(QFile::remove(path(aside.value(0))));
        }
        QCOMPARE(highwater({"record", "--workspace", workspace, "--output", path("no/such/folder")}).code, 3);
    }

    void onAFullDiskItMonitorsAndAlertsAndSaysThatItIsNotStoring() {
#ifdef Q_OS_UNIX
        FakeBrokers kafka;
        FakeServer hook;
        hook.answer = [](const auto&) { return FakeServer::Reply{}; };
        kafka.brokers[0].deadFetchers = 1;
        const QJsonObject settings = object("{'alerts': {'webhook_url': '" + hook.url() + "'}}");
        const QString workspace = write("full.json", workspaceOf({kafka.source()}, settings));
        // With this limit every write to a file fails.
        const Run recorded =
            run("sh", {"-c", R"(trap '' XFSZ; ulimit -f 0; exec "$@")", "sh", highwaterProgram(), "record",
                       "--workspace", workspace, "--output", path("full.highwater"), "--for", "1s"});
        QByteArray told;
        for (const FakeServer::Request& request : std::as_const(hook.requests))
            told += request.body;
        HW_CONTAINS(told, "broker.dead_fetcher");
        HW_CONTAINS(told, "history.not_stored");
        HW_CONTAINS(recorded.err, "History is not being saved");
        QCOMPARE(recorded.code, 3);
#else
        QSKIP("a limit on file size stands in for the full disk");
#endif
    }

    void itSaysAtOnceWhichPasswordsAndWebhookItCannotRead() {
        FakeCouch couch;
        FakeBrokers kafka;
        const auto couchWith = [&couch](const QString& name, const QString& keys) {
            return object(QString("{'name': '%1', 'type': 'couchdb', 'url': '%2'%3}").arg(name, couch.url(), keys));
        };
        QJsonObject brokers = kafka.source();
        brokers["username"] = "u";
        brokers["password_env"] = "HW_UNSET_BROKERS";
        const QString workspace = write(
            "secrets.json", workspaceOf({couchWith("by-env", ", 'username': 'u', 'password_env': 'HW_UNSET_COUCH'"),
                                         couchWith("by-file", ", 'username': 'u', 'password_file': 'missing.txt'"),
                                         couchWith("by-keychain", ", 'username': 'u'"),
                                         couchWith("fine", ", 'username': 'u', 'password_env': 'HW_SET'"),
                                         couchWith("mistaken", ", 'username': 'u', 'password_env': 'hunter2'"),
                                         couchWith("open", ""), brokers},
                                        object("{'alerts': {'webhook_url_env': 'HW_UNSET_HOOK'}}")));
        QProcess recorder;
        recorder.setProcessChannelMode(QProcess::MergedChannels);
        recorder.setEnvironment(QProcess::systemEnvironment() << "HW_SET=SeCrEt");
        recorder.start(highwaterProgram(), {"record", "--workspace", workspace, "--output", path("s.highwater")});
        QString said;
        const auto hasBegun = [&] {
            said += recorder.readAll();
            return said.contains("Recording 7 sources");
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasBegun(), 60'000);
        recorder.kill();
        QVERIFY(recorder.waitForFinished());

        said = said.section("Recording 7 sources", 0, 0);
        for (const char* part : {"by-env for url cannot be read", "HW_UNSET_COUCH", "missing.txt", "by-keychain",
                                 "HW_UNSET_BROKERS", "the webhook's URL cannot be read", "HW_UNSET_HOOK"})
            HW_CONTAINS(said, part);
        QCOMPARE(said.count("cannot be read"), 6);
        HW_CONTAINS(said, "not the secret itself");
        QVERIFY(!said.contains("hunter2"));
    }

    void aVersionOneFileOpensWhole() {
        const QString file = write("one.highwater", contentOf(checkoutPath("tests/unit/app/version-1.highwater")));
        const QJsonObject end = reportOn(file);
        QCOMPARE(end["health"], "critical");
        QCOMPARE(end["simulated"], true);
        QCOMPARE(end["sources"].toArray().size(), 6);
        QCOMPARE(end["pipelines"][0]["id"], "1053639803034894337");
        QCOMPARE(end["pipelines"][0]["state"], "stalled");
        const Instant from = parseRfc3339(end["from"].toString()).value();
        QCOMPARE(reportOn(file, {"--at", rfc3339(from + 10min)})["pipelines"][0]["state"], "keeping_up");
        HW_CONTAINS(highwater({"report", file, "--at", rfc3339(from - 1h)}).err, "outside the recording");
        HW_CONTAINS(highwater({"report", file}).out, "### Critical: Broker 2 has a dead replica fetcher");
        const QByteArray page = highwater({"report", file, "--format", "html"}).out;
        QVERIFY(page.count("<path d=\"M") >= 4 && !page.contains("<script") && !page.contains("src="));

        // Each record of each kind is still understood.
        HistoryFile history(SqliteFile::open(file, SqliteFile::Access::Read).value());
        FileRig rig(file);
        QVERIFY(rig.opened);
        QSet<QString> kinds;
        qsizetype understood = 0;
        qsizetype stored = 0;
        for (const StateLog::State& state : history.states().at(std::nullopt)) {
            stored += state.records.size();
            for (const Record& record : state.records)
                kinds << record.kind();
        }
        const QList<Verdict> verdicts = app::resultOf(rig.feed().stateAt(rig.board().time())).value();
        for (const Verdict& verdict : verdicts)
            understood +=
                1 + verdict.update.pipelines.size() + verdict.findings.size() + verdict.update.records.size();
        QCOMPARE(kinds.size(), 11);
        QCOMPARE(understood, stored);
        QCOMPARE(contentOf(file), contentOf(checkoutPath("tests/unit/app/version-1.highwater")));
    }

    void aPasswordThatServersEchoIsInNoStoredOrExportedByte() {
        // Both Highwater's own, which a server may repeat in any form, and ones that the servers hold.
        const QString own = "Own-Planted+Pw/1";
        const QString theirs = "TheirPlantedPw2";
        const QString echo = QString("dial kafka://u:%1@b:9092?sasl_password=%1 failed, password=%1, "
                                     "Authorization: Basic %2, and you sent %3")
                                 .arg(theirs, QString(("u:" + theirs).toUtf8().toBase64()), own);
        const Clock clock;
        FakeCluster cluster(clock);
        FakeCouch couch;
        FakeServer connect;
        FakeServer refusing;
        cluster.password = couch.password = own;
        const QString statement =
            QString("CREATE CHANGEFEED FOR TABLE orders INTO 'kafka://u:%1@b:9092?sasl_password=%1' WITH "
                    "webhook_auth_header = 'Basic %1', "
                    "confluent_schema_registry = 'https://u:%1@r'")
                .arg(theirs);
        cluster.jobs = {{"1", statement, "failed", clock.now(), echo, echo},
                        {"2", statement, "running", clock.now() - 1h, "transient error: " + echo}};
        couch.crashing << "beta";
        couch.answer = [&](const FakeServer::Request& request) {
            FakeServer::Reply reply = couch.healthy(request);
            reply.body.replace("http://", "http://admin:" + theirs.toUtf8() + '@')
                .replace("db_not_found", echo.toUtf8());
            return reply;
        };
        connect.answer = [&](const FakeServer::Request& request) {
            if (request.path() != "/connectors")
                return FakeServer::Reply{500, echo.toUtf8()};
            return FakeServer::json(
                object(QString("{'shop': {'info': {'type': 'source', 'config': {'connector.class': "
                               "'io.debezium.X', 'topic.prefix': 'shop', 'database.password': '%1'}}, "
                               "'status': {'connector': {'state': 'RUNNING'}, 'tasks': [{'id': 0, 'state': "
                               "'FAILED', 'trace': '%2'}]}}}")
                           .arg(theirs, echo)));
        };
        refusing.answer = [&](const FakeServer::Request& request) {
            return FakeServer::Reply{500, request.headers["authorization"].mid(6) + ' ' + own.toUtf8()};
        };
        const QString log =
            write("connect.log", QString("INFO [Notification Service]  {id='a', aggregateType='Other', type='X', "
                                         "additionalData={connector_name=shop, "
                                         "url=jdbc://u:%1@db, database.password=%1}, timestamp=1790000000000}\n"
                                         "INFO [Notification Service]  {broken password=%1\n")
                                     .arg(theirs)
                                     .toUtf8());
        const auto source = [&](const char* name, const char* type, const char* key, const FakeServer& server) {
            return QJsonObject{
                {"name", name},
                {"type", type},
                {key, server.url().replace("://", "://admin:" + QUrl::toPercentEncoding(own) + '@')}};
        };
        QJsonObject cdc = source("cdc", "debezium", "connect_url", connect);
        cdc["log_file"] = log;
        const QString workspace = write(
            "planted.json",
            workspaceOf({source("crdb", "cockroachdb", "url", cluster), source("couch", "couchdb", "url", couch),
                         cdc, source("down", "debezium", "jolokia_url", refusing)},
                        {{"poll_interval", "300ms"}, {"rules", object("{'open_after': '0s'}")}}));
        const QString file = path("planted.highwater");
        const Run recorded = highwater({"record", "--workspace", workspace, "--output", file, "--for", "3s"});
        QCOMPARE(recorded.code, 0);

        QByteArray bytes = everyByteOf(file) + recorded.out + recorded.err;
        for (const char* format : {"markdown", "html", "json"})
            bytes += highwater({"report", file, "--format", format}).out;
        for (const char* rule : {"changefeed.failed", "replication.crashing", "connector.task_failed",
                                 "source.unreachable", "and you sent"})
            QVERIFY2(bytes.contains(rule), rule);
        for (const QByteArray& secret : {QByteArray("PlantedPw"), QByteArray("Planted+"), QByteArray("Planted%"),
                                         ("admin:" + own).toUtf8().toBase64(), ("u:" + theirs).toUtf8().toBase64()})
            QVERIFY2(!bytes.contains(secret),
                     bytes.mid(bytes.indexOf(secret) - 150, 200).toPercentEncoding(" :/=,\"").constData());
    }
};

HW_SUITE(RecordTest)

} // namespace hw::test

#include "record_test.moc"
