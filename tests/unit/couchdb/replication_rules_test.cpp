#include "models/engine/ledger.h"
#include "models/systems/couchdb/crash_reason.h"
#include "models/systems/couchdb/tracker.h"
#include "tests/support/suite.h"

namespace hw::test {

/// The rules that take minutes on a real server, played on the tracker alone.
class ReplicationRulesTest : public Suite {
    Q_OBJECT

    struct Story {
        couchdb::Tracker tracker{{}};
        Ledger ledger;
        Instant now = fromUnixMs(1'790'000'000'000);
        qint64 head = 1000;
        qint64 through = 1000;
        qint64 checkpointed = 1000;
        qint64 written = 0;
        qint64 targetLag = 0;
        /// What a verification finds.
        qint64 missing = 20;
        bool checkpoints = true;
        bool writes = true;
        QString id = "id";
        QString sourceCreated = "1";
        QString targetCreated = "1";
        qint64 atTarget = 20;
        std::optional<couchdb::SinceSeq> since;
        QList<couchdb::Job::Crash> crashes;
        /// It names the run too.
        QString session = "A";
        qint64 refused = 0;
        QString state;
        QString summary;
        QString rules;
        /// "stalled resolved", for each finding that has ended.
        QStringList endings;

        /// The source gains `made` changes at each 5 s poll, and the job passes up to `copied`.
        void play(Duration length, qint64 made, qint64 copied) {
            for (const Instant end = now + length; now < end;) {
                now += 5s;
                head += made;
                const qint64 step = std::min(copied, std::max<qint64>(0, head - made / 3 - through));
                through += step;
                written += writes ? step : 0;
                if (checkpoints && now.time_since_epoch() % 30s < 5s)
                    checkpointed = through;
                poll();
            }
        }
        void poll() {
            const auto at = [](qint64 number) { return couchdb::Sequence{QString::number(number), number}; };
            const auto end = [&](qint64 last) {
                return couchdb::CheckpointEnd{
                    {}, couchdb::CheckpointEnd::Outcome::Found, {}, {session, at(last), {{session, at(last), 0}}}};
            };
            couchdb::Reading reading;
            reading.list.jobs << couchdb::Job{.key = "j",
                                              .documentId = "j",
                                              .replicationId = id,
                                              .phase = couchdb::Job::Phase::Running,
                                              .run = session,
                                              .through = at(through),
                                              .checkpointed = at(checkpointed),
                                              .checked = through,
                                              .written = written,
                                              .hasTask = true,
                                              .taskThrough = at(through),
                                              .checkpointInterval = 30s};
            reading.list.jobs[0].crashes = crashes;
            reading.list.jobs[0].writeFailures = refused;
            reading.probes["j"] = {
                couchdb::DatabaseInfo{.head = at(head), .createdAt = sourceCreated},
                couchdb::DatabaseInfo{.head = at(1), .createdAt = targetCreated, .everWritten = atTarget},
                head - through,
                {id, now, end(checkpointed), end(checkpointed - targetLag), since, true}};
            if (tracker.toConfirm().contains("j"))
                reading.verifications["j"] = {
                    .stage = couchdb::Verification::Stage::Finished, .started = now, .missing = missing};
            const Verdict verdict = ledger.judge("s", tracker.track(reading, now), {});
            QStringList open;
            for (const Finding& finding : verdict.findings) {
                const QString rule = finding.rule.section('.', 1);
                if (const auto outcome = finding.outcome())
                    endings << rule + ' ' + outcomeName(*outcome);
                else
                    open << rule;
            }
            summary = verdict.findings.value(0).diagnosis.summary;
            state = verdict.update.pipelines.first().state;
            rules = open.join(' ').simplified();
            everFound = everFound || !open.isEmpty();
        }
        bool everFound = false;
    };

private slots:
    void aBusyJobAndAnIdleOneRaiseNothingForAnHour() {
        Story story;
        story.play(30min, 3000, 9000);
        QCOMPARE(story.state, "keeping_up");
        story.play(30min, 0, 9000);
        QCOMPARE(story.state, "caught_up");
        story.play(2min, 1, 9000);
        QVERIFY(!story.everFound);
    }

    void aJobThatHangsHasNotStoppedFallingBehind() {
        Story story;
        story.play(5min, 100, 50);
        QCOMPARE(story.rules, "falling_behind");
        story.play(110s, 100, 0);
        story.play(3min, 100, 50);
        QCOMPARE(story.endings, QStringList());
        story.play(4min, 100, 0);
        QCOMPARE(story.rules, "stalled");
        QCOMPARE(story.endings, QStringList{"falling_behind withdrawn"});
    }

    void aBacklogThatDrainsAfterAStallIsNotFallingBehind() {
        Story story;
        story.play(1min, 100, 9000);
        story.play(4min, 100, 0);
        QCOMPARE(story.rules, "stalled");
        story.play(5min, 100, 130);
        QCOMPARE(story.rules, "");
        QCOMPARE(story.endings, QStringList{"stalled resolved"});
    }

    void aRescanEndsALossUnlessItsWritesWereRefused_data() {
        QTest::addColumn<int>("refused");
        QTest::addColumn<int>("stillMissing");
        QTest::addColumn<bool>("isOver");
        QTest::newRow("all written") << 0 << 0 << true;
        QTest::newRow("some refused") << 7 << 7 << false;
        QTest::newRow("an old count of refusals") << 7 << 0 << true;
    }
    void aRescanEndsALossUnlessItsWritesWereRefused() {
        QFETCH(const int, refused);
        QFETCH(const int, stillMissing);
        QFETCH(const bool, isOver);
        Story story;
        story.play(1min, 0, 0);
        story.targetCreated = "2";
        story.play(1min, 0, 0);
        QCOMPARE(story.rules, "missing_data");
        story.session = "B";
        story.refused = refused;
        story.missing = stillMissing;
        story.play(5min, 0, 0);
        QCOMPARE(story.endings.contains("missing_data resolved"), isOver);
        QCOMPARE(story.rules.contains("missing_data"), !isOver);
    }

    void aRecreatedSourceIsAWarningUntilTheTargetIsRecreatedToo() {
        Story story{.missing = 0};
        story.play(1min, 0, 0);
        story.sourceCreated = "2";
        story.play(1h, 0, 0);
        QCOMPARE(story.rules, "source_recreated");
        story.targetCreated = "2";
        story.play(2min, 0, 0);
        QCOMPARE(story.rules, "");
    }

    void aRecreatedSourceThatLeavesNothingBehindIsNoFinding() {
        Story both{.missing = 0};
        both.play(1min, 0, 0);
        both.sourceCreated = "2";
        both.play(10s, 0, 0);
        both.targetCreated = "2";
        both.play(5min, 0, 0);
        QVERIFY(!both.everFound);

        Story empty{.missing = 0, .atTarget = 0};
        empty.play(1min, 0, 0);
        empty.sourceCreated = "2";
        empty.play(5min, 0, 0);
        QVERIFY(!empty.everFound);
    }

    void aSelectorMayRejectDeletesUnlessItMentionsThemOrOnlyTheId() {
        const auto mayReject = [](const char* document) {
            return couchdb::JobOptions::parse(object(document)).mayRejectDeletes();
        };
        QVERIFY(mayReject("{'selector': {'type': 'x'}}"));
        QVERIFY(!mayReject("{'selector': {'$or': [{'type': 'x'}, {'_deleted': true}]}}"));
        QVERIFY(!mayReject("{'selector': {'_id': {'$regex': '^x'}}}"));
        QVERIFY(!mayReject("{'doc_ids': ['x']}"));
    }

    void stalledIsToldFromIdleByTheBacklog() {
        Story story;
        story.play(1min, 100, 0);
        QCOMPARE(story.state, "unknown");
        story.play(90s, 0, 0);
        QCOMPARE(story.rules, "stalled");
        story.play(1min, 0, 1000);
        QCOMPARE(story.rules, "");
    }

    void fallsBehindThenCatchesUp() {
        Story story;
        story.play(4min, 500, 300);
        QCOMPARE(story.rules, "falling_behind");
        story.play(4min, 0, 100);
        QCOMPARE(story.state, "catching_up");
    }

    void aCheckpointThatStandsStillIsJudgedByItsInterval() {
        Story story;
        story.checkpoints = false;
        story.play(85s, 10, 100);
        QCOMPARE(story.rules, "");
        story.play(20s, 10, 100);
        QCOMPARE(story.rules, "checkpoint_frozen");
    }

    void theTimeOfAStallDoesNotCountAgainstTheCheckpoint() {
        Story story;
        story.play(1min, 10, 100);
        story.checkpoints = false;
        story.play(10s, 10, 100);
        story.play(5min, 1, 0);
        QCOMPARE(story.rules, "stalled");
        story.play(85s, 10, 100);
        QCOMPARE(story.rules, "");
        story.play(20s, 10, 100);
        QCOMPARE(story.rules, "checkpoint_frozen");
    }

    void aRetryAfterACrashIsNotOkUntilTheJobMoves() {
        Story story;
        story.play(1min, 10, 100);
        story.crashes << couchdb::Job::Crash{.time = story.now + 1s, .reason = "timeout"};
        story.play(10s, 1, 0);
        QCOMPARE(story.state, "unknown");
        story.play(10s, 10, 100);
        QCOMPARE(story.state, "keeping_up");
    }

    void aJobThatStandsIsNotSaidToKeepUp() {
        Story story;
        story.play(1min, 10, 100);
        story.play(15s, 1, 0);
        QCOMPARE(story.state, "keeping_up");
        story.play(1min, 1, 0);
        QCOMPARE(story.state, "running");
        story.play(10s, 10, 100);
        QCOMPARE(story.state, "keeping_up");
        QVERIFY(!story.everFound);
    }

    void checkingWithoutWritingIsARescanOnlyWhenBehind() {
        Story story;
        story.writes = false;
        story.play(2min, 100, 1000);
        QVERIFY(!story.everFound);
        story.head += 50'000;
        story.play(20s, 0, 400);
        QCOMPARE(story.state, "rescanning");
    }

    void missingDataOutlastsItsEvidenceAndTheTracker() {
        Story story;
        story.targetLag = 20;
        story.play(15s, 0, 0);
        story.targetLag = 0;
        couchdb::Tracker successor({});
        successor.restore(story.tracker.save());
        story.tracker = successor;
        story.play(10min, 10, 100);
        QCOMPARE(story.state, "missing_data");
        QCOMPARE(story.rules, "missing_data");
    }

    void checkpointsThatDisagreeOverNoMissingDocumentRaiseNothing() {
        Story story;
        story.targetLag = 20;
        story.missing = 0;
        story.play(10min, 0, 0);
        QCOMPARE(story.state, "caught_up");
        QVERIFY(!story.everFound);
    }

    void aSlowSecondCheckpointWriteIsDoubtedButNotRaised() {
        Story story;
        story.targetLag = 20;
        story.play(5s, 0, 0);
        QCOMPARE(story.state, "unknown");
        story.targetLag = 0;
        story.play(5s, 0, 0);
        QCOMPARE(story.state, "caught_up");
        QVERIFY(!story.everFound);
    }

    void aJobWithANewIdIsNotSaidToStartFromZeroIfItHasASinceSeq() {
        for (const bool hasSinceSeq : {false, true}) {
            Story story;
            story.play(1min, 0, 0);
            story.id = "other";
            if (hasSinceSeq)
                story.since = couchdb::SinceSeq{couchdb::Sequence::parse(story.head).value()};
            story.play(1min, 0, 0);
            QCOMPARE(story.rules, "id_changed");
            HW_CONTAINS(story.summary, hasSinceSeq ? "starts from its since_seq" : "starts from 0");
        }
    }

    void aBurstThatDrainsIsNotFallingBehind() {
        Story story;
        story.play(1min, 10, 100);
        story.head += 50'000;
        story.play(3min, 10, 300);
        QCOMPARE(story.state, "catching_up");
        QVERIFY(!story.everFound);
    }

    void namesTheEndAtFault() {
        couchdb::Job job{.sourceUrl = "http://hq:5984/db/", .targetUrl = "http://dr:5984/db/"};
        job.error = R"({replication_auth_error, {session_request_unauthorized,"http://dr:5984/_session","admin"}})";
        QCOMPARE(explainCrash(job).what, "the target refused the job's login");
        job.error = "db_not_found: could not open http://hq:5984/db/";
        QCOMPARE(explainCrash(job).what, "the source's database does not exist");
        job.error =
            "{bulk_docs_failed,404,{[{<<error>>,<<not_found>>},{<<reason>>,<<Database does not exist.>>}]}}";
        QCOMPARE(explainCrash(job).what, "the target's database was deleted while the job ran");
        const QString feed =
            R"({changes_reader_died, {http_request_failed,"GET", "http://hq:5984/db/_changes?%1", %2}})";
        job.error = feed.arg("filter=***&feed=***&timeout=***", "{code,500}");
        QCOMPARE(explainCrash(job).cause, "filter_error");
        job.error = feed.arg("feed=***&timeout=***", "{code,500}");
        QCOMPARE(explainCrash(job).cause, "connection");
        job.error = feed.arg("filter=***&timeout=***", "{error,req_timedout}");
        QCOMPARE(explainCrash(job).cause, "timeout");
    }
};

HW_SUITE(ReplicationRulesTest)

} // namespace hw::test

#include "replication_rules_test.moc"
