#include "models/engine/engine.h"
#include "models/feed/outbox.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <QSignalSpy>

namespace hw::test {

/// A front that falls behind costs bounded memory, and ends up where one that kept up would.
class OutboxTest : public Suite {
    Q_OBJECT

    static Instant second(int count) { return fromUnixMs(1'790'000'000'000) + count * 1s; }
    static Verdict verdictOf(const QString& source, int time, const QList<Record>& records = {}) {
        return {.source = source, .update = {.time = second(time), .records = records}};
    }
    /// "a@3" for a Verdict, "tick@3" and "other".
    static QStringList drained(Outbox& outbox) {
        const auto at = [](Instant time) { return '@' + QString::number((time - second(0)) / 1s); };
        QStringList items;
        while (const std::optional<Outbox::Item> item = outbox.take()) {
            if (const auto* verdict = std::get_if<Verdict>(&*item))
                items << verdict->source + at(verdict->update.time);
            else if (const auto* time = std::get_if<Instant>(&*item))
                items << "tick" + at(*time);
            else
                items << "other";
        }
        return items;
    }

private slots:
    void itHoldsOneVerdictForEachSourceAndOneTick() {
        Outbox outbox;
        QVERIFY(outbox.putVerdict(verdictOf("a", 0)));
        for (int time = 1; time <= 1000; ++time) {
            QVERIFY(!outbox.putVerdict(verdictOf("a", time)));
            QVERIFY(!outbox.putVerdict(verdictOf("b", time)));
            QVERIFY(!outbox.putTick(second(time)));
        }
        QCOMPARE(drained(outbox), QStringList({"a@1000", "b@1000", "tick@1000"}));
        QVERIFY(outbox.putVerdict(verdictOf("a", 1001)));
    }

    void nothingIsJoinedAcrossOtherNewsOrARetirement() {
        Outbox outbox;
        Verdict retirement = verdictOf("a", 3);
        retirement.retired = true;
        outbox.putVerdict(verdictOf("a", 1));
        outbox.put([] {});
        outbox.putVerdict(verdictOf("a", 2));
        outbox.putVerdict(retirement);
        outbox.putVerdict(verdictOf("a", 4));
        QCOMPARE(drained(outbox), QStringList({"a@1", "other", "a@2", "a@3", "a@4"}));
    }

    void aJoinedVerdictHasTheLastOfEachRecord() {
        const auto job = [](const char* key, const char* bytes) { return Record::stored("job", key, bytes); };
        const Verdict both = joined(verdictOf("a", 1, {job("kept", "1"), job("changed", "1"), job("gone", "1")}),
                                    verdictOf("a", 2, {job("changed", "2"), job("gone", "")}));
        QStringList records;
        for (const Record& record : both.update.records)
            records << record.key() + '=' + record.bytes();
        QCOMPARE(records, QStringList({"kept=1", "changed=2", "gone="}));
    }

    void aFindingThatCameAndWentWhileTheFrontStalledIsStillShown() {
        FakeBrokers kafka;
        Rig rig;
        rig.watch({kafka.source()});
        rig.round();
        // The Board hears nothing until its thread's loop runs, so the engine is given its Updates directly.
        const QSignalSpy judged(&rig.feed(), &Feed::judged);
        Engine& engine = rig.service().engine();
        for (int poll = 1; poll <= 40; ++poll) {
            Update update{.time = rig.clock.now() + poll * 5s};
            update.pipelines << PipelineSummary{.id = "1", .health = Health::Ok, .evidence = "It answers."};
            update.conditions << Condition{.rule = "broker.dead_fetcher",
                                           .pipeline = "1",
                                           .truth = poll <= 20 ? Condition::Truth::True : Condition::Truth::False};
            rig.service().engineThread().post(
                [&engine, update] { emit engine.supervisor().updated("kafka", update, {}); });
        }
        rig.service().engineThread().caughtUp().waitForFinished();
        rig.catchUp();
        QCOMPARE(judged.size(), 1);
        QCOMPARE(rig.board().findings().rowCount(), 1);
        QCOMPARE(rig.board().findings().rows().first().outcome(), Finding::Outcome::Resolved);
    }
};

HW_SUITE(OutboxTest)

} // namespace hw::test

#include "models/engine/engine.h"
#include "outbox_test.moc"
