#include "models/alerts/dispatcher.h"
#include "models/text/json.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

namespace hw::test {

/// Paging for a team: channels and their matches, several Alertmanagers, and the heartbeat.
class ChannelsTest : public Suite {
    Q_OBJECT

    /// A Dispatcher whose receivers are all paths of one server.
    struct Switchboard {
        Clock clock;
        FakeServer server;
        Dispatcher dispatcher{clock, std::make_shared<TypedSecrets>(), [](const Finding&) { return false; }};
        Verdict verdict{.source = "s"};
        QByteArray memory;
        QString trouble;
        QByteArray downPath;

        /// In `alerts`, "@" stands for the server.
        explicit Switchboard(const QString& alerts) {
            clock.hold(fromUnixMs(1'790'000'000'000));
            server.answer = [this](const FakeServer::Request& request) {
                return FakeServer::Reply{!downPath.isEmpty() && request.path().startsWith(downPath) ? 500 : 202};
            };
            QObject::connect(&dispatcher, &Dispatcher::memoryChanged,
                             [this](const QByteArray& bytes) { memory = bytes; });
            QObject::connect(&dispatcher, &Dispatcher::troubleChanged,
                             [this](const QString& text) { trouble = text; });
            dispatcher.configure({.keys = object(QString(alerts).replace('@', server.url())),
                                  .workspaceName = "prod",
                                  .sourceIds = {"s"}});
            dispatcher.start({}, {});
        }
        Finding& open(const QString& pipeline, Health severity, const Labels& labels = {}) {
            return verdict.findings.emplaceBack(
                Finding{.source = "s",
                        .pipeline = pipeline,
                        .rule = "x.stalled",
                        .since = clock.now(),
                        .diagnosis = {severity, pipeline + " stopped", "[a](b) *c*", "Mend it"},
                        .opened = clock.now(),
                        .sourceName = "main",
                        .subject = pipeline,
                        .labels = labels});
        }
        void run(Duration span) {
            for (Duration passed = 0s; passed < span; passed += 1s) {
                dispatcher.observe(verdict);
                verdict.findings.removeIf([](const Finding& finding) { return finding.ended.has_value(); });
                dispatcher.tick();
                app::runUntil(dispatcher.whenIdle());
                clock.advance(1s);
            }
        }
        /// The bodies that have come to that path since the last call for it.
        QList<QJsonValue> take(const QByteArray& path) {
            QList<QJsonValue> bodies;
            server.requests.removeIf([&](const FakeServer::Request& request) {
                if (request.path() == path)
                    bodies << parseJson(request.body).value_or(QJsonValue());
                return request.path() == path;
            });
            return bodies;
        }
    };

private slots:
    void aTeamIsToldWhenItsPipelinesSourceIsDarkAndOfAMatchThatNothingMeets() {
        qputenv("LEFT_EMPTY", " ");
        const AlertSettings settings = AlertSettings::of(Workspace::fromJson(object(R"({
            'sources': [{'name': 'a', 'type': 'couchdb', 'labels': {'team': 'data'},
                         'rules': {'pipelines': {'pay': {'labels': {'team': 'payments'}}}}}, {'name': 'b', 'type': 'couchdb'}],
            'alerts': {'channels': [{'type': 'teams', 'url_env': 'LEFT_EMPTY', 'match': {'team': 'payments'}},
                                    {'type': 'teams', 'url': 'http://x.invalid', 'match': {'team': 'paymnets'}}]}})"))
                                                             .value());
        const Receiver payments = settings.channels().first();
        const auto findingOn = [](const QString& source, const QString& pipeline) {
            Finding finding;
            finding.source = source;
            finding.pipeline = pipeline;
            finding.labels = {{"team", "data"}};
            return finding;
        };
        QVERIFY(payments.wants(findingOn("a", {})));
        QVERIFY(!payments.wants(findingOn("a", "orders")));
        QVERIFY(!payments.wants(findingOn("b", {})));
        QCOMPARE(settings.mistakes().size(), 1);
        HW_CONTAINS(settings.mistakes().first(), "match of Teams (channel 2), so it gets no alert");
        QCOMPARE(settings.secretOf(payments, {})().error().message, "LEFT_EMPTY is empty");
    }

    void pagerDutyIsPagedAgainWhenItWorsensAndEveryKeyIsResolved() {
        Switchboard board("{'channels': [{'type': 'pagerduty', 'key': 'R0UT1NGK3Y', 'url': '@/pd'}]}");
        board.open("orders", Health::Warning).runbook = "https://wiki.example.com/orders";
        board.run(7s);
        const QList<QJsonValue> first = board.take("/pd");
        QCOMPARE(first.size(), 1);
        QCOMPARE(first[0]["routing_key"], "R0UT1NGK3Y");
        QCOMPARE(first[0]["event_action"], "trigger");
        QCOMPARE(first[0]["payload"]["summary"], "Warning: orders stopped (main)");
        QCOMPARE(first[0]["payload"]["source"], "main");
        QCOMPARE(first[0]["payload"]["severity"], "warning");
        QCOMPARE(first[0]["links"][0]["href"], "https://wiki.example.com/orders");

        board.dispatcher.stop();
        board.dispatcher.start(QByteArray(board.memory), {});
        board.run(7s);
        QCOMPARE(board.take("/pd").size(), 0);

        board.verdict.findings[0].diagnosis.severity = Health::Critical;
        board.run(7s);
        const QList<QJsonValue> worse = board.take("/pd");
        QCOMPARE(worse.size(), 2);
        QCOMPARE(worse[0]["payload"]["severity"], "critical");
        QVERIFY(worse[0]["dedup_key"] != first[0]["dedup_key"]);
        QCOMPARE(worse[1]["event_action"], "resolve");
        QCOMPARE(worse[1]["dedup_key"], first[0]["dedup_key"]);

        board.verdict.findings[0].ended = board.clock.now();
        board.run(7s);
        const QList<QJsonValue> ended = board.take("/pd");
        QCOMPARE(ended.size(), 1);
        QCOMPARE(ended[0]["event_action"], "resolve");
        QCOMPARE(ended[0]["dedup_key"], worse[0]["dedup_key"]);
    }

    void oneIncidentIsOnePageThoughItsFindingsOpenTogether() {
        Switchboard board("{'channels': [{'type': 'pagerduty', 'key': 'R0UT1NGK3Y', 'url': '@/pd'}]}");
        const auto paged = [&board] {
            QStringList pages;
            for (const QJsonValue& event : board.take("/pd"))
                pages << event["payload"]["summary"].toString(event["event_action"].toString());
            pages.sort();
            return pages;
        };
        board.open("minor", Health::Warning).incident = "i";
        Finding& symptom = board.open("symptom", Health::Critical);
        symptom.incident = "i";
        symptom.follows = {.key = "cause"};
        board.open("cause", Health::Critical).incident = "i";
        board.open("other", Health::Warning).incident = "j";
        board.run(9s);
        QCOMPARE(paged(), QStringList({"Critical: cause stopped (main)", "Warning: other stopped (main)"}));

        board.verdict.findings[2].ended = board.clock.now();
        board.run(9s);
        QCOMPARE(paged(), QStringList{"resolve"});
        board.run(3min);
        QVERIFY(paged().contains("Critical: symptom stopped (main)"));
    }

    void aSecondServerThatIsStillDownPagesAsTheFirstComesBack() {
        for (const bool isComingBack : {false, true}) {
            Switchboard board("{'channels': [{'type': 'pagerduty', 'key': 'R0UT1NGK3Y', 'url': '@/pd'}]}");
            for (const char* name : {"first", "second", "minor"}) {
                Finding& finding = board.open(name, QString(name) == "minor" ? Health::Warning : Health::Critical);
                finding.incident = "i";
                finding.diagnosis.role = Role::Outage;
            }
            board.run(9s);
            QCOMPARE(board.take("/pd").size(), 1);

            board.verdict.findings[0].ended = board.clock.now();
            board.verdict.findings[1].clearing = board.verdict.findings[2].clearing = isComingBack;
            board.run(9s);
            QStringList paged;
            for (const QJsonValue& event : board.take("/pd")) {
                if (event["event_action"] == "trigger")
                    paged << event["payload"]["summary"].toString();
            }
            QCOMPARE(paged, isComingBack ? QStringList() : QStringList{"Critical: second stopped (main)"});
        }
    }

    void twoHubsThatDateAFindingDifferentlyShareItsKey() {
        const QString alerts = "{'channels': [{'type': 'pagerduty', 'key': 'R0UT1NGK3Y', 'url': '@/pd'}]}";
        Switchboard one(alerts);
        Switchboard other(alerts);
        other.clock.advance(3s);
        QList<QJsonValue> keys;
        for (Switchboard* hub : {&one, &other}) {
            hub->open("orders", Health::Unknown);
            hub->run(7s);
            const QJsonValue event = hub->take("/pd").value(0);
            QCOMPARE(event["payload"]["severity"], "error");
            keys << event["dedup_key"];
        }
        QCOMPARE(keys[0], keys[1]);
    }

    void aTeamIsPagedForItsPartOfAnIncidentThatAnotherTeamWasToldOf() {
        Switchboard board(
            "{'channels': [{'type': 'webhook', 'url': '@/all'}, {'type': 'webhook', 'url': '@/payments',"
            "'match': {'severity': ['critical', 'unknown'], 'team': 'payments'}}]}");
        board.open("cause", Health::Critical, {{"team", "data"}}).incident = "i";
        board.open("minor", Health::Warning, {{"team", "payments"}});
        board.run(7s);
        QCOMPARE(board.take("/all").value(0)["findings"].toArray().size(), 2);
        QCOMPARE(board.take("/payments").size(), 0);

        board.open("consequence", Health::Critical, {{"team", "payments"}}).incident = "i";
        board.run(7s);
        QCOMPARE(board.take("/all").size(), 0);
        const QJsonValue told = board.take("/payments").value(0)["findings"];
        QCOMPARE(told.toArray().size(), 1);
        QCOMPARE(told[0]["labels"]["team"], "payments");

        board.verdict.findings[1].diagnosis.severity = Health::Critical;
        board.run(7s);
        QCOMPARE(board.take("/payments").value(0)["findings"][0]["pipeline"], "minor");
        board.verdict.findings[1].diagnosis.severity = Health::Warning;
        board.verdict.findings[1].ended = board.clock.now();
        board.run(7s);
        QCOMPARE(board.take("/payments").value(0)["findings"][0]["status"], "resolved");
    }

    void teamsGetsOneSmallCardWithNoMarkdownInIt() {
        Switchboard board("{'channels': [{'type': 'teams', 'url': '@/teams'}]}");
        for (int number = 0; number < 60; ++number) {
            Finding& finding = board.open(QString::number(number), Health::Critical);
            finding.diagnosis.evidence += QString(100 + number, u'語');
            finding.runbook = "https://wiki.example.com/" + QString::number(number);
        }
        board.run(7s);
        QCOMPARE(board.server.requests.size(), 1);
        const QByteArray bytes = board.server.requests[0].body;
        QVERIFY(bytes.size() < 21'000);
        QVERIFY(!bytes.contains("\"TextBlock\""));
        const QJsonValue message = board.take("/teams").value(0);
        QCOMPARE(message["type"], "message");
        QCOMPARE(message["attachments"][0]["contentType"], "application/vnd.microsoft.card.adaptive");
        const QJsonValue card = message["attachments"][0]["content"];
        QCOMPARE(card["type"], "AdaptiveCard");
        QCOMPARE(card["body"][1]["inlines"][0]["text"], "Critical: 0 stopped (main)");
        QCOMPARE(card["actions"][0]["url"], "https://wiki.example.com/0");
    }

    void eachAlertmanagerIsToldWhateverTheOtherDoes() {
        Switchboard board("{'alertmanager_url': ['@/a', '@/b']}");
        board.downPath = "/a/";
        board.open("orders", Health::Critical, {{"team", "payments"}}).runbook = "https://wiki.example.com/orders";
        board.run(7s);
        const QJsonValue alert = board.take("/b/api/v2/alerts").value(0)[0];
        QCOMPARE(alert["labels"]["team"], "payments");
        QCOMPARE(alert["annotations"]["runbook_url"], "https://wiki.example.com/orders");
        HW_CONTAINS(board.trouble, "Alertmanager at 127.0.0.1");

        board.verdict.findings[0].ended = board.clock.now();
        board.run(7s);
        QCOMPARE(board.take("/b/api/v2/alerts").value(0)[0]["annotations"]["outcome"], "resolved");
        board.take("/a/api/v2/alerts");
        board.downPath.clear();
        board.run(60s);
        QCOMPARE(board.take("/a/api/v2/alerts").value(0)[0]["annotations"]["outcome"], "resolved");
        QCOMPARE(board.trouble, "");
    }

    void aChannelThatWouldPageNobodySaysSo() {
        const Switchboard board("{'channels': [{'type': 'pager'}, {'type': 'pagerduty'},"
                                "{'type': 'teams', 'url': '@', 'match': {'severity': 'crit'}}]}");
        HW_CONTAINS(board.trouble, "Channel 1 is not used");
        HW_CONTAINS(board.trouble, "PagerDuty (channel 2) has no key: set key_env or key_file");
        HW_CONTAINS(board.trouble, "has the severity \"crit\"");
    }

    void theHeartbeatGoesOnlyWhileTheEngineTicks() {
        FakeBrokers kafka;
        FakeServer snitch;
        snitch.answer = [](const auto&) { return FakeServer::Reply{}; };
        const QJsonObject alerts{{"heartbeat_url", snitch.url() + "/beat"}, {"heartbeat_interval", "20s"}};
        const QString file = write("beating.json", workspaceOf({kafka.source()}, {{"alerts", alerts}}));
        Station station(file);
        for (int step = 0; step < 12; ++step)
            station.step();
        QCOMPARE(snitch.count("/beat"), 3);
        QCOMPARE(snitch.requests.last().method, "GET");

        Station standby(file);
        standby.step();
        station.round(1min);
        station.assembly.waitFor(station.service().alertsSent(false));
        QCOMPARE(snitch.count("/beat"), 3);
        station.step();
        QCOMPARE(snitch.count("/beat"), 4);
    }
};

HW_SUITE(ChannelsTest)

} // namespace hw::test

#include "channels_test.moc"
