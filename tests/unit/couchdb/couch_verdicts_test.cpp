#include "models/text/json.h"
#include "models/text/wording.h"
#include "tests/support/fake_couch.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

namespace hw::test {

/// Incidents, and the healthy cases that look like them, from the server's replies to the findings.
class CouchVerdictsTest : public Suite {
    Q_OBJECT

    static constexpr auto alpha = "_replicator/alpha";

    /// One job, alpha, that has passed sequence 10.
    struct Scene {
        FakeCouch couch;
        Rig rig;
        /// What to put over the healthy reply, by the end of the request's path.
        QHash<QByteArray, QJsonObject> changes;
        /// The source's changes after the job's through sequence, and those of them that pass a filter.
        int waiting = 0;
        int matching = 0;
        bool targetLacksOne = false;
        bool targetDown = false;
        bool everFound = false;

        explicit Scene(const QString& login = {}) {
            couch.jobs.remove("beta");
            couch.answer = [this](const FakeServer::Request& request) { return answer(request); };
            rig.watch({QJsonObject{{"name", "couch"},
                                   {"type", "couchdb"},
                                   {"url", couch.url().replace("//", "//" + login)},
                                   {"requests_per_second", 1000}}});
        }
        FakeServer::Reply answer(const FakeServer::Request& request) {
            const QByteArray path = request.path();
            if (targetDown && path.contains("-copy"))
                return {503, "no healthy upstream"};
            if (path.endsWith("/_revs_diff"))
                return FakeServer::json(object(targetLacksOne ? "{'doc': {'missing': ['1-a']}}" : "{}"));
            FakeServer::Reply reply = couch.healthy(request);
            if (!path.startsWith("/db") && !path.startsWith("/_node"))
                return reply;
            QJsonObject body = parseJson(reply.body).value().toObject();
            if (request.query("limit") == "0")
                body["pending"] = waiting;
            else if (request.query("since") == "0" || (!request.query("filter").isEmpty() && matching > 0))
                body["results"] = QJsonArray{object("{'id': 'doc', 'changes': [{'rev': '1-a'}]}")};
            for (auto change = changes.cbegin(); change != changes.cend(); ++change) {
                for (auto key = change->begin(); path.endsWith(change.key()) && key != change->end(); ++key)
                    body[key.key()] = key.value();
            }
            return FakeServer::json(body);
        }
        void play(Duration length, const std::function<void()>& eachPoll = {}) {
            for (Duration played{}; played < length; played += 10s) {
                if (eachPoll)
                    eachPoll();
                rig.round(10s);
                everFound = everFound || !rig.board().openFindings().isEmpty();
            }
        }
        void crash(const QString& error, int count, Duration clockAhead = {}) {
            const QJsonObject event{
                {"type", "crashed"}, {"timestamp", rfc3339(rig.clock.now() + clockAhead)}, {"reason", error}};
            couch.entries["alpha"] = {{"state", "crashing"},
                                      {"pid", QJsonValue()},
                                      {"error_count", count},
                                      {"info", QJsonObject{{"error", error}}},
                                      {"history", QJsonArray{event}}};
        }
        void loseADocument() {
            changes["-copy"] = object("{'instance_start_time': '100'}");
            play(10s);
            changes["-copy"] = object("{'instance_start_time': '200'}");
            targetLacksOne = true;
            play(20s);
        }
        /// The job's counters, with its through sequence where it was.
        void count(int checked, int missing, int written) {
            QJsonObject info = object("{'through_seq': '10-a', 'checkpointed_source_seq': '10-a'}");
            info["revisions_checked"] = checked;
            info["missing_revisions_found"] = missing;
            info["docs_written"] = written;
            couch.entries["alpha"] = {{"info", info}};
        }
        void writeToSource() { changes["616c706861"]["update_seq"] = 10 + ++waiting; }
    };

private slots:
    void rejectedChangesAreNoBacklogButAMatchingOneIs() {
        Scene scene;
        scene.couch.documents["alpha"] = object("{'filter': 'a/b', 'query_params': {'k': 'v', 'include_docs': 1}}");
        scene.play(5min, [&] { scene.writeToSource(); });
        QVERIFY(!scene.everFound);
        QCOMPARE(scene.rig.pipeline(alpha).state, "caught_up");
        HW_CONTAINS(scene.rig.pipeline(alpha).evidence, "passes its filter");
        const auto filtered =
            std::ranges::find_if(scene.couch.requests.crbegin(), scene.couch.requests.crend(),
                                 [](const auto& each) { return each.target.contains("filter="); });
        QVERIFY2(filtered->target.endsWith("since=10-b&style=all_docs&filter=a%2Fb&k=v"), filtered->target);

        scene.matching = 1;
        scene.play(3min, [&] { scene.writeToSource(); });
        QCOMPARE(scene.rig.rules(alpha), "stalled");
    }

    void aSlowBatchIsNoStallWhileItsDocumentsAreWritten() {
        Scene scene;
        scene.count(0, 0, 0);
        scene.play(20s);
        scene.waiting = 600;
        scene.writeToSource();
        // The server brings its count up to date about once a minute.
        int polls = 0;
        scene.play(8min, [&] { scene.count(600, 600, ++polls / 6 * 60); });
        QVERIFY(!scene.everFound);
        QCOMPARE(scene.rig.pipeline(alpha).state, "catching_up");

        scene.play(130s);
        QCOMPARE(scene.rig.rules(alpha), "stalled");
        HW_CONTAINS(scene.rig.finding(alpha, "stalled").evidence, "written 480 documents");
    }

    void aHungWorkerIsAStallThoughTheOthersWrite_data() {
        QTest::addColumn<bool>("newDocuments");
        QTest::newRow("new documents") << true;
        QTest::newRow("the same document again") << false;
    }
    void aHungWorkerIsAStallThoughTheOthersWrite() {
        QFETCH(const bool, newDocuments);
        Scene scene;
        scene.count(0, 0, 0);
        scene.play(20s);
        scene.waiting = 2;
        int written = 0;
        scene.play(3min, [&] {
            if (newDocuments)
                scene.writeToSource();
            ++written;
            scene.count(written, written, written);
        });
        QCOMPARE(scene.rig.rules(alpha), "stalled");
        HW_CONTAINS(scene.rig.finding(alpha, "stalled").evidence, "one of its workers may hang");
    }

    void aTransientJobIsStalledOnlyIfItStandsWhileItsSourceIsQuiet() {
        Scene scene;
        scene.couch.entries["alpha"] = {{"doc_id", QJsonValue()}, {"database", QJsonValue()}};
        const QString key = "616c706861+continuous";
        scene.play(4min, [&] { scene.writeToSource(); });
        QCOMPARE(scene.rig.rules(key), "unknown");
        scene.play(30s);
        QCOMPARE(scene.rig.rules(key), "stalled");
        const Diagnosis stalled = scene.rig.finding(key, "stalled");
        HW_CONTAINS(stalled.nextStep, "repeat the POST");
        QCOMPARE(stalled.commands.size(), 1);
    }

    void aJobWithoutATurnIsStarvedOnlyIfChangesWait() {
        Scene scene;
        scene.couch.entries["alpha"] = {{"state", "pending"}, {"pid", QJsonValue()}, {"info", QJsonValue()}};
        scene.play(4min);
        QCOMPARE(scene.rig.pipeline(alpha).health, Health::Ok);
        scene.waiting = 7;
        scene.play(110s);
        QVERIFY(!scene.everFound);
        scene.play(50s);
        QCOMPARE(scene.rig.rules(alpha), "starved");
        HW_CONTAINS(scene.rig.finding(alpha, "starved").evidence, "7 changes. No job is running");
    }

    void aDocumentWithNoSchedulerRowIsUnknownAndKeepsItsFinding() {
        Scene scene;
        scene.play(10s);
        scene.couch.unscheduled << "alpha";
        scene.play(70s);
        QCOMPARE(scene.rig.pipeline(alpha).health, Health::Unknown);
        QVERIFY(!scene.everFound);

        scene.couch.unscheduled.clear();
        scene.couch.crashing << "alpha";
        scene.play(10s);
        scene.couch.unscheduled << "alpha";
        scene.play(2min);
        QCOMPARE(scene.rig.rules(alpha), "crashing");
    }

    void aJobThatMovesBetweenNodesPagesOnlyIfThatLasts() {
        Scene scene;
        scene.play(10s);
        scene.crash("Duplicate replication running on another node", 1);
        scene.play(20s);
        // While a node starts, the job's history may be missing.
        scene.couch.entries["alpha"]["history"] = QJsonArray();
        scene.play(20s);
        HW_CONTAINS(scene.rig.pipeline(alpha).note, "about to retry");
        QCOMPARE(scene.rig.pipeline(alpha).health, Health::Unknown);
        QVERIFY(!scene.everFound);
        scene.crash("Duplicate replication running on another node", 3);
        scene.play(10s);
        HW_CONTAINS(scene.rig.finding(alpha, "crashing").summary, "another node");
    }

    void oneClosedConnectionPagesNobody() {
        Scene scene;
        scene.play(10s);
        scene.crash("{http_request_failed,PUT,db/_local/1,{error,sel_conn_closed}}", 1);
        scene.play(30s);
        QVERIFY(!scene.everFound);
    }

    void aSecondTimeoutIsWaitedOutOnlyOnACluster() {
        for (const int copies : {1, 3}) {
            Scene scene;
            scene.changes["-copy"] = {{"cluster", QJsonObject{{"n", copies}}}};
            scene.play(10s);
            scene.crash("{error,req_timedout}", 2);
            scene.play(1min);
            QCOMPARE(scene.everFound, copies == 1);
            QCOMPARE(scene.rig.pipeline(alpha).health, copies == 1 ? Health::Critical : Health::Unknown);
            scene.crash("{error,req_timedout}", 3);
            scene.play(10s);
            HW_CONTAINS(scene.rig.finding(alpha, "crashing").summary, "did not answer in time");
        }
    }

    void aDeadTargetIsNamedWithTheNextRetryAndTheBacklog() {
        Scene scene;
        scene.play(10s);
        scene.targetDown = true;
        scene.play(1min);
        HW_CONTAINS(scene.rig.finding({}, "partly_readable").summary,
                    "cannot be reached, and is a replication's target");
        QCOMPARE(scene.rig.rules(alpha), "");

        scene.waiting = 25;
        scene.crash("replication_auth_error", 3);
        scene.play(10s);
        const Diagnosis crashing = scene.rig.finding(alpha, "crashing");
        HW_CONTAINS(crashing.summary, "the target cannot be reached");
        HW_CONTAINS(crashing.evidence, "The next retry is due in about ");
        QCOMPARE(crashing.cause, "unreachable");
        QCOMPARE(scene.rig.pipeline(alpha).values["pending"], 25);
        QCOMPARE(scene.rig.pipeline(alpha).values["checkpointed_seq"], 10);
    }

    void aTargetThatIsStillDownIsNotResolvedWhenItsJobCrashes() {
        Scene scene;
        scene.play(10s);
        scene.targetDown = true;
        scene.play(1min);
        scene.crash("replication_auth_error", 3);
        scene.play(5min);
        QCOMPARE(scene.rig.rules({}), "partly_readable");
        scene.targetDown = false;
        scene.play(2min);
        QCOMPARE(scene.rig.rules({}), "");
        QCOMPARE(scene.rig.rules(alpha), "crashing");
    }

    void aCrashInAnOutageKeepsItsCauseUntilTheNextCrash() {
        Scene scene;
        scene.play(10s);
        scene.targetDown = true;
        scene.crash("{error,req_timedout}", 3);
        scene.play(1min);
        scene.targetDown = false;
        scene.play(1min);
        QCOMPARE(scene.rig.finding(alpha, "crashing").cause, "unreachable");
        HW_CONTAINS(scene.rig.finding(alpha, "crashing").nextStep, "The target answers Highwater again");
        scene.crash("{error,req_timedout}", 4);
        scene.play(10s);
        QCOMPARE(scene.rig.finding(alpha, "crashing").cause, "timeout");
    }

    void aJobThatCrashesAtOnceIsTheOnlyFindingForItsTarget() {
        Scene scene;
        scene.play(10s);
        scene.targetDown = true;
        scene.play(10s);
        scene.crash("replication_auth_error", 3);
        scene.play(5min);
        QCOMPARE(scene.rig.rules({}), "");
        QCOMPARE(scene.rig.rules(alpha), "crashing");
    }

    void aRetryEndsACrashOnlyIfNothingWaitsOrTheJobMoves() {
        for (const int waiting : {0, 5}) {
            Scene scene;
            scene.play(10s);
            scene.waiting = waiting;
            scene.crash("unauthorized", 1);
            scene.play(20s);
            scene.couch.entries.remove("alpha");
            scene.play(100s);
            QCOMPARE(scene.rig.rules(alpha), waiting ? "crashing" : "");
            scene.play(100s, [&] { ++scene.couch.jobs["alpha"]; });
            QVERIFY(!scene.rig.rules(alpha).contains("crashing"));
        }
    }

    void aBusyJobRecoversFromACrashThoughItsServersClockIsAhead() {
        Scene scene;
        scene.play(10s);
        scene.waiting = 5;
        scene.crash("unauthorized", 1, 1h);
        scene.play(20s);
        scene.couch.entries.remove("alpha");
        scene.play(2min, [&] { ++scene.couch.jobs["alpha"]; });
        QCOMPARE(scene.rig.rules(alpha), "");
        QCOMPARE(scene.rig.pipeline(alpha).state, "keeping_up");
    }

    void aStallIsNotResolvedByACrashAndBothGiveOneInstruction() {
        Scene scene;
        scene.waiting = 5;
        scene.play(3min);
        scene.crash("unauthorized", 1);
        scene.play(1min);
        QCOMPARE(scene.rig.rules(alpha), "crashing stalled");
        QCOMPARE(scene.rig.finding(alpha, "stalled").nextStep, scene.rig.finding(alpha, "crashing").nextStep);
        QCOMPARE(scene.rig.finding(alpha, "stalled").commands, scene.rig.finding(alpha, "crashing").commands);
    }

    void aCrashOverALossAdvisesTheRepairThatTheLossNeeds() {
        Scene scene;
        scene.loseADocument();
        scene.crash("unauthorized", 1);
        scene.play(10s);
        QCOMPARE(scene.rig.rules(alpha), "crashing missing_data");
        HW_CONTAINS(scene.rig.finding(alpha, "crashing").nextStep, "job's document. Then reset the job");
        QCOMPARE(scene.rig.finding(alpha, "missing_data").nextStep, scene.rig.finding(alpha, "crashing").nextStep);
    }

    void shardCopiesThatCountDifferentlyAreNoLoss() {
        Scene scene;
        scene.couch.jobs["alpha"] = 6455;
        int poll = 0;
        const auto readAnotherCopy = [&] {
            scene.changes["616c706861"] = scene.changes["-copy"] = {
                {"update_seq", QList{6455, 1159, 2685}[poll++ % 3]}, {"cluster", QJsonObject{{"n", 3}}}};
        };
        scene.play(5min, readAnotherCopy);
        QVERIFY(!scene.everFound);
        QCOMPARE(scene.rig.pipeline(alpha).state, "caught_up");
        QVERIFY(scene.couch.count("/db616c706861-copy/_revs_diff") <= 3);

        scene.changes["-copy"]["update_seq"] = 6455;
        scene.play(10s);
        scene.changes["-copy"]["update_seq"] = 100;
        scene.targetLacksOne = true;
        scene.play(1min);
        QCOMPARE(scene.rig.rules(alpha), "missing_data");
    }

    void anUpgradeThatStartsToDateDatabasesIsNoRecreation() {
        Scene scene;
        scene.targetLacksOne = true;
        scene.changes["-copy"] = object("{'instance_start_time': '0'}");
        scene.play(10s);
        scene.changes["-copy"] = object("{'instance_start_time': '1790000000'}");
        scene.play(1min);
        QVERIFY(!scene.everFound);
    }

    void aLossIsWithdrawnWithItsJobAndReturnsWithIt() {
        Scene scene;
        scene.loseADocument();
        QVERIFY(scene.rig.finding(alpha, "missing_data").dismissible);
        scene.couch.jobs.clear();
        scene.play(1min);
        QCOMPARE(scene.rig.rules(alpha), "gone");
        const auto& findings = scene.rig.board().findings().rows();
        const auto loss =
            std::ranges::find_if(findings, [](const auto& each) { return each.rule.endsWith("_data"); });
        QVERIFY(loss != findings.end());
        QCOMPARE(loss->outcome(), Finding::Outcome::Withdrawn);

        scene.couch.jobs["alpha"] = 10;
        scene.play(1min);
        QCOMPARE(scene.rig.rules(alpha), "missing_data");
    }

    void aSecondLossHasAnotherCause() {
        Scene scene;
        scene.loseADocument();
        const QString first = scene.rig.finding(alpha, "missing_data").cause;
        scene.changes["-copy"] = object("{'instance_start_time': '300'}");
        scene.play(20s);
        QCOMPARE(first, "target_recreated");
        QCOMPARE(scene.rig.finding(alpha, "missing_data").cause, "target_recreated_2");
    }

    void aJobThatHadEndedLeavesQuietly() {
        for (const char* state : {"completed", "failed"}) {
            Scene scene;
            scene.couch.entries["alpha"] = {{"state", state}, {"id", QJsonValue()}, {"pid", QJsonValue()}};
            scene.play(10s);
            QCOMPARE(scene.rig.pipeline(alpha).state, state);
            scene.couch.jobs.clear();
            scene.play(1min);
            QCOMPARE(scene.rig.pipeline(alpha).state, "absent");
            QCOMPARE(scene.rig.board().health(), Health::Ok);
        }
    }

    void copiesThatBranchAreNotWrittenAsAChain() {
        Scene scene;
        const QString middle = scene.couch.url() + "/db616c706861-copy/";
        for (const char* name : {"beta", "gamma"}) {
            scene.couch.jobs[name] = 10;
            scene.couch.entries[name] = {{"source", middle}};
            scene.play(20s);
            QCOMPARE(scene.rig.board().flows().rows().value(0).flow.path,
                     QString(name) == "beta" ? "CouchDB → CouchDB → CouchDB" : "CouchDB → 3 copies");
        }
    }

    void aDeletedJobIsGoneUnlessAnotherRunsOnFromItsCheckpoint() {
        struct Case {
            const char* id;
            const char* document;
            bool lostOne;
            const char* state;
        };
        for (const Case& each :
             {Case{"616c706861+continuous", "{}", false, "absent"},
              Case{"616c706861+continuous", "{}", true, "gone"},
              Case{"616c706861+continuous", "{'since_seq': 'now'}", false, "gone"},
              Case{"616c706861", "{}", false, "gone"}, Case{"another+continuous", "{}", false, "gone"}}) {
            Scene scene;
            scene.play(20s);
            if (each.lostOne)
                scene.loseADocument();
            scene.couch.jobs.clear();
            scene.play(20s);
            QCOMPARE(scene.rig.pipeline(alpha).state, "gone");
            scene.couch.jobs["next"] = 10;
            scene.couch.entries["next"] = {{"id", each.id}};
            scene.couch.documents["next"] = object(each.document);
            scene.play(2min);
            QCOMPARE(scene.rig.pipeline(alpha).state, each.state);
            QCOMPARE(scene.rig.rules(alpha).isEmpty(), QString(each.state) == "absent");
        }
    }

    void aTransientJobIsGoneUnlessItWasCancelledOrWasAOneOff() {
        struct Case {
            const char* id;
            int added;
            int removed;
            const char* state;
        };
        for (const Case& each :
             {Case{"x+continuous", 5, 3, "absent"}, Case{"x+continuous", 5, 2, "gone"},
              Case{"x+continuous", 0, 0, "gone"}, Case{"x", 5, 2, "absent"}, Case{"x", 0, 0, "gone"}}) {
            Scene scene;
            const auto count = [&](int added, int removed) {
                scene.changes["couch_replicator/jobs"] = {{"adds", QJsonObject{{"value", added}}},
                                                          {"removes", QJsonObject{{"value", removed}}}};
            };
            scene.couch.entries["alpha"] = {
                {"doc_id", QJsonValue()}, {"database", QJsonValue()}, {"id", each.id}, {"node", "couch@one"}};
            count(5, 2);
            scene.play(10s);
            scene.couch.jobs.clear();
            count(each.added, each.removed);
            scene.play(10s);
            QCOMPARE(scene.rig.pipeline(each.id).state, each.state);
        }
    }

    void aCancellationIsLearnedLateFromANodeThatWasSlowToAnswer() {
        Scene scene;
        scene.couch.entries["alpha"] = {
            {"doc_id", QJsonValue()}, {"database", QJsonValue()}, {"node", "couch@one"}};
        QJsonObject& counts = scene.changes["couch_replicator/jobs"];
        counts = object("{'adds': {'value': 1}, 'removes': {'value': 0}}");
        scene.play(10s);
        counts = {};
        scene.play(10s);
        scene.couch.jobs.clear();
        scene.play(10s);
        QCOMPARE(scene.rig.pipeline("616c706861+continuous").state, "gone");
        counts = object("{'adds': {'value': 1}, 'removes': {'value': 1}}");
        scene.play(1min);
        QCOMPARE(scene.rig.pipeline("616c706861+continuous").state, "absent");
        QVERIFY(!scene.everFound);
    }

    void anEndOutsideTheWorkspaceIsABlindSpotAndPagesNobody() {
        for (const char* end : {"source", "target"}) {
            Scene scene;
            scene.couch.entries["alpha"] = {{end, "http://elsewhere.invalid:5984/db/"}};
            scene.play(4min);
            QVERIFY(!scene.everFound);
            QCOMPARE(scene.rig.pipeline(alpha).health, Health::Ok);
            HW_CONTAINS(scene.rig.pipeline(alpha).blindSpots.join(' '),
                        QString("Its %1, elsewhere.invalid:5984/db, is not in the workspace").arg(end));
        }
    }

    void aVersion2ServerHasTheCountersOnlyInItsTasks() {
        Scene scene;
        scene.couch.entries["alpha"] = {{"info", QJsonValue()}};
        scene.couch.tasks["alpha"] = object("{'through_seq': '10-a', 'doc_write_failures': 0}");
        scene.play(10s);
        QCOMPARE(scene.rig.pipeline(alpha).state, "caught_up");
        scene.couch.tasks["alpha"]["doc_write_failures"] = 37;
        scene.play(10s);
        HW_CONTAINS(scene.rig.finding(alpha, "write_failures").summary, "37 documents");
        QVERIFY(!scene.rig.finding(alpha, "write_failures").dismissible);
    }

    void aVersion2ServerMayWantBasicCredentialsToLogIn() {
        for (const QString password : {"right", "wrong"}) {
            Scene scene("admin:" + password + '@');
            scene.couch.password = "right";
            scene.couch.answer = [&](const FakeServer::Request& request) {
                if (request.path() == "/_session" && !request.headers.contains("authorization"))
                    return FakeServer::json(
                        object("{'error': 'unauthorized', 'reason': 'Authentication required.'}"), 401);
                return scene.couch.healthy(request);
            };
            scene.play(20s);
            QCOMPARE(scene.rig.board().health(), password == "right" ? Health::Ok : Health::Unknown);
            QCOMPARE(scene.couch.count("/_session"), 2);
        }
    }

    void cloudantsExpiredCookieGetsANewLogin() {
        Scene scene("admin:right@");
        scene.couch.password = "right";
        scene.couch.answer = [&](const FakeServer::Request& request) {
            const FakeServer::Reply reply = scene.couch.healthy(request);
            return reply.status == 401 ? FakeServer::json(object("{'error': 'credentials_expired'}"), 403) : reply;
        };
        scene.play(10s);
        ++scene.couch.session;
        scene.play(10s);
        QCOMPARE(scene.rig.board().health(), Health::Ok);
        QCOMPARE(scene.couch.count("/_session"), 2);
    }
};

HW_SUITE(CouchVerdictsTest)

} // namespace hw::test

#include "couch_verdicts_test.moc"
