#include "models/engine/ledger.h"
#include "tests/support/suite.h"

namespace hw::test {

class LedgerTest : public Suite {
    Q_OBJECT

    using enum Condition::Timing;

    /// A source with one pipeline, polled every 10 s.
    struct Script {
        Ledger ledger;
        Rules rules;
        Condition::Timing timing = Held;
        Diagnosis diagnosis;
        PipelineSummary pipeline{.id = "p", .name = "orders", .state = "fine", .evidence = "It moves"};
        Instant now = fromUnixMs(1'790'000'000'000);
        Verdict last;

        /// T and F: the rule is true or false. U: the source is unreadable. G: the list lacks the pipeline. E: it
        /// left on purpose. ?, W and C: it is unknown, a warning or critical, with the rule false.
        void poll(QChar what) {
            now += 10s;
            Update update = what == 'U' ? Update::unreadable(now, "down") : Update{now};
            if (what == 'E')
                update.ended << "p";
            if (QString("TF?WC").contains(what)) {
                const QHash<QChar, Health> healths{
                    {'?', Health::Unknown}, {'W', Health::Warning}, {'C', Health::Critical}};
                update.pipelines.emplaceBack(pipeline).health = healths.value(what, Health::Ok);
                update.judge({.id = "rule", .timing = timing}, "p",
                             what == 'T' ? std::optional(diagnosis) : std::nullopt);
            }
            last = ledger.judge("s", update, rules);
        }

        /// A letter for each poll: o while the rule's finding is open, r, w or d when it is resolved, withdrawn or
        /// dismissed, and - otherwise.
        QString play(const QString& polls, const QString& rule = "rule") {
            QString shown;
            for (const QChar what : polls) {
                poll(what);
                const auto found = std::ranges::find(last.findings, rule, &Finding::rule);
                if (found == last.findings.end())
                    shown += '-';
                else
                    shown += found->ended ? outcomeName(*found->outcome()).front() : QChar('o');
            }
            return shown;
        }

        Finding finding() const {
            if (last.findings.size() != 1)
                qFatal("there are %d findings", static_cast<int>(last.findings.size()));
            return last.findings.first();
        }
        void restart(Duration after) {
            now += after;
            ledger = {};
            ledger.resume(last, now);
        }
    };

private slots:
    void aFindingSaysThatItIsClearingAndEndsWithTheCauseThatLasted() {
        Script script;
        script.diagnosis = {.summary = "It has no members", .cause = "members"};
        script.play("TTTTTT");
        QVERIFY(!script.finding().evidence().contains("seems to be over"));
        script.diagnosis = {.summary = "It commits nothing", .cause = "commits"};
        script.play("T");
        QCOMPARE(script.finding().diagnosis.summary, "It commits nothing");
        QCOMPARE(script.play("F"), "o");
        HW_CONTAINS(script.finding().evidence(), "seems to be over");
        HW_CONTAINS(script.finding().nextStep(), "Wait");
        QCOMPARE(script.play("FFF"), "oor");
        QCOMPARE(script.finding().diagnosis.summary, "It has no members");
        QVERIFY(!script.finding().evidence().contains("seems to be over"));
    }

    void aFindingThatHasComeBackKeepsItsAdviceAndItsPlace() {
        Script script;
        script.diagnosis = {.summary = "It crashes", .nextStep = "Check the target."};
        script.play("TTTTTTF");
        QCOMPARE(script.finding().nextStep(), "Wait, and see whether it comes back. If it does: Check the target.");
        QCOMPARE(script.play("TF"), "oo");
        QVERIFY(!script.finding().clearing);
        QCOMPARE(script.finding().nextStep(), "Check the target.");
    }

    void aConditionMustHoldToOpenAndStayClearToEnd() {
        QCOMPARE(Script().play("TTFTTFTTFT"), "----------");
        QCOMPARE(Script().play("TTTTFFTFFFFF"), "---ooooooor-");
        QCOMPARE(Script{.timing = AtOnce}.play("TFFFF"), "oooor");
        QCOMPARE(Script{.timing = UntilDisproved}.play("TUUF"), "ooor");
    }

    void timeOutOfSightPausesBothCounts() {
        QCOMPARE(Script().play("TTUTT"), "----o");
        QCOMPARE(Script().play("TUTUTUT"), "------o");
        QCOMPARE(Script().play("TUUUUUUUUT"), "----------");
        QCOMPARE(Script{.timing = AtOnce}.play("TUUUUUFFUUUUFF"), "ooooooooooooor");
    }

    void aSourceThatMostlyFailsIsAFindingAndOneThatSeldomFailsIsNot() {
        const QString rule = "source.unreachable";
        QVERIFY(Script().play(QString("UUF").repeated(5), rule).endsWith("ooo"));
        QCOMPARE(Script().play(QString("FFFFU").repeated(5), rule), QString(25, '-'));
        QVERIFY(Script().play("UUUU" + QString("FFU").repeated(5), rule).contains('r'));

        Script slow;
        slow.play("U", rule);
        slow.now += 5min;
        QCOMPARE(slow.play("FUU", rule), "---");
    }

    void aOneOffCheckDoesNotWait() {
        QCOMPARE(Script{.rules = {.oneOff = true}}.play("TF"), "or");
        QCOMPARE(Script{.rules = {.oneOff = true}}.play("?", "pipeline.unknown"), "o");
    }

    void anUnreadableSourcesPipelinesAreUnknownWithNoValuesAndNoFindingsOfTheirOwn() {
        Script script;
        script.pipeline.values = {{"lag", 3}};
        script.play("FUUUUUUUU");
        const PipelineSummary lost = script.last.update.pipelines.value(0);
        QCOMPARE(lost.state, "unknown");
        QCOMPARE(lost.health, Health::Unknown);
        QCOMPARE(lost.note, "down");
        QVERIFY(lost.values["lag"].isNull());
        QCOMPARE(script.finding().rule, "source.unreachable");
    }

    void aStateThatIsNotOkBecomesAFindingOnceItHasLasted() {
        QCOMPARE(Script().play("????FFFF", "pipeline.unknown"), "---oooor");
        QCOMPARE(Script().play("WWWWFFFF", "pipeline.degraded"), "---oooor");
        QCOMPARE(Script().play("F??FFFF??FF", "pipeline.unknown"), "-----------");

        Script critical;
        critical.play("CCCC");
        QCOMPARE(critical.finding().diagnosis.severity, Health::Critical);
        Script wavering;
        wavering.play("?W?W?W?W?W?W");
        QVERIFY(!wavering.last.findings.isEmpty());
    }

    void okNeedsEvidenceOrABlindSpot() {
        Script script;
        script.pipeline.evidence.clear();
        QCOMPARE(script.play("FFFF", "pipeline.unknown"), "---o");
        QCOMPARE(script.last.update.pipelines.value(0).health, Health::Unknown);
        script.pipeline.blindSpots << "Delivery is not checked. Give it an address.";
        QCOMPARE(script.play("FFFF", "pipeline.unknown"), "ooor");
        QCOMPARE(script.last.update.pipelines.value(0).health, Health::Ok);
    }

    void aStateWithPatienceWaitsThatLong() {
        Script script;
        script.pipeline.patience = 1min;
        QCOMPARE(script.play("WWWWWWW", "pipeline.degraded"), "------o");
    }

    void aRuleThatExplainsTheStateIsTheOnlyFinding() {
        Ledger ledger;
        QStringList rules;
        for (int poll = 0; poll < 20; ++poll) {
            Update update{.time = fromUnixMs(1) + 10s * poll, .pipelines = {{"p", "p", "stuck", Health::Critical}}};
            if (poll > 0)
                update.judge({.id = "rule", .timing = Held}, "p", Diagnosis{Health::Critical});
            for (const Finding& finding : ledger.judge("s", update, {}).findings)
                rules << finding.rule;
        }
        rules.removeDuplicates();
        QCOMPARE(rules, QStringList{"rule"});
    }

    void aPipelineThatVanishesIsGoneUntilItIsBack() {
        Script script;
        QCOMPARE(script.play("FGGGGUG", "pipeline.gone"), "----ooo");
        QCOMPARE(script.last.update.pipelines.value(0).state, "gone");
        QCOMPARE(script.last.update.pipelines.value(0).health, Health::Warning);
        script.restart(1h);
        QCOMPARE(script.play("GFFFF", "pipeline.gone"), "oooor");
        QCOMPARE(Script().play("FGGFFFF", "pipeline.gone"), "-------");
    }

    void whatIsGoneIsLetGoAfterADayOrWhenDismissed() {
        Script waited;
        waited.play("FGGGG");
        waited.now += 24h;
        QCOMPARE(waited.play("GG", "pipeline.gone"), "w-");
        QVERIFY(waited.last.update.pipelines.isEmpty());

        Script dismissed;
        dismissed.play("FGGGG");
        const Verdict verdict = dismissed.ledger.dismiss(dismissed.finding().key(), dismissed.now).value();
        QCOMPARE(verdict.findings.value(0).outcome(), Finding::Outcome::Dismissed);
        QVERIFY(verdict.update.pipelines.isEmpty());
        QCOMPARE(dismissed.play("GGGGG", "pipeline.gone"), "-----");
    }

    void aPipelineThatLeavesOnPurposeIsNotGone() {
        QCOMPARE(Script().play("FEGGGG", "pipeline.gone"), "------");
        Script finished;
        finished.pipeline.finished = true;
        QCOMPARE(finished.play("FGGGGG", "pipeline.gone"), "------");

        Script edited;
        edited.play("F");
        edited.ledger.list("s", {.addresses = {{"brokers", {"another list"}}}});
        QCOMPARE(edited.play("UGGGGG", "pipeline.gone"), "------");

        Script longUnwatched;
        longUnwatched.play("F");
        longUnwatched.restart(72h);
        QCOMPARE(longUnwatched.play("GGGGG", "pipeline.gone"), "-----");
    }

    void aPipelineThatVanishedWhileHighwaterRestartedIsGone() {
        Script script;
        script.play("F");
        script.restart(1min);
        QCOMPARE(script.play("GGGG", "pipeline.gone"), "---o");
    }

    void theFindingsOfAPipelineThatLeavesAreWithdrawnAndNeverResolved() {
        QCOMPARE(Script{.timing = AtOnce}.play("TE"), "ow");
        QCOMPARE(Script{.timing = UntilDisproved}.play("TGGGG"), "oooow");
        QCOMPARE(Script{.timing = UntilDisproved}.play("TGGT"), "oooo");

        Script script{.timing = UntilDisproved};
        script.play("T");
        Update removed{.time = script.now + 10s, .ended = {"p"}};
        removed.judge({.id = "rule", .timing = UntilDisproved}, "p", std::nullopt);
        QCOMPARE(script.ledger.judge("s", removed, {}).findings.value(0).outcome(), Finding::Outcome::Withdrawn);
    }

    void aDismissedFindingComesBackOnlyWithAnotherCauseOrAfterClearing() {
        Script script{.timing = AtOnce, .diagnosis = {.cause = "first", .dismissible = true}};
        script.play("T");
        script.last = script.ledger.dismiss(script.finding().key(), script.now).value();
        QCOMPARE(script.last.update.pipelines.value(0).health, Health::Ok);
        QCOMPARE(script.play("TUT"), "---");
        script.restart(1h);
        QCOMPARE(script.play("TT"), "--");
        script.diagnosis.cause = "second";
        QCOMPARE(script.play("T"), "o");
        QVERIFY(script.ledger.dismiss(script.finding().key(), script.now));
        QCOMPARE(script.play("TFT"), "--o");
    }

    void troubleThatGoesOnCannotBeDismissed() {
        Script script{.timing = AtOnce};
        script.play("T");
        QVERIFY(!script.ledger.dismiss(script.finding().key(), script.now));
    }

    void aCauseSettlesOnceItHasLasted() {
        Script script{.timing = AtOnce, .diagnosis = {.cause = "kafka"}};
        script.play("T");
        script.diagnosis.cause = "slot";
        script.play("TTT");
        QCOMPARE(script.finding().settledCause, "kafka");
        script.play("T");
        QCOMPARE(script.finding().settledCause, "slot");
    }

    void aStopThatTurnsIntoAnotherIsWithdrawnAndOneThatEndsIsResolved_data() {
        QTest::addColumn<QString>("polls");
        QTest::addColumn<QString>("outcome");
        // a and b: that rule alone is true. 2: both are. -: neither is.
        QTest::newRow("one turns into the other") << "aabbbbbbbbbb" << "withdrawn";
        QTest::newRow("the other is soon over too") << "aab---------" << "resolved";
        QTest::newRow("it ran in between") << "aa-bbbbbbbbb" << "resolved";
        QTest::newRow("the other was there before") << "a2bbbbbbbbbb" << "resolved";
    }
    void aStopThatTurnsIntoAnotherIsWithdrawnAndOneThatEndsIsResolved() {
        QFETCH(const QString, polls);
        QFETCH(const QString, outcome);
        Script script;
        QStringList outcomes;
        bool seemedOver = false;
        for (const QChar what : polls) {
            Update update{.time = script.now += 10s, .pipelines = {script.pipeline}};
            for (const char* rule : {"a", "b"}) {
                const bool holds = what == '2' || what == *rule;
                update.judge({.id = rule, .timing = AtOnce, .role = Role::Stop}, "p",
                             holds ? std::optional(Diagnosis{}) : std::nullopt);
            }
            for (const Finding& finding : script.ledger.judge("s", update, {}).findings) {
                seemedOver = seemedOver || finding.clearing;
                if (finding.rule == "a" && finding.ended)
                    outcomes << outcomeName(*finding.outcome());
            }
        }
        QCOMPARE(outcomes, QStringList{outcome});
        QCOMPARE(seemedOver, outcome == "resolved");
    }

    void aPartThatCannotBeReadIsNamedAndSpeaksForWhatItHides() {
        Update update{.time = fromUnixMs(1),
                      .pipelines = {{.id = "hidden"}, {.id = "other", .name = "other", .note = "it is odd"}}};
        update.addUnread({.id = "connect",
                          .summary = "Kafka Connect at connect-0:8083 is not answering",
                          .cause = "connection refused",
                          .hides = "Connectors' states are not known.",
                          .nextStep = "Start the worker.",
                          .pipelines = {"hidden"}});
        const QList<Finding> findings = Ledger().judge("s", update, {.oneOff = true}).findings;
        QCOMPARE(findings.size(), 2);
        QCOMPARE(findings[0].diagnosis.summary, "Kafka Connect at connect-0:8083 is not answering");
        QCOMPARE(findings[0].diagnosis.evidence, "Connection refused. Connectors' states are not known.");
        QCOMPARE(findings[0].diagnosis.nextStep, "Start the worker.");
        QCOMPARE(findings[0].settledCause, "connect");
        QCOMPARE(findings[1].pipeline, "other");
        QCOMPARE(findings[1].rule, "pipeline.unknown");
    }
};

HW_SUITE(LedgerTest)

} // namespace hw::test

#include "ledger_test.moc"
