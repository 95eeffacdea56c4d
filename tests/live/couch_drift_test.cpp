#include "models/systems/couchdb/replication_table.h"
#include "models/text/json.h"
#include "tests/live/staged_job.h"
#include "tests/support/rig.h"

#include <QRandomGenerator>

namespace hw::test {

/// Every way that checkpoints drift, on two real servers, which judge each prediction.
class CouchDriftTest : public Suite {
    Q_OBJECT

    using enum StagedJob::End;
    std::unique_ptr<Lab> lab;

    std::unique_ptr<Rig> watching() const {
        auto rig = std::make_unique<Rig>(true);
        rig->watch({lab->couchSource("couch-a"), lab->couchSource("couch-b")},
                   object("{'rules': {'clear_after': '0s'}}"));
        return rig;
    }
    static couchdb::CheckpointLog logOf(Rig& rig, const StagedJob& job, const char* host = "couch-a") {
        return rig.board().models<couchdb::ReplicationTable>("couchdb").checkpoints(host, job.key());
    }
    static couchdb::Verification verify(Rig& rig, const StagedJob& job, const char* host = "couch-a") {
        const Instant asked = rig.clock.now();
        const auto result = [&] { return logOf(rig, job, host).verification.value_or(couchdb::Verification{}); };
        rig.request(host, {Request::Kind::Verify, job.key()});
        rig.until(
            [&] { return result().started >= asked && result().stage != couchdb::Verification::Stage::Running; });
        return result();
    }
    static bool reportsLoss(Rig& rig, const StagedJob& job) {
        return rig.until([&] { return rig.pipeline(job.key()).state == "missing_data"; });
    }
    /// What Highwater says of the job, and what the servers do.
    static QString bothSides(Rig& rig, StagedJob& job) {
        return QString("%1 (%2), while the target has %3 documents and the scheduler says %4")
            .arg(rig.pipeline(job.key()).state, rig.pipeline(job.key()).note,
                 QString::number(job.documents(Target)), compactJson(job.scheduled()));
    }
    /// Runs the repair exactly as the finding offers it.
    int runOfferedRepair(Rig& rig, const StagedJob& job) const {
        const QString login = "admin:" + lab->value("password");
        const Run result = run("sh", {"-c", rig.finding(job.key(), "missing_data").commands.value(0).text},
                               {{"COUCH_AUTH", login}, {"TARGET_AUTH", login}, {"HOME", path("")}});
        if (result.code != 0)
            qWarning("%s", result.err.constData());
        return result.code;
    }

    /// Holds the job while Highwater predicts, then lets the server say where it really starts.
    void predictAndCompare(StagedJob& job, const QString& expected = {}, const QJsonObject& options = {}) {
        job.allowJobs(0);
        job.create(options);
        const auto rig = watching();
        QVERIFY(rig->until([&] { return !logOf(*rig, job).versions.isEmpty(); }));
        const couchdb::RestartPoint point = logOf(*rig, job).versions.last().restart().value();
        const bool skips = point.verdict == couchdb::RestartPoint::Verdict::SkipsChanges;
        QVERIFY(rig->until([&] { return rig->pipeline(job.key()).state != "unknown"; }));
        const QString state = rig->pipeline(job.key()).state;
        const qint64 missing = logOf(*rig, job).verification.value_or(couchdb::Verification{}).missing;
        const QString checkpoint = "_local/" + job.id().section('+', 0, 0);
        QJsonObject recorded{{"verdict", expected},
                             {"source", job.get(Source, checkpoint)},
                             {"target", job.get(Target, checkpoint)},
                             {"options", options}};
        job.allowJobs(500);
        const QString actual = job.actualStart();
        job.stop();
        QCOMPARE(point.resume.token, actual);
        QCOMPARE(state, skips && missing > 0 ? "missing_data" : "waiting");
        if (expected.isEmpty())
            return;
        QCOMPARE(verdictName(point.verdict) + ' ' + point.resume.text(), expected);
        QCOMPARE(missing, skips ? job.documents(Source) - job.documents(Target) : 0);
        recorded["resumed_from"] = actual;
        record(recorded);
    }
    /// With HIGHWATER_RECORD_RESTARTS=FILE, this makes the unit tests' recorded_restarts.jsonl.
    static void record(const QJsonObject& restart) {
        QFile file(qEnvironmentVariable("HIGHWATER_RECORD_RESTARTS"));
        if (!file.fileName().isEmpty() && file.open(QIODevice::Append))
            file.write(compactJson(restart) + '\n');
    }

private slots:
    void initTestCase() { lab = std::make_unique<Lab>(QStringList{"couchdb"}); }
    void cleanupTestCase() { lab.reset(); }

    void healthyAndThroughTheCommandWithAnOddName() {
        StagedJob job(*lab, "team/a+b");
        job.session(10);
        job.session(10);
        const QStringList diff{
            "diff",      "--json",
            "--source",  lab->value("couch-a").replace("//", "//admin:" + lab->value("password") + '@'),
            "--target",  lab->value("couch-b"),
            "--db",      job.database(),
            "--repl-id", job.id()};
        HW_CONTAINS(highwater(diff).err, "target: not authorised");
        const QHash<QString, QString> login{{"COUCHDB_USER", "admin"},
                                            {"COUCHDB_PASSWORD", lab->value("password")}};
        HW_CONTAINS(highwater(diff + QStringList{"--target-db", "absent"}, login).err, "target: no database");
        const Run clean = highwater(diff, login);
        QCOMPARE(clean.code, 0);
        QCOMPARE(clean.json()["resume_seq"],
                 job.get(Source, "_local/" + job.id().section('+', 0, 0))["source_last_seq"]);
        predictAndCompare(job, "clean 20");
    }

    void anEndRestoredToAnEarlierSession() {
        for (const auto end : {Target, Source}) {
            StagedJob job(*lab, QString("earlier%1").arg(end));
            job.session(10);
            job.backUp(end);
            job.session(20);
            job.restore(end);
            predictAndCompare(job, end == Target ? "minor_rescan 10" : "clean 10");
        }
    }

    void theTargetRestoredWithinASession() {
        for (const bool newest : {false, true}) {
            StagedJob job(*lab, QString("within%1").arg(newest));
            job.start();
            job.write(10);
            job.settle();
            job.backUp(Target);
            job.write(20);
            job.settle();
            job.stop();
            if (!newest)
                job.session(10);
            job.restore(Target);
            predictAndCompare(job, newest ? "skips_changes 30" : "minor_rescan 10");
            QCOMPARE(job.documents(Source) - job.documents(Target), newest ? 20 : 0);
        }
    }

    void whatRestartsFromZeroOrSinceSeq() {
        StagedJob job(*lab, "zero");
        job.session(10);
        const QJsonValue ten = job.get(Source)["update_seq"];
        job.recreate(Target);
        predictAndCompare(job, "full_rescan 0");
        for (const auto end : {Source, Target}) {
            job.deleteCheckpoint(end);
            predictAndCompare(job, "full_rescan 0");
        }
        predictAndCompare(job, "minor_rescan 10", {{"since_seq", ten}});
        predictAndCompare(job, "full_rescan 0", object("{'selector': {'_id': {'$gt': null}}}"));
    }

    void aSeededRandomHistoryAgreesWithTheServer() {
        QRandomGenerator random(20261225);
        StagedJob job(*lab, "random");
        job.session(5);
        job.backUp(Source);
        job.backUp(Target);
        for (int step = 0; step < 14 && !QTest::currentTestFailed(); ++step) {
            const auto end = random.bounded(3) == 0 ? Source : Target;
            job.write(random.bounded(1, 20));
            switch (random.bounded(7)) {
            case 0: job.deleteCheckpoint(end); break;
            case 1:
            case 2: job.backUp(end); break;
            case 3:
            case 4:
            case 5: job.restore(end); break;
            default: job.session(3);
            }
            predictAndCompare(job);
        }
    }

    void aRestoreUnderARunningJobStaysOpenUntilTheOfferedResetHasRescanned() {
        StagedJob job(*lab, "silent");
        job.start();
        job.write(10);
        job.settle();
        job.backUp(Target);
        job.write(20);
        job.settle();
        const auto rig = watching();
        QVERIFY(rig->until([&] { return rig->pipeline(job.key()).state == "caught_up"; }));
        job.restore(Target);
        QVERIFY(rig->until([&] { return rig->rules(job.key()) == "missing_data"; }));
        QCOMPARE(logOf(*rig, job).versions.last().restart()->resume.number, 30);

        job.write(1);
        job.settle();
        QVERIFY(rig->until([&] {
            return logOf(*rig, job).versions.last().restart()->verdict == couchdb::RestartPoint::Verdict::Clean;
        }));
        QCOMPARE(rig->pipeline(job.key()).state, "missing_data");
        QVERIFY(std::ranges::any_of(logOf(*rig, job).versions, &couchdb::CheckpointPair::disagrees));
        QCOMPARE(verify(*rig, job).missing, 20);

        QCOMPARE(runOfferedRepair(*rig, job), 0);
        QVERIFY(rig->until([&] { return !rig->rules(job.key()).contains("missing_data"); }));
        QCOMPARE(job.documents(Target), 31);
        QCOMPARE(rig->rules(job.key()), "rewound");
        QCOMPARE(logOf(*rig, job).recovery, couchdb::CheckpointLog::Recovery::Converged);
        job.settle();
        job.stop();
        job.start();
        job.actualStart();
        QVERIFY(rig->until(
            [&] { return logOf(*rig, job).recovery == couchdb::CheckpointLog::Recovery::SurvivedRestart; }));
        job.stop();
    }

    void aSourceRestoredUnderAJobOnTheTargetSkipsItsNewChanges() {
        StagedJob job(*lab, "pulled", Target);
        job.start();
        job.write(10);
        job.settle();
        job.backUp(Source);
        job.write(40);
        job.settle();
        job.restore(Source);
        job.write(5);
        const auto rig = watching();
        QVERIFY(rig->until([&] { return rig->rules(job.key()).contains("missing_data"); }));
        HW_CONTAINS(rig->finding(job.key(), "missing_data").evidence,
                    "had passed sequence 50 when the source's last sequence was 15");
        QCOMPARE(verify(*rig, job, "couch-b").missing, 5);
        job.stop();
    }

    void aTargetRecreatedUnderAnIdleFilteredJob() {
        StagedJob job(*lab, "emptied");
        job.write(7, {{"kind", "other"}});
        job.write(20, {{"kind", "wanted"}});
        job.start(object("{'selector': {'kind': 'wanted'}}"));
        job.settle();
        const auto rig = watching();
        QVERIFY(rig->until([&] { return rig->pipeline(job.key()).state == "caught_up"; }));
        QVERIFY(verify(*rig, job).clean());
        job.recreate(Target);
        QVERIFY2(reportsLoss(*rig, job), qPrintable(bothSides(*rig, job)));
        HW_CONTAINS(rig->finding(job.key(), "missing_data").evidence, "target database was deleted and recreated");
        QCOMPARE(verify(*rig, job).missing, 20);
        const auto latecomer = watching();
        QVERIFY2(reportsLoss(*latecomer, job), qPrintable(bothSides(*latecomer, job)));

        // Someone copies the documents by other means, and a clean verification closes the finding.
        const auto url = [&](const char* server) {
            return lab->value(server).replace("//", "//admin:" + lab->value("password") + '@') + "/emptied";
        };
        lab->http("POST", "couch-a", "_replicate",
                  QJsonObject{{"source", url("couch-a")}, {"target", url("couch-b")}});
        QVERIFY(verify(*rig, job).clean());
        QVERIFY(!rig->rules(job.key()).contains("missing_data"));
        job.stop();
    }

    void aRecreatedTargetGetsOneInstructionAndThatRepairsIt() {
        StagedJob job(*lab, "refilled");
        job.write(20);
        job.start();
        job.settle();
        const auto rig = watching();
        QVERIFY(rig->until([&] { return rig->pipeline(job.key()).state == "caught_up"; }));
        job.recreate(Target);
        QVERIFY(rig->until([&] { return rig->rules(job.key()) == "checkpoint_drift missing_data"; }));
        const QString instruction = rig->finding(job.key(), "missing_data").nextStep;
        QVERIFY(instruction.startsWith("Restart the job."));
        QCOMPARE(rig->finding(job.key(), "checkpoint_drift").nextStep, instruction);
        QCOMPARE(runOfferedRepair(*rig, job), 0);
        QVERIFY(rig->until([&] { return !rig->rules(job.key()).contains("missing_data"); }));
        QCOMPARE(job.documents(Target), 20);
        job.stop();
    }

    void verifySaysWhatAJobThatStandsAtZeroHasYetToCopy() {
        StagedJob job(*lab, "uncopied");
        job.session(10);
        job.recreate(Target);
        job.allowJobs(0);
        job.create();
        const auto rig = watching();
        QVERIFY(rig->until([&] { return !logOf(*rig, job).versions.isEmpty(); }));
        const couchdb::Verification result = verify(*rig, job);
        const qint64 absent = job.documents(Source) - job.documents(Target);
        job.allowJobs(500);
        job.stop();
        QCOMPARE(result.toCopy, absent);
        QVERIFY(result.farFromCopied());
        HW_CONTAINS(result.text(), "The target lacks 10 of the 10 documents compared");
    }

    void aRestoredSourceIsAWarningUntilAChangeIsSkipped() {
        StagedJob job(*lab, "overrun", Target);
        job.start();
        job.write(10);
        job.settle();
        job.backUp(Source);
        job.write(40);
        job.settle();
        job.restore(Source);
        const auto rig = watching();
        QVERIFY(rig->until([&] { return rig->rules(job.key()) == "checkpoint_drift"; }));
        HW_CONTAINS(rig->finding(job.key(), "checkpoint_drift").summary, "will skip");
        job.write(100);
        QVERIFY(rig->until([&] { return rig->rules(job.key()).contains("missing_data"); }));
        QCOMPARE(runOfferedRepair(*rig, job), 0);
        QVERIFY(rig->until([&] { return !rig->rules(job.key()).contains("missing_data"); }));
        QCOMPARE(job.documents(Target), 150);
        job.stop();
    }

    void verifyCountsConflictsButNotResolvedOnes() {
        StagedJob job(*lab, "conflicts");
        for (const char* id : {"a", "b", "resolved"}) {
            for (const char* server : {"couch-a", "couch-b"})
                lab->http("PUT", server, QString("conflicts/") + id, QJsonObject{{"by", server}});
        }
        job.start();
        job.settle();
        const QString loser = job.get(Target, "resolved?conflicts=true")["_conflicts"][0].toString();
        lab->http("DELETE", "couch-b", "conflicts/resolved?rev=" + loser);
        const auto rig = watching();
        rig->round();
        const couchdb::Verification result = verify(*rig, job);
        QVERIFY(result.clean());
        QCOMPARE(result.conflicts, 2);
        HW_CONTAINS(result.text(), "2 documents in the target are in conflict");
        job.stop();
    }

    void aValidatorThatRefusesWrites() {
        StagedJob job(*lab, "refused");
        lab->http("PUT", "couch-b", "refused/_design/no",
                  QJsonObject{{"validate_doc_update", "function() { throw({forbidden: 'no'}); }"}});
        job.start();
        job.write(10);
        job.settle();
        const auto rig = watching();
        QVERIFY(rig->until([&] { return rig->rules(job.key()) == "write_failures"; }));
        HW_CONTAINS(rig->finding(job.key(), "write_failures").summary, "10 documents");
        job.stop();
        predictAndCompare(job, "clean 10");
    }
};

HW_SUITE(CouchDriftTest)

} // namespace hw::test

#include "couch_drift_test.moc"
