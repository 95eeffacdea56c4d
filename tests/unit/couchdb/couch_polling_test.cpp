#include "models/systems/couchdb/reach.h"
#include "models/systems/couchdb/replication_table.h"
#include "tests/support/fake_couch.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

namespace hw::test {

class CouchPollingTest : public Suite {
    Q_OBJECT

    static QJsonArray sourceAt(const FakeServer& server, const QString& login = {}) {
        return {
            QJsonObject{{"name", "couch"}, {"type", "couchdb"}, {"url", server.url().replace("//", "//" + login)}}};
    }

private slots:
    void usesOneSessionAndStopsAtARefusedPassword() {
        Rig rig;
        FakeCouch couch;
        couch.password = "right";
        rig.watch(sourceAt(couch, "admin:right@"));
        rig.round();
        ++couch.session;
        rig.round();
        QCOMPARE(rig.board().health(), Health::Ok);
        QCOMPARE(couch.count("/_session"), 2);

        couch.password = "changed";
        ++couch.session;
        for (int poll = 0; poll < 5; ++poll)
            rig.round();
        QCOMPARE(couch.count("/_session"), 3);
        HW_CONTAINS(rig.source().problem, "refused the password of admin");
        couch.password = "right";
        rig.request("couch", {Request::Kind::Refresh});
        QTRY_COMPARE(rig.board().health(), Health::Ok);
        for (const auto& request : couch.requests)
            QVERIFY(!request.headers.contains("authorization") &&
                    (request.method == "GET" || request.path() == "/_session"));
    }

    void sourcesThatShareAServerTryAWrongPasswordOnceBetweenThem() {
        Rig rig;
        FakeCouch couch;
        couch.password = "right";
        QJsonArray sources;
        for (const char* name : {"a", "b", "c", "d", "e", "f"})
            sources << QJsonObject{
                {"name", name}, {"type", "couchdb"}, {"url", couch.url().replace("//", "//admin:wrong@")}};
        rig.watch(sources);
        rig.round();
        rig.round();
        QCOMPARE(couch.count("/_session"), 1);
    }

    void contactsOnlyServersThatTheUserNamed() {
        HttpClient http;
        const Clock clock;
        const WatchContext context{{object("{'name': 'hq', 'url': 'https://hq.example', 'endpoints': [{'match': "
                                           "'http://inner:5984', 'url': 'https://gate.example/couch'}]}")},
                                   {{object("{'name': 'dr', 'url': 'http://dr.example:5984'}")},
                                    {object("{'name': 'laptop', 'url': 'http://127.0.0.1:5984'}")}},
                                   nullptr,
                                   &clock};
        const auto reach = couchdb::Reach::fromConfig(context, http, std::make_shared<couchdb::Server::Shared>());
        QCOMPARE(reach->database("http://dr.example:5984/team%2Fa%2Bb/").label, "dr/team/a+b");
        QCOMPARE(reach->database("http://127.0.0.1:5984/db/").url, "https://hq.example/db");
        QCOMPARE(reach->database("http://inner:5984/db/").url, "https://gate.example/couch/db");
        QVERIFY(!reach->database("http://stranger.example:5984/db/").server);
        QVERIFY(!reach->database("http://localhost:9999/db/").server);
    }

    void anEndThatCannotBeReadIsNeverTakenForNoCheckpoint() {
        Rig rig;
        FakeCouch couch;
        rig.watch(sourceAt(couch));
        const QList<std::pair<FakeServer::Reply, QString>> cases{
            {FakeServer::json(object("{'error': 'not_found', 'reason': 'missing'}"), 404), "no checkpoint"},
            {FakeServer::json(object("{'error': 'not_found', 'reason': 'Database does not exist.'}"), 404),
             "no database"},
            {{403}, "not authorised"},
            {{404, "<html>Not found</html>"}, "unreachable"}};
        for (const auto& [reply, display] : cases) {
            couch.answer = [&, fault = reply](const FakeServer::Request& request) {
                return request.path().contains("-copy/_local/") ? fault : couch.healthy(request);
            };
            rig.round();
            const auto pair = rig.board()
                                  .models<couchdb::ReplicationTable>("couchdb")
                                  .checkpoints("couch", "_replicator/alpha")
                                  .versions.last();
            QCOMPARE(pair.target.outcomeText(), display);
            QCOMPARE(pair.restart().has_value(), display == "no checkpoint");
            QVERIFY(rig.pipeline("_replicator/alpha").health != Health::Ok);
        }
    }

    void aSourceOneWriteAheadForAnInstantRaisesNothing() {
        Rig rig;
        FakeCouch couch;
        bool raced = false;
        couch.answer = [&](const FakeServer::Request& request) {
            const bool race = request.path().contains("-copy/_local/") && !std::exchange(raced, true);
            return race ? FakeServer::json(object("{'session_id': 's', 'source_last_seq': 3, 'history': []}"))
                        : couch.healthy(request);
        };
        rig.watch(sourceAt(couch));
        rig.round();
        QVERIFY(raced);
        QCOMPARE(rig.board().health(), Health::Ok);
    }

    void theBudgetAllowsOneSecondsWorthThenPaces() {
        couchdb::RequestBudget budget;
        Duration wait{};
        for (int request = 0; request < 20; ++request)
            QCOMPARE(budget.book("a", 20, fromUnixMs(5000)), 0ms);
        for (int request = 0; request < 100; ++request)
            wait = budget.book("a", 20, fromUnixMs(5000));
        QCOMPARE(wait, 5s);
        QCOMPARE(budget.book("b", 20, fromUnixMs(5000)), 0ms);
    }

    void withAThousandJobsTheSelectedOneAndSuspectsGoFirst() {
        Rig rig(true);
        FakeCouch couch;
        for (int job = 0; job < 998; ++job)
            couch.jobs[QString("job%1").arg(job)] = 5;
        couch.crashing << "job900";
        rig.watch(sourceAt(couch), object("{'poll_interval': '1s'}"));
        rig.request("couch", {Request::Kind::Focus, "_replicator/job997"});
        rig.round();
        rig.round();
        const auto& table = rig.board().models<couchdb::ReplicationTable>("couchdb");
        QCOMPARE(table.rowCount(), 1000);
        QVERIFY(table.find("couch", "_replicator/job997")->detail->probed &&
                table.find("couch", "_replicator/job900")->detail->probed);
        QCOMPARE(rig.pipeline("_replicator/job500").health, Health::Unknown);
        QVERIFY(couch.requests.size() < 120);
        HW_CONTAINS(rig.source().remark, "1,000 jobs, first sweep");
    }
};

HW_SUITE(CouchPollingTest)

} // namespace hw::test

#include "couch_polling_test.moc"
