#include "tests/support/fake_couch.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

namespace hw::test {

/// What a one-off check makes of a job that has changes waiting.
class CouchCheckTest : public Suite {
    Q_OBJECT

private slots:
    void itPollsUntilItKnowsWhetherTheJobMoves_data() {
        // By poll: the job's sequence, and the changes after it. The last of each holds from then on.
        QTest::addColumn<QList<int>>("through");
        QTest::addColumn<QList<int>>("waiting");
        QTest::addColumn<QString>("state");
        QTest::addColumn<int>("polls");
        using Counts = QList<int>;
        QTest::newRow("idle") << Counts{10} << Counts{0} << "caught_up" << 2;
        QTest::newRow("busy") << Counts{10, 35} << Counts{1} << "keeping_up" << 2;
        QTest::newRow("a burst") << Counts{10, 13, 35} << Counts{0, 22, 0} << "keeping_up" << 3;
        QTest::newRow("stops after the first poll") << Counts{10, 13} << Counts{0, 22} << "unknown" << 7;
        QTest::newRow("one slow document") << Counts{10, 10, 10, 11} << Counts{1, 1, 1, 0} << "keeping_up" << 4;
        QTest::newRow("never moves") << Counts{10} << Counts{1} << "stalled" << 7;
    }
    void itPollsUntilItKnowsWhetherTheJobMoves() {
        QFETCH(const QList<int>, through);
        QFETCH(const QList<int>, waiting);
        QFETCH(const QString, state);
        QFETCH(const int, polls);
        int poll = 0;
        FakeCouch couch;
        couch.answer = [&](const FakeServer::Request& request) {
            if (request.query("limit") != "0")
                return couch.healthy(request);
            return FakeServer::json(
                QJsonObject{{"results", QJsonArray()}, {"pending", waiting.value(poll, waiting.last())}});
        };
        const QJsonObject source{{"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}};
        auto sources = Workspace::fromJson({{"sources", QJsonArray{source}}})->sources();
        sources.first().rules.oneOff = true;
        Rig rig;
        rig.service().watch(sources);
        for (; poll < 2 || (poll < 7 && rig.source().provisional); ++poll) {
            couch.jobs = {{"alpha", through.value(poll, through.last())}};
            rig.round(poll < 2 ? 5s : 2s);
        }
        QCOMPARE(rig.pipeline("_replicator/alpha").state, state);
        QCOMPARE(rig.rules("_replicator/alpha").contains("stalled"), state == "stalled");
        QCOMPARE(poll, polls);
    }
};

HW_SUITE(CouchCheckTest)

} // namespace hw::test

#include "couch_check_test.moc"
