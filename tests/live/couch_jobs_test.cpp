#include "models/systems/couchdb/replication_table.h"
#include "tests/live/staged_job.h"
#include "tests/support/rig.h"

#include <csignal>

namespace hw::test {

/// Listing and judging jobs on real servers.
class CouchJobsTest : public Suite {
    Q_OBJECT

    std::unique_ptr<Lab> lab;
    Rig rig{true};

    QString url(const char* server, const QString& database, const QString& password = {}) const {
        return lab->value(server).replace(
                   "//", "//admin:" + (password.isEmpty() ? lab->value("password") : password) + '@') +
               '/' + database;
    }
    couchdb::CheckpointLog logOf(const QString& key) {
        return rig.board().models<couchdb::ReplicationTable>("couchdb").checkpoints("couch-a", key);
    }

private slots:
    void initTestCase() {
        lab = std::make_unique<Lab>(QStringList{"couchdb"});
        QJsonObject other = lab->couchSource("couch-b");
        other["timeout"] = "2s";
        rig.watch({lab->couchSource("couch-a"), other},
                  object("{'rules': {'stalled_after': '8s', 'clear_after': '0s'}}"));
    }
    void cleanupTestCase() { lab.reset(); }

    void aBusyJobAndAnIdleOneRaiseNothing() {
        StagedJob busy(*lab, "busy");
        StagedJob idle(*lab, "idle");
        idle.write(5);
        idle.start();
        idle.settle();
        busy.start();
        for (int round = 0; round < 120; ++round) {
            busy.write(25);
            rig.round();
            QTest::qWait(50);
        }
        QVERIFY2(rig.board().findings().rows().isEmpty(),
                 qPrintable(rig.board().findings().rows().value(0).diagnosis.summary));
        QCOMPARE(rig.pipeline(idle.key()).state, "caught_up");
        QCOMPARE(rig.pipeline(busy.key()).health, Health::Ok);
        busy.stop();
    }

    void everyKindOfFilterIsAskedWhatIsWaiting() {
        const QJsonObject design{
            {"filters", QJsonObject{{"kind", "function(doc, r) { return doc.kind == r.query.kind; }"}}},
            {"views", QJsonObject{{"wanted",
                                   QJsonObject{{"map", "function(doc) { if (doc.kind == 'wanted') emit(1); }"}}}}}};
        std::vector<StagedJob> jobs;
        for (const char* filter :
             {"{'selector': {'kind': 'wanted'}}", "{'doc_ids': ['one']}", "{'doc_ids': []}",
              "{'filter': 'only/kind', 'query_params': {'kind': 'wanted'}}",
              "{'filter': '_view', 'query_params': {'view': 'only/wanted'}}", "{'filter': '_design'}"}) {
            StagedJob& job = jobs.emplace_back(*lab, QString("filtered%1").arg(jobs.size()));
            lab->http("PUT", "couch-a", job.database() + "/_design/only", design);
            lab->http("PUT", "couch-a", job.database() + "/one", QJsonObject{{"kind", "wanted"}});
            job.start(object(filter));
        }
        QVERIFY(rig.until([&] {
            for (StagedJob& job : jobs)
                job.write(1, {{"kind", "other"}});
            rig.round();
            return std::ranges::all_of(jobs, [&](const StagedJob& job) {
                const PipelineSummary row = rig.pipeline(job.key());
                return row.state == "caught_up" &&
                       row.values["source_head_seq"].toInt() > row.values["through_seq"].toInt() + 3;
            });
        }));

        jobs.front().allowJobs(0);
        QVERIFY(rig.until([&] {
            return std::ranges::all_of(
                jobs, [&](const StagedJob& job) { return rig.pipeline(job.key()).state == "waiting"; });
        }));
        QList<int> pending;
        for (StagedJob& job : jobs) {
            const QString revision = job.get(StagedJob::Source, "one")["_rev"].toString();
            lab->http("PUT", "couch-a", job.database() + "/one",
                      QJsonObject{{"kind", "wanted"}, {"_rev", revision}});
            lab->http("PUT", "couch-a", job.database() + "/_design/more", QJsonObject{{"kind", "other"}});
            rig.round();
            pending << rig.pipeline(job.key()).values["pending"].toInt(-1);
        }
        jobs.front().allowJobs(500);
        QCOMPARE(pending, (QList<int>{1, 1, 0, 1, 1, 1}));
        for (StagedJob& job : jobs)
            job.stop();
    }

    void aCancelledTransientJobEndsAndADeletedContinuousOneIsGone() {
        StagedJob deleted(*lab, "deleted");
        deleted.start();
        const QString transient = lab->http("POST", "couch-a", "_replicate",
                                            QJsonObject{{"source", url("couch-b", "deleted")},
                                                        {"target", url("couch-a", "deleted")},
                                                        {"continuous", true}})["_local_id"]
                                      .toString();
        QVERIFY(rig.until([&] { return rig.pipeline(transient).state == "caught_up"; }));
        deleted.stop();
        lab->http("POST", "couch-a", "_replicate", QJsonObject{{"replication_id", transient}, {"cancel", true}});
        rig.round();
        QCOMPARE(rig.pipeline(transient).state, "absent");
        QCOMPARE(rig.pipeline(deleted.key()).state, "gone");
    }

    void aFrozenTargetStallsTheJob() {
        StagedJob job(*lab, "frozen");
        job.start();
        job.write(5);
        job.settle();
        const pid_t target = contentOf(lab->file("couch-b.pid")).trimmed().toInt();
        QVERIFY(target > 1 && ::kill(target, SIGSTOP) == 0);
        job.write(500);
        const bool stalled = rig.until([&] { return rig.rules(job.key()) == "stalled"; });
        ::kill(target, SIGCONT);
        QVERIFY(stalled);
        QVERIFY(rig.until([&] { return rig.pipeline(job.key()).health == Health::Ok; }));
    }

    void anEditedJobKeepsItsRowAndLeavesAnOrphan() {
        StagedJob job(*lab, "edited");
        job.write(5);
        job.start();
        job.settle();
        const QString oldId = job.id().section('+', 0, 0);
        rig.round();
        job.stop();
        job.start(object("{'selector': {'_id': {'$gt': null}}}"));
        job.settle();
        rig.request("couch-a", {Request::Kind::Focus, job.key()});
        QVERIFY(
            rig.until([&] { return rig.rules(job.key()) == "id_changed" && !logOf(job.key()).orphans.isEmpty(); }));
        QCOMPARE(logOf(job.key()).orphans.first().id, oldId);
        QCOMPARE(logOf(job.key()).versions.first().id, oldId);
    }

    void aJobWithoutCheckpointsIsNoticed() {
        StagedJob job(*lab, "forgetful");
        job.start({{"use_checkpoints", false}});
        QVERIFY(rig.until([&] {
            job.write(1);
            return rig.rules(job.key()).contains("checkpoint_frozen");
        }));
        HW_CONTAINS(rig.finding(job.key(), "checkpoint_frozen").evidence, "use_checkpoints");
    }

    void everyKindOfJobAppears() {
        StagedJob once(*lab, "once");
        once.write(25);
        once.create({{"continuous", false}});
        const auto put = [&](const QString& path, const QString& source, const QString& target) {
            lab->http("PUT", "couch-a", path,
                      QJsonObject{{"source", source}, {"target", target}, {"continuous", true}});
        };
        lab->http("PUT", "couch-a", "team%2F_replicator");
        put("team%2F_replicator/duplicate", url("couch-a", "idle"), url("couch-b", "idle"));
        put("_replicator/locked-out", url("couch-a", "busy"), url("couch-b", "busy", "hunter2"));
        put("_replicator/no-source", url("couch-a", "absent"), url("couch-b", "once"));
        const QString transient = lab->http("POST", "couch-a", "_replicate",
                                            QJsonObject{{"source", url("couch-b", "once")},
                                                        {"target", url("couch-a", "once")},
                                                        {"continuous", true}})["_local_id"]
                                      .toString();
        rig.request("couch-a", {Request::Kind::Refresh});

        const QStringList keys{once.key(), "team/_replicator/duplicate", "_replicator/locked-out",
                               "_replicator/no-source", transient};
        QStringList states;
        rig.until([&] {
            states.clear();
            for (const QString& key : keys)
                states << rig.pipeline(key).state;
            return states.join(' ') == "completed failed crashing crashing caught_up";
        });
        QCOMPARE(states.join(' '), "completed failed crashing crashing caught_up");
        HW_CONTAINS(rig.finding(keys[1], "failed").summary, "another job already does the same");
        HW_CONTAINS(rig.finding(keys[2], "crashing").summary, "the target refused the job's login");
        HW_CONTAINS(rig.finding(keys[3], "crashing").summary, "the source's database does not exist");
        QCOMPARE(logOf(once.key()).versions.last().restart().value().resume.number, 25);
    }

    void aHundredAndThirtyJobsAllAppear() {
        const int before = rig.board().pipelines().rowCount();
        lab->http("PUT", "couch-a", "_node/_local/_config/replicator/max_jobs", "0");
        QJsonArray documents;
        for (int job = 0; job < 130; ++job)
            documents << QJsonObject{{"source", url("couch-a", "idle")},
                                     {"target", url("couch-b", "idle")},
                                     {"continuous", true},
                                     {"doc_ids", QJsonArray{QString::number(job)}}};
        lab->http("POST", "couch-a", "_replicator/_bulk_docs", QJsonObject{{"docs", documents}});
        QVERIFY(rig.until([&] {
            return rig.board().pipelines().rowCount() == before + 130 &&
                   !rig.source().remark.contains("first sweep");
        }));
        QCOMPARE(rig.source().readable, Health::Ok);
    }
};

HW_SUITE(CouchJobsTest)

} // namespace hw::test

#include "couch_jobs_test.moc"
