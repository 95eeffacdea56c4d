#include "models/text/json.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/fake_couch.h"
#include "tests/support/suite.h"

#include <QImage>

namespace hw::test {

/// The program itself, as scripts use it.
class CommandsTest : public Suite {
    Q_OBJECT

    QString workspaceWith(const QJsonArray& sources) const {
        return write("workspace.json", compactJson(QJsonObject{{"poll_interval", "200ms"}, {"sources", sources}}));
    }
    static QJsonObject source(const char* type, const FakeServer& server) {
        return {{"name", type}, {"type", type}, {"url", server.url()}};
    }

private slots:
    void checkExitsAsAMonitoringPluginDoes() {
        const Clock clock;
        FakeCouch couch;
        FakeCluster cluster(clock);
        cluster.jobs = {{.id = "1053639803034894337", .highWater = clock.now()}};
        const QStringList check{"check", "--json", "--workspace",
                                workspaceWith({source("couchdb", couch), source("cockroachdb", cluster)})};
        const Run fine = highwater(check);
        QCOMPARE(fine.code, 0);
        QCOMPARE(fine.err, "");
        QCOMPARE(couch.count("/_scheduler/jobs"), 2);
        QCOMPARE(
            fine.json()["sources"].toArray()[0],
            object("{'name': 'couchdb', 'type': 'couchdb', 'health': 'ok', 'error': null, 'blind_spots': []}"));
        QCOMPARE(fine.json()["pipelines"].toArray()[0].toObject()["values"],
                 object("{'through_seq': 10, 'checkpointed_seq': 10, 'source_head_seq': 10, 'pending': 0}"));

        cluster.jobs[0].status = "paused";
        QCOMPARE(highwater(check).code, 1);
        couch.answer = [](const auto&) { return FakeServer::Reply{500}; };
        couch.requests.clear();
        QCOMPARE(highwater(check).code, 3);
        QCOMPARE(couch.requests.size(), 1);
        cluster.jobs = {{.id = "7", .highWater = clock.now() - 27min}};
        const Run stalled = highwater(check);
        QCOMPARE(stalled.code, 2);
        QCOMPARE(stalled.json()["findings"].toArray()[0].toObject()["rule"], "changefeed.stalled");
    }

    void checkWaitsToSeeWhetherAChangeIsOnlyInFlight() {
        FakeCouch couch;
        const QStringList check{"check", "--json", "--workspace", workspaceWith({source("couchdb", couch)})};
        // Each of the two jobs is idle until a change is written, just before the second poll.
        bool copiesIt = true;
        couch.answer = [&](const FakeServer::Request& request) {
            const qsizetype poll = couch.count("/_scheduler/jobs");
            if (request.query("limit") == "0" && (poll == 2 || (poll > 2 && !copiesIt))) {
                if (copiesIt)
                    couch.jobs = {{"alpha", 11}, {"beta", 21}};
                return FakeServer::json(object("{'results': [], 'pending': 1}"));
            }
            return couch.healthy(request);
        };
        const Run copied = highwater(check);
        QCOMPARE(copied.code, 0);
        QCOMPARE(couch.count("/_scheduler/jobs"), 3);

        copiesIt = false;
        couch.requests.clear();
        const Run standing = highwater(check);
        QCOMPARE(standing.code, 3);
        HW_CONTAINS(standing.out, "has not been seen to move");
    }

    void badUsageExits3WithItsCause() {
        // Each system has its own words for it.
        QFile missing(path("none"));
        QVERIFY(!missing.open(QIODevice::ReadOnly));
        const QString missingFile = missing.errorString();
        const QList<std::pair<QStringList, QString>> cases{
            {{"check"}, "no workspace is saved"},
            {{"chek"}, "Did you mean check?"},
            {{"check", "--jsn"}, "Did you mean --json?"},
            {{"check", "--demo", "--for", "5"}, "not a duration"},
            {{"check", "--workspace", path("none")}, missingFile},
            {{"diff", "--source", "x"}, "give the source, the target"},
            {{"timeline"}, "takes one file"},
            {{"--demo", "--page", "nope", "--screenshot", path("x.png")}, "no page"}};
        for (const auto& [arguments, cause] : cases) {
            const Run result = highwater(arguments);
            QCOMPARE(result.code, 3);
            HW_CONTAINS(result.err, cause);
        }
    }

    void withNoDisplayAndNoWorkspaceItChecksTheDemoAndSaysSo() {
#ifndef Q_OS_LINUX
        QSKIP("only on Linux can a process be kept from the display");
#endif
        const Run result = highwater({}, {{"QT_QPA_PLATFORM", {}}});
        QCOMPARE(result.code, 2);
        HW_CONTAINS(result.err, "no display");
        HW_CONTAINS(result.out, "CRITICAL (simulated");
        QVERIFY(!QFileInfo::exists(qEnvironmentVariable("XDG_CONFIG_HOME") + "/highwater"));
    }

    void aScreenshotHasTheSizeAskedFor() {
        FakeCouch couch;
        for (const QSize size : {QSize(801, 600), QSize(3840, 2160)}) {
            const Run result =
                highwater({"--workspace", workspaceWith({source("couchdb", couch)}), "--screenshot",
                           path("shot.png"), "--size", QString("%1x%2").arg(size.width()).arg(size.height())},
                          {{"QT_QPA_PLATFORM", {}}});
            QCOMPARE(result.err, "");
            QCOMPARE(QImage(path("shot.png")).size(), size);
        }
    }

    void diffOfFilesStatesItsDoubt() {
        const auto checkpoint = [&](const char* name, int last) {
            return write(name,
                         compactJson(object(
                             QString("{'session_id': 'A', 'source_last_seq': '%1-x', 'history': []}").arg(last))));
        };
        const Run skips = highwater(
            {"diff", "--source-file", checkpoint("s", 30), "--target-file", checkpoint("t", 10), "--json"});
        QJsonObject json = skips.json();
        QCOMPARE(skips.code, 2);
        HW_CONTAINS(json.take("doubt").toString(), "for an instant");
        QCOMPARE(json, object("{'verdict': 'skips_changes', 'resume_seq': '30-x', 'common_session': 'A', 'rescan': "
                              "0, 'skipped': 20}"));
        QCOMPARE(highwater({"diff", "--source-file", path("s"), "--target-file", path("s")}).code, 0);
        QCOMPARE(
            highwater({"diff", "--source-file", path("s"), "--target-file", path("s"), "--since-seq", "5"}).code,
            1);
        const Run refused = highwater(
            {"diff", "--source-file", path("s"), "--target-file", write("t", R"({"error": "unauthorized"})")});
        QCOMPARE(refused.code, 3);
        HW_CONTAINS(refused.err, "not authorised");
    }

    void timelineExits0WhenOnlySomeRecordsAreUnreadable() {
        const Run result =
            highwater({"timeline", "--json",
                       write("n", R"({"type": "SKIPPED", "aggregate_type": "Initial Snapshot", "timestamp": 1000})"
                                  "\n{oops\n")});
        QCOMPARE(result.code, 0);
        QCOMPARE(result.json()["operations"].toArray()[0].toObject()["started"], "1970-01-01T00:00:01Z");
        QCOMPARE(result.json()["unreadable"].toArray()[0].toObject()["line"], 2);
    }

    void aLineBreakInANameStartsNoLine() {
        const Run result =
            highwater({"timeline", write("n", R"({"type": "SKIPPED", "aggregate_type": "Initial Snapshot",)"
                                              R"( "additional_data": {"connector_name": "one\ntwo"}})")});
        HW_CONTAINS(result.out, "one two");
        QCOMPARE(result.out.count('\n'), 2);
    }
};

HW_SUITE(CommandsTest)

} // namespace hw::test

#include "commands_test.moc"
