#include "models/systems/couchdb/repair.h"
#include "models/text/json.h"
#include "tests/live/staged_job.h"
#include "tests/support/rig.h"

#include <QDir>

namespace hw::test {

/// The commands that findings offer, run on real servers, with each of their steps made to fail.
class CouchRepairTest : public Suite {
    Q_OBJECT

    using enum StagedJob::End;
    using Environment = QHash<QString, QString>;
    std::unique_ptr<Lab> lab;

    static couchdb::Job listed(const StagedJob& job) {
        return {.database = "_replicator", .documentId = job.key().section('/', 1), .replicationId = job.id()};
    }
    QString resetOf(const StagedJob& job) const {
        return resetCommand(listed(job), lab->value("couch-a"), lab->value("couch-b") + '/' + job.database(),
                            job.id().section('+', 0, 0))
            .value()
            .text;
    }
    QString restartOf(const StagedJob& job) const {
        return restartCommand(listed(job), lab->value("couch-a")).value().text;
    }
    Run shell(const QString& script, const Environment& changes = {}, const QString& program = "sh") const {
        const QString login = "admin:" + lab->value("password");
        Environment environment{{"COUCH_AUTH", login}, {"TARGET_AUTH", login}, {"HOME", path("")}};
        environment.insert(changes);
        return run(program, {"-c", script}, environment);
    }
    /// Puts a curl on the PATH that runs `instead` for the requests whose arguments match `pattern`.
    Environment curlThat(const QByteArray& pattern, const QByteArray& instead) const {
        const QString curl = write("curl", "#!/bin/sh\nPATH=${PATH#*:}\ncase \"$*\" in " + pattern + ") " +
                                               instead + " ;; esac\nexec curl \"$@\"\n");
        QFile::setPermissions(curl, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        return {{"PATH", path("") + ':' + qEnvironmentVariable("PATH")}};
    }
    QJsonObject documentOf(const StagedJob& job) { return lab->http("GET", "couch-a", job.key()).toObject(); }
    QJsonObject optionsOf(const StagedJob& job) {
        QJsonObject document = documentOf(job);
        document.remove("_rev");
        return document;
    }
    QStringList savedCopies() const {
        return QDir(path("")).entryList({".couchdb-job-*"}, QDir::Files | QDir::Hidden);
    }
    static void awaitCopy(StagedJob& job) {
        Lab::waitFor("the target to fill", [&] { return job.documents(Target) == job.documents(Source); });
    }

private slots:
    void initTestCase() { lab = std::make_unique<Lab>(QStringList{"couchdb"}); }
    void cleanupTestCase() { lab.reset(); }

    void aResetRefillsARecreatedTargetAndCanBeRunTwice() {
        StagedJob job(*lab, "recreated");
        job.write(10);
        job.start(object("{'selector': {'_id': {'$gt': null}}, 'note': 'é \\\\n $HOME'}"));
        job.settle();
        const QJsonObject before = optionsOf(job);
        job.recreate(Target);
        for (const char* program : {"sh", "bash"}) {
            const Run result = shell(resetOf(job), {}, program);
            QVERIFY2(result.code == 0, result.err);
            QCOMPARE(optionsOf(job), before);
            awaitCopy(job);
        }
        QCOMPARE(savedCopies(), QStringList());
    }

    void aResetDropsSinceSeq() {
        StagedJob job(*lab, "since");
        job.write(10);
        job.start({{"since_seq", job.get(Source)["update_seq"]}});
        QCOMPARE(shell(resetOf(job)).code, 0);
        awaitCopy(job);
    }

    void aFailedCheckChangesNothing() {
        StagedJob job(*lab, "checked");
        job.write(3);
        job.start();
        job.settle();
        lab->http("PUT", "couch-a", "_users/org.couchdb.user:reader",
                  object("{'name': 'reader', 'password': 'reader', 'roles': [], 'type': 'user'}"));
        const QJsonObject before = documentOf(job);
        const QString reset = resetOf(job);
        const QList<std::pair<Run, QString>> runs{
            {shell(reset, {{"TARGET_AUTH", "admin:mistyped"}}), "TARGET_AUTH (HTTP 401)"},
            {shell(reset, {{"TARGET_AUTH", ""}}), "TARGET_AUTH"},
            {shell(reset, {{"COUCH_AUTH", "admin:mistyped"}}), "COUCH_AUTH as an admin"},
            {shell(reset, {{"COUCH_AUTH", "reader:reader"}}), "COUCH_AUTH as an admin"},
            {shell(restartOf(job), {{"COUCH_AUTH", "admin:mistyped"}}), "COUCH_AUTH as an admin"},
            {shell(QString(reset).replace(lab->value("couch-b") + "/checked", lab->value("couch-b") + "/absent")),
             "(HTTP 404)"},
            {shell(QString(reset).replace(job.id().left(8), "00000000")), "edited since"},
            {shell(reset, curlThat("*PUT*", "exit 22")), "would not take the job back"}};
        for (const auto& [result, complaint] : runs) {
            QVERIFY(result.code != 0);
            HW_CONTAINS(result.err, complaint);
        }
        QCOMPARE(documentOf(job), before);
        QVERIFY(job.get(Target, "_local/" + job.id().section('+', 0, 0))["session_id"].isString());

        job.stop();
        HW_CONTAINS(shell(reset).err, "does not exist");
        QCOMPARE(documentOf(job)["error"], "not_found");
    }

    void theJobIsPutBackWhenALaterStepFails() {
        StagedJob job(*lab, "interrupted");
        job.write(3);
        job.start({{"since_seq", "0"}});
        const QJsonObject before = optionsOf(job);
        const QList<std::pair<QByteArray, QByteArray>> faults{
            {"*DELETE*_local*", "printf 500; exit 0"},
            {"*DELETE*rev=*", "exit 22"},
            {"*DELETE*rev=*", "curl \"$@\"; exit 28"},
            {"*DELETE*rev=*", "curl \"$@\"; kill -TERM $PPID; exit 0"}};
        for (const auto& [pattern, instead] : faults) {
            QVERIFY(shell(resetOf(job), curlThat(pattern, instead)).code != 0);
            QCOMPARE(optionsOf(job), before);
        }
        job.write(1);
        awaitCopy(job);
        QCOMPARE(savedCopies(), QStringList());
    }

    void aSecondRunPutsBackTheJobOfOneThatWasKilled() {
        StagedJob job(*lab, "killed");
        job.write(3);
        job.start();
        const QJsonObject before = optionsOf(job);
        QVERIFY(
            shell(resetOf(job) + "; exit $?", curlThat("*DELETE*rev=*", "curl \"$@\"; kill -KILL $PPID; exit 0"))
                .code != 0);
        QCOMPARE(documentOf(job)["error"], "not_found");
        QCOMPARE(savedCopies().size(), 1);
        QVERIFY(!(QFile::permissions(path(savedCopies().first())) & (QFile::ReadGroup | QFile::ReadOther)));
        QCOMPARE(shell(resetOf(job)).code, 0);
        QCOMPARE(optionsOf(job), before);
        QCOMPARE(savedCopies(), QStringList());
    }

    void theOfferedResetRunsACompletedJobAgain() {
        StagedJob job(*lab, "once");
        const QJsonValue refusal =
            lab->http("PUT", "couch-b", "once/_design/no",
                      QJsonObject{{"validate_doc_update", "function() { throw({forbidden: 'no'}); }"}});
        job.write(10);
        job.create({{"continuous", false}});
        Lab::waitFor("the job to complete", [&] { return documentOf(job)["_replication_state"] == "completed"; });
        Rig rig(true);
        rig.watch({lab->couchSource("couch-a"), lab->couchSource("couch-b")});
        QVERIFY(rig.until([&] { return !rig.finding(job.key(), "write_failures").commands.isEmpty(); }));
        lab->http("DELETE", "couch-b", "once/_design/no?rev=" + refusal["rev"].toString());
        for (int runs = 0; runs < 2; ++runs) {
            const Run result = shell(rig.finding(job.key(), "write_failures").commands.value(0).text);
            QVERIFY2(result.code == 0, result.err);
            Lab::waitFor("it to complete", [&] { return documentOf(job)["_replication_state"] == "completed"; });
            QCOMPARE(job.documents(Target), 10);
        }
    }

    void aRestartSkipsTheWaitOfACrashingJob() {
        StagedJob job(*lab, "crashing");
        job.write(5);
        lab->http("DELETE", "couch-b", job.database());
        job.create();
        const QString inspect = inspectCommand(listed(job), lab->value("couch-a")).text;
        Lab::waitFor("the crash", [&] { return shell(inspect).json()["state"] == "crashing"; });
        QVERIFY(shell(inspect, {{"COUCH_AUTH", "admin:mistyped"}}).code != 0);
        lab->http("PUT", "couch-b", job.database());
        for (int runs = 0; runs < 2; ++runs)
            QCOMPARE(shell(restartOf(job)).code, 0);
        awaitCopy(job);
        QCOMPARE(shell(inspect).json()["error_count"], 0);
    }

    void nothingIsOfferedThatCouldNotPutTheJobBack() {
        const couchdb::Job transient{.replicationId = "abc+continuous"};
        QVERIFY(!restartCommand(transient, lab->value("couch-a")));
        QVERIFY(!resetCommand(transient, lab->value("couch-a"), lab->value("couch-b") + "/db", "abc"));
        QVERIFY(!couchdb::resetCommand({.documentId = "job"}, lab->value("couch-a"), lab->value("couch-b") + "/db",
                                       {}));
    }
};

HW_SUITE(CouchRepairTest)

} // namespace hw::test

#include "couch_repair_test.moc"
