#include "app/wiring/waiting.h"
#include "models/alerts/dispatcher.h"
#include "models/alerts/payloads.h"
#include "models/text/json.h"
#include "models/text/wording.h"
#include "tests/support/fake_server.h"
#include "tests/support/suite.h"

namespace hw::test {

/// What receivers get when there is much to say, and when they misbehave.
class ReceiversTest : public Suite {
    Q_OBJECT

    using Reply = FakeServer::Reply;

    struct Office {
        Clock clock;
        FakeServer hook;
        FakeServer manager;
        Dispatcher dispatcher{clock, std::make_shared<TypedSecrets>(), [](const Finding&) { return false; }};
        Verdict verdict{.source = "s"};
        QString trouble;
        QByteArray memory;
        /// What was answered with 200.
        QList<QJsonObject> hooked;
        QList<QJsonObject> managed;
        std::function<int(const QByteArray&)> hookStatus = [](const QByteArray&) { return 200; };
        std::function<int(const QByteArray&)> managerStatus = hookStatus;

        explicit Office(const QByteArray& earlier = {}, const QString& login = {}) {
            clock.hold(fromUnixMs(1'790'000'000'000));
            hook.answer = [this](const FakeServer::Request& request) {
                return take(hookStatus(request.body), parseJson(request.body).value()["findings"], hooked);
            };
            manager.answer = [this](const FakeServer::Request& request) {
                return take(managerStatus(request.body), parseJson(request.body).value(), managed);
            };
            QObject::connect(&dispatcher, &Dispatcher::troubleChanged,
                             [this](const QString& text) { trouble = text; });
            dispatcher.configure({.keys = {{"webhook_url", hook.url().replace("//", "//" + login)},
                                           {"alertmanager_url", manager.url().replace("//", "//" + login)}},
                                  .workspaceName = "prod",
                                  .sourceIds = {"s"}});
            QObject::connect(&dispatcher, &Dispatcher::memoryChanged,
                             [this](const QByteArray& bytes) { memory = bytes; });
            dispatcher.start(earlier, {});
        }
        /// Another run begins `later`, from a memory that was stored now.
        void restart(QByteArray stored, Duration later) {
            const Instant lastStored = clock.now();
            dispatcher.stop();
            clock.advance(later);
            dispatcher.start(stored, {lastStored});
        }
        /// A status of 0 closes the connection with no answer.
        static Reply take(int status, const QJsonValue& entries, QList<QJsonObject>& taken) {
            for (const auto& entry : status == 200 ? entries.toArray() : QJsonArray())
                taken << entry.toObject();
            return status == 0 ? Reply{.manner = Reply::Manner::Reset} : Reply{status, "ok"};
        }

        Finding& open(const QString& pipeline) {
            return verdict.findings.emplaceBack(Finding{
                .source = "s",
                .pipeline = pipeline,
                .rule = "rule",
                .since = clock.now(),
                .diagnosis = {Health::Critical, pipeline + " stopped", "Why " + pipeline, "Mend " + pipeline},
                .opened = clock.now()});
        }
        void end(qsizetype place) { verdict.findings[place].ended = verdict.findings[place].closed = clock.now(); }
        void tick() {
            dispatcher.observe(verdict);
            verdict.findings.removeIf([](const Finding& finding) { return finding.ended.has_value(); });
            dispatcher.tick();
        }
        void run(Duration span, Duration step = 1s) {
            for (Duration passed = 0s; passed < span; passed += step) {
                tick();
                while (dispatcher.sending())
                    app::runFor(1ms);
                clock.advance(step);
            }
        }
        QStringList said(const QString& key) const {
            QStringList values;
            for (const QJsonObject& entry : hooked)
                values << entry[key].toVariant().toString();
            return values;
        }
        QString lastText() const { return parseJson(hook.requests.last().body).value()["text"].toString(); }
    };

private slots:
    void twoThousandFindingsGetThroughAProxyThatTakesLittle_data() {
        QTest::addColumn<int>("limit");
        QTest::newRow("a megabyte") << 1'000'000;
        QTest::newRow("less than a batch") << 100'000;
    }
    void twoThousandFindingsGetThroughAProxyThatTakesLittle() {
        QFETCH(int, limit);
        Office office;
        office.hookStatus =
            office.managerStatus = [limit](const QByteArray& body) { return body.size() > limit ? 413 : 200; };
        for (int number = 0; number < 2000; ++number)
            office.open(QString::number(number)).diagnosis.evidence = QString(400, 'x');
        office.run(10s, 5s);
        QCOMPARE(office.managed.size(), 2000);
        QStringList ids = office.said("id");
        QCOMPARE(ids.removeDuplicates(), 0);
        QCOMPARE(ids.size(), 2000);
        QVERIFY(office.lastText().size() <= 4000);
        QCOMPARE(office.trouble, "");
    }

    void anAlertThatIsNeverAnsweredHoldsUpNoOtherAndKeepsItsId() {
        Office office;
        office.hookStatus = [](const QByteArray&) { return 0; };
        office.open("first");
        office.run(10s);
        const QJsonValue firstId = parseJson(office.hook.requests.first().body).value()["findings"][0]["id"];
        office.open("second");
        office.run(1min);
        const QJsonValue repeated = parseJson(office.hook.requests.last().body).value()["findings"];
        QCOMPARE(repeated[0]["id"], firstId);
        QCOMPARE(repeated[1]["pipeline"], "second");
        QVERIFY(repeated[1]["id"] != firstId);
    }

    void aWebhookThatTakesTwelveSecondsIsWaitedForAndDelaysNoOtherChannel() {
        Office office;
        office.hook.answer = [](const auto&) { return Reply{.manner = Reply::Manner::Hang}; };
        office.open("first");
        office.tick();
        office.clock.advance(5s);
        office.tick();
        office.open("second");
        office.tick();
        office.clock.advance(5s);
        QTRY_VERIFY_WITH_TIMEOUT((office.tick(), office.managed.size() >= 2), 30'000);
        app::runFor(12s);
        QVERIFY(office.dispatcher.sending());
        QCOMPARE(office.trouble, "");
        QCOMPARE(office.hook.requests.size(), 1);
    }

    void oneAlertThatIsRefusedIsTheOnlyOneLost() {
        Office office;
        office.hookStatus = [](const QByteArray& body) { return body.contains("poison") ? 400 : 200; };
        for (const char* name : {"a", "b", "poison", "c", "d"})
            office.open(name);
        office.run(3min, 2s);
        QCOMPARE(office.said("pipeline"), QStringList({"a", "b", "c", "d"}));
        QCOMPARE(office.trouble, "The webhook never got 1 alert.");
    }

    void aReceiverThatRefusesEverythingForAWhileLosesNothing() {
        Office office;
        const auto accept = std::exchange(office.hookStatus, [](const QByteArray&) { return 400; });
        office.open("a");
        office.open("b");
        office.run(10min, 10s);
        office.hookStatus = accept;
        office.run(2min, 10s);
        QStringList pipelines = office.said("pipeline");
        pipelines.sort();
        QCOMPARE(pipelines, QStringList({"a", "b"}));
        QCOMPARE(office.trouble, "");
    }

    void theQueueIsBoundedAndSaysWhatItDropped() {
        Office office;
        office.hook.setListening(false);
        office.manager.setListening(false);
        for (int number = 0; number < Outlet::mostQueued + 10; ++number)
            office.open(QString::number(number));
        office.run(10s, 5s);
        HW_CONTAINS(office.trouble, "10,000 alerts waiting");
        HW_CONTAINS(office.trouble, "never got 10 alerts");
    }

    void aRefusedLoginFollowsThePolicyOnBothChannels() {
        Office office({}, "me:secret@");
        office.open("first");
        office.run(10s);
        const auto accept = std::exchange(office.hookStatus, [](const QByteArray&) { return 401; });
        office.managerStatus = office.hookStatus;
        office.hook.requests.clear();
        office.manager.requests.clear();
        office.open("second");
        office.run(2min, 5s);
        QCOMPARE(office.hook.requests.size(), 2);
        QCOMPARE(office.manager.requests.size(), 2);
        HW_CONTAINS(office.trouble, "refused the password of me");
        office.hookStatus = office.managerStatus = accept;
        office.run(3min, 5s);
        QCOMPARE(office.said("pipeline"), QStringList({"first", "second"}));
        QCOMPARE(office.trouble, "");
    }

    void whatFlapsEveryThreeSecondsIsOneAlertThatSaysSo() {
        Office office;
        for (int flap = 0; flap < 10; ++flap) {
            office.open("p");
            office.run(3s);
            office.end(0);
            office.run(3s);
        }
        QCOMPARE(office.said("flapping"), QStringList{"true"});
        HW_CONTAINS(office.lastText(), "flapping");
        office.run(Announcer::calmAfter + 30s, 10s);
        QCOMPARE(office.said("outcome"), QStringList({"", "resolved"}));
        QCOMPARE(office.said("finding_id").first(), office.said("finding_id").last());
    }

    void whatFlapsSlowlyIsCalledSoAtItsThirdOpening() {
        Office office;
        for (int flap = 0; flap < 6; ++flap) {
            office.open("p");
            office.run(1min, 5s);
            office.end(0);
            office.run(1min, 5s);
        }
        QCOMPARE(office.said("status"), QStringList({"firing", "resolved", "firing", "resolved", "firing"}));
        QCOMPARE(office.said("flapping").last(), "true");
    }

    void whatHasFlappedIsWithdrawnIfItsPipelineNowStands() {
        for (const auto hold : {Transit::Hold::None, Transit::Hold::Stopped}) {
            Office office;
            for (int flap = 0; flap < 3; ++flap) {
                office.open("p").diagnosis.role = Role::Stop;
                office.run(1min, 5s);
                office.end(0);
                office.run(1min, 5s);
            }
            office.verdict.update.pipelines = {{.id = "p", .transit = {.hold = hold}}};
            office.run(Announcer::calmAfter, 5s);
            QCOMPARE(office.said("outcome").last(), hold == Transit::Hold::None ? "resolved" : "withdrawn");
        }
    }

    void troubleThatReturnsHoursLaterIsNoFlap() {
        Office office;
        for (int day = 0; day < 4; ++day) {
            office.open("p");
            office.run(20s, 5s);
            office.end(0);
            office.run(20s, 5s);
            office.clock.advance(3h);
        }
        QCOMPARE(office.said("flapping"), QStringList(8, "false"));
    }

    void aBlipIsStillAnnounced() {
        Office office;
        office.open("p");
        office.run(2s);
        office.end(0);
        office.run(30s);
        QCOMPARE(office.said("status"), QStringList({"firing", "resolved"}));
    }

    void aNewCauseIsANewAlertOnBothChannels() {
        Office office;
        office.open("p").settledCause = "kafka";
        office.run(10s);
        office.managed.clear();
        office.verdict.findings[0].settledCause = "slot";
        office.run(10s);
        QCOMPARE(office.said("cause"), QStringList({"kafka", "slot"}));
        HW_CONTAINS(office.lastText(), "with a new cause");
        QCOMPARE(office.managed.size(), 2);
        QCOMPARE(QJsonValue(office.managed[0])["labels"]["cause"], "kafka");
        QCOMPARE(QJsonValue(office.managed[0])["annotations"]["outcome"], "withdrawn");
        QCOMPARE(QJsonValue(office.managed[1])["labels"]["cause"], "slot");
    }

    void aClockThatWasAheadLeavesNoTimeInTheFutureInAlertmanager() {
        Office office;
        office.open("p").since += 192h;
        office.run(10s);
        QVERIFY(parseRfc3339(office.managed.last()["startsAt"].toString()) <= office.clock.now());
        office.end(0);
        office.run(10s);
        QVERIFY(parseRfc3339(office.managed.last()["endsAt"].toString()) <= office.clock.now());
    }

    void aClockThatIsSlowStillPagesThroughAlertmanager() {
        Office office;
        const auto theirTime = [&] { return office.clock.now() + 15min; };
        office.manager.answer = [&, take = office.manager.answer](const FakeServer::Request& request) {
            Reply reply = take(request);
            reply.headers << "Date: " +
                                 timeText(theirTime(), Zone::Utc, "ddd, dd MMM yyyy HH:mm:ss 'GMT'").toUtf8();
            return reply;
        };
        office.open("p");
        office.run(10s);
        QVERIFY(parseRfc3339(office.managed.last()["endsAt"].toString()) > theirTime() + 5min);
        office.end(0);
        office.run(10s);
        QVERIFY(parseRfc3339(office.managed.last()["endsAt"].toString()) <= office.clock.now());
    }

    void aFindingThatTookTheAnnouncedOnesPlaceMeanwhileIsAnnounced() {
        Office office;
        office.open("p");
        office.run(10s);
        office.restart(office.memory, 10s);
        office.verdict.findings.clear();
        office.open("p");
        office.run(10s);
        QCOMPARE(office.said("status"), QStringList({"firing", "resolved", "firing"}));
    }

    void anEndThatTheDiskNeverTookDoesNotHideTheTroublesReturn() {
        Office office;
        const Finding finding = office.open("p");
        office.run(10s);
        const QByteArray lastStored = office.memory;
        office.end(0);
        office.run(10s);
        office.restart(lastStored, 1min);
        office.verdict.findings << finding;
        office.run(10s);
        office.end(0);
        office.run(10s);
        QCOMPARE(office.said("status"), QStringList({"firing", "resolved", "firing", "resolved"}));
        QCOMPARE(office.said("id").removeDuplicates(), 0);
    }

    void neitherACrashWithAQuickRestartNorALongStopRepeatsAnAlert() {
        Office office;
        office.open("p");
        office.run(10s);
        office.restart(office.memory, 10s);
        office.run(10s);
        office.dispatcher.stop();
        office.restart(office.memory, 24h);
        office.run(10s);
        QCOMPARE(office.said("status"), QStringList{"firing"});
    }

    void anAlertThatIsStillHeldSurvivesACrash() {
        Office office;
        office.open("p");
        office.run(2s);
        office.end(0);
        office.run(8s);
        QCOMPARE(office.said("status"), QStringList());
        office.restart(office.memory, 5s);
        office.run(20s);
        QCOMPARE(office.said("outcome"), QStringList({"", "resolved"}));
    }

    void aMemoryThatIsReadLateIsSentWithoutContradictingThisRun() {
        Office before;
        before.hookStatus = [](const QByteArray&) { return 503; };
        before.open("over");
        before.open("still");
        before.run(10s);

        Office office;
        office.clock.advance(1min);
        office.open("still");
        office.run(10s);
        office.dispatcher.adopt(before.memory);
        office.run(10s);
        QCOMPARE(office.said("pipeline"), QStringList({"still", "over", "over"}));
        QCOMPARE(office.said("outcome"), QStringList({"", "", "withdrawn"}));
    }

    void aWebhookThatIsAddedHearsOfWhatIsOpen() {
        Office office;
        office.dispatcher.configure({.sourceIds = {"s"}});
        office.open("p");
        office.run(10s);
        for (int edit = 0; edit < 2; ++edit) {
            office.dispatcher.configure({.keys = {{"webhook_url", office.hook.url()}}, .sourceIds = {"s"}});
            office.run(10s);
        }
        QCOMPARE(office.said("status"), QStringList{"firing"});
    }

    void aWebhookAtANewAddressHearsOfWhatIsOpen() {
        Office office;
        const auto moveTo = [&office](const QString& path) {
            office.dispatcher.configure({.keys = {{"webhook_url", office.hook.url() + path}}, .sourceIds = {"s"}});
        };
        office.open("p");
        office.run(10s);
        moveTo("/second");
        office.run(10s);
        office.dispatcher.stop();
        const QByteArray memory = office.memory;
        moveTo("/third");
        office.restart(memory, 5s);
        office.run(10s);
        QCOMPARE(office.said("status"), QStringList({"firing", "firing", "firing"}));
        QCOMPARE(office.said("id").removeDuplicates(), 2);
    }

    void whatClearedWhileHighwaterWasDownIsNotAnnouncedAgain() {
        Office office;
        office.open("p");
        office.run(10s);
        office.restart(office.memory, 1min);
        office.verdict.findings[0].clearing = true;
        office.run(30s);
        office.end(0);
        office.run(10s);
        QCOMPARE(office.said("status"), QStringList({"firing", "resolved"}));
    }

    void anEndSaysHowItCameAbout() {
        Office office;
        for (const char* name : {"cleared", "left", "accepted"})
            office.open(name);
        office.run(10s);
        office.hooked.clear();
        for (int place = 0; place < 3; ++place)
            office.end(place);
        office.verdict.findings[1].abandoned = true;
        office.verdict.findings[2].dismissed = true;
        office.open("new");
        office.run(10s);
        QCOMPARE(office.said("status"), QStringList({"firing", "resolved", "resolved", "resolved"}));
        QCOMPARE(office.said("outcome"), QStringList({"", "resolved", "withdrawn", "dismissed"}));
        HW_CONTAINS(office.lastText(),
                    "Critical: new stopped ()\n    Why new\n    Next: Mend new\nResolved: cleared");
        HW_CONTAINS(office.lastText(), "Withdrawn, not seen to clear: left");
    }

    void theCauseAndTheNextStepSurviveShortening() {
        Office office;
        for (int number = 0; number < 30; ++number)
            office.open(QString::number(number)).diagnosis.evidence =
                "It failed: " + QString(50'000, '.') + " Caused by: slot lost";
        office.run(10s, 5s);
        HW_CONTAINS(office.lastText(), "Caused by: slot lost\n    Next: Mend 0\n");
        QVERIFY(office.lastText().size() <= 4000);
        QCOMPARE(office.said("evidence").filter("Caused by: slot lost").size(), 30);
        QCOMPARE(office.said("next_step").last(), "Mend 29");
    }

    void whatTheFirstReleaseAnnouncedIsNotRepeatedAndWhatItQueuedIsSent() {
        Office before;
        const auto stored = [](const Finding& finding) {
            return QCborValue::fromCbor(codec::encode(finding)).toArray().at(1);
        };
        const Finding told = before.open("told");
        const Finding queued = before.open("queued");
        const QCborMap announced{{told.key(), stored(told)}, {queued.key(), stored(queued)}};
        const QCborMap alert{{"change", 0}, {"finding", stored(queued)}};
        const QCborMap memory{{"announcer", QCborMap{{"told", announced}}},
                              {"bursts", QCborArray{QCborValue(QCborArray{alert})}}};

        Office office(QCborValue(QCborArray{1, memory}).toCbor());
        office.open("told").settledCause = "a cause that the first release did not name";
        office.open("queued");
        office.run(10s);
        QCOMPARE(office.said("pipeline"), QStringList{"queued"});
        office.end(0);
        office.run(10s);
        QCOMPARE(office.said("outcome"), QStringList({"", "resolved"}));
    }
};

HW_SUITE(ReceiversTest)

} // namespace hw::test

#include "receivers_test.moc"
