#include "app/wiring/window/desk.h"
#include "models/text/json.h"
#include "tests/live/staged_job.h"
#include "tests/support/certificate.h"
#include "tests/support/fake_connect.h"
#include "tests/support/station.h"
#include "tests/support/window/driving.h"
#include "ui/sources/address_dialog.h"

#include <QCheckBox>
#include <QPlainTextEdit>

namespace hw::test {

/// Reaching the lab as real estates are reached, and setting it up from pasted addresses.
class EstateTest : public Suite {
    Q_OBJECT

    std::optional<Lab> lab;
    std::optional<StagedJob> orders;

    static QString problemWith(const QJsonObject& source) {
        Rig rig(true);
        rig.watch({source});
        rig.round();
        return rig.source().problem;
    }
    QJsonObject couchWith(const QString& key, const QString& value) const {
        QJsonObject source = lab->couchSource("couch-a");
        source[key] = value;
        return source;
    }
    /// The lab's broker takes tokens that are not signed.
    static QByteArray tokenFor(Duration life) {
        const auto part = [](const QJsonObject& json) {
            return compactJson(json).toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
        };
        const qint64 now = QDateTime::currentSecsSinceEpoch();
        return part({{"alg", "none"}}) + '.' +
               part({{"sub", "monitor"}, {"iat", now - 7200}, {"exp", now + qint64{life.count()} / 1000}}) + '.';
    }
    QJsonObject kafkaWith(const QJsonObject& login) const {
        QJsonObject block{{"bootstrap", lab->value("kafka-tls")},
                          {"security_protocol", "sasl_ssl"},
                          {"sasl_mechanism", "OAUTHBEARER"},
                          {"ca_file", lab->file("kafka.crt")}};
        for (const QString& key : login.keys())
            block[key] = login[key];
        return {{"name", "kafka"}, {"type", "kafka"}, {"kafka", block}};
    }

    static QString outcomeOf(const QWidget& dialog) {
        const auto* banner = visible<ui::Banner>(dialog);
        return banner ? banner->headline() + ": " + banner->detail() : QString();
    }
    static void press(const QWidget& dialog, const QString& button, const QString& expected) {
        click(dialog, button);
        QTRY_VERIFY2_WITH_TIMEOUT(outcomeOf(dialog).contains(expected), qPrintable(outcomeOf(dialog)), 60'000);
    }
    static void tick(const QWidget& dialog, const QString& offer, const QString& user = {},
                     const QString& password = {}) {
        QVERIFY2(visible<QCheckBox>(dialog, offer), qPrintable(offer));
        visible<QCheckBox>(dialog, offer)->setChecked(true);
        if (user.isEmpty())
            return;
        type(dialog, "User name for " + offer, user);
        type(dialog, "Password for " + offer, password);
    }
    static void add(const QPointer<ui::AddressDialog>& dialog) {
        click(*dialog, "Add");
        QTRY_VERIFY2_WITH_TIMEOUT(!dialog || !dialog->isVisible(), qPrintable(dialog ? outcomeOf(*dialog) : ""),
                                  60'000);
    }

private slots:
    void initTestCase() {
        qputenv("HIGHWATER_LAB_EXPORTER", "lab");
        lab.emplace(QStringList{"couchdb", "debezium", "proxies"});
        orders.emplace(*lab, "orders");
        orders->start();
        orders->write(5);
        orders->settle();
    }
    void cleanupTestCase() { lab.reset(); }

    void theLabIsSetUpFromTwoAddresses() {
        app::Desk desk;
        desk.open(Workspace::load(write("workspace.json", R"({"poll_interval": "1s", "sources": []})")).value());
        desk.window().show();
        choose(desk.window(), "&Add source…");
        QPointer dialog = visible<ui::AddressDialog>(desk.window());
        picture(*dialog, "dialog-address");
        type(*dialog, "Address", lab->value("connect") + "/connectors/shop/status");
        press(*dialog, "Next", "Connected to Kafka Connect 4.");
        tick(*dialog, "Kafka, with cdc-signals and cdc-notifications");
        tick(*dialog, "PostgreSQL, which its connectors use", "lab", lab->value("password"));
        picture(*dialog, "dialog-offers");
        add(dialog);

        choose(desk.window(), "&Add source…");
        dialog = visible<ui::AddressDialog>(desk.window());
        type(*dialog, "Address", lab->value("couch-a") + "/_utils/#/replication");
        press(*dialog, "Next", "This is CouchDB 3.3");
        type(*dialog, "User name", "admin");
        type(*dialog, "Password", "wrong");
        picture(*dialog, "dialog-login");
        press(*dialog, "Next", "refused the password of admin");
        type(*dialog, "Password", lab->value("password"));
        press(*dialog, "Next", "Found 1 replication");
        tick(*dialog, "CouchDB, which its replications use", "admin", lab->value("password"));
        add(dialog);

        const QByteArray saved = contentOf(path("workspace.json"));
        QVERIFY(!saved.contains(lab->value("password").toUtf8()));
        QStringList names;
        for (const SourceConfig& source : desk.assembly().workspace().workspace().sources())
            names << source.name();
        QCOMPARE(names, QStringList({"debezium", "kafka", "postgres", "couchdb", "couchdb-2"}));
        QCOMPARE(parseJson(saved).value()["sources"][0]["kafka"]["topic"], "cdc-notifications");
        const auto allAreRead = [&] {
            const auto isRead = [](const SourceRow& source) { return source.readable == Health::Ok; };
            return std::ranges::count_if(desk.board().sources().rows(), isRead) == 5;
        };
        QTRY_VERIFY_WITH_TIMEOUT(allAreRead(), 60'000);

        choose(desk.window(), "&Doctor…");
        const auto* text = visible<QPlainTextEdit>(desk.window());
        QTRY_COMPARE_WITH_TIMEOUT(text->toPlainText().count("read in full"), 5, 60'000);
        picture(*visible<ui::FormDialog>(desk.window()), "dialog-doctor");
    }

    void aListenerSaysHowItWantsToBeSpokenTo() {
        Rig rig(true);
        const auto keysAt = [&](const QString& address) {
            return app::resultOf(rig.service().recognise({.address = address})).value().keys;
        };
        QCOMPARE(keysAt("PLAINTEXT://" + lab->value("kafka")).value("kafka"),
                 QJsonObject({{"bootstrap", lab->value("kafka")}}));
        const QJsonValue secured = keysAt(lab->value("kafka-tls")).value("kafka");
        QCOMPARE(secured["security_protocol"], "sasl_ssl");
        QCOMPARE(secured["sasl_mechanism"], "PLAIN");
        QCOMPARE(keysAt(lab->value("connect").remove("http://")).value("connect_url"), lab->value("connect"));
        QCOMPARE(keysAt("jdbc:postgresql://" + lab->value("postgres") + "/shop").value("type"), "postgres");
    }

    void theExporterShowsWhatJolokiaDoes() {
        Rig rig(true);
        rig.watch({QJsonObject{{"name", "a"},
                               {"type", "debezium"},
                               {"connect_url", lab->value("connect")},
                               {"jolokia_url", lab->value("jolokia")}},
                   QJsonObject{{"name", "b"},
                               {"type", "debezium"},
                               {"connect_url", lab->value("connect")},
                               {"metrics_url", lab->value("connect-metrics")}}});
        rig.round();
        lab->command("sql", {"INSERT INTO orders (item) VALUES ('exported')"});
        const auto shop = [&](const char* source) {
            return *rig.board().pipelines().find(source, "shop")->summary;
        };
        QVERIFY(rig.until([&] { return shop("a").state == "streaming" && shop("b").state == "streaming"; }));
        QCOMPARE(shop("b").values["dropped_records"], shop("a").values["dropped_records"]);
        QVERIFY(!shop("b").blindSpots.join(' ').contains("metrics for its task"));
        HW_CONTAINS(shop("b").blindSpots.join(' '), "the JMX exporter carries no notifications");
    }

    void bothKindsOfProxyCarryThePolls() {
        QCOMPARE(problemWith(couchWith("proxy", "socks5://" + lab->value("socks"))), "");
        HW_CONTAINS(contentOf(lab->file("socks.log")), lab->value("couch-a").remove("http://"));

        qputenv("LAB_PROXY", "http://lab:proxysecret@" + lab->value("tinyproxy").toUtf8());
        QCOMPARE(problemWith(couchWith("proxy_env", "LAB_PROXY")), "");
        // Over TLS it is a tunnel.
        writeCertificate(path("tunnel"), "IP:127.0.0.1");
        const FakeConnect secure(loadTls({}, path("tunnel.crt"), path("tunnel.key"))
                                     .map([](QSslConfiguration tls) {
                                         tls.setPeerVerifyMode(QSslSocket::VerifyNone);
                                         return tls;
                                     })
                                     .value());
        QCOMPARE(problemWith({{"name", "cdc"},
                              {"type", "debezium"},
                              {"connect_url", secure.url()},
                              {"ca_file", path("tunnel.crt")},
                              {"proxy_env", "LAB_PROXY"}}),
                 "");
        Rig turnedAway(true);
        turnedAway.watch({couchWith("proxy", "http://" + lab->value("tinyproxy"))},
                         object("{'rules': {'open_after': '0s'}}"));
        QVERIFY(turnedAway.until([&] { return turnedAway.rules({}) == "unreachable"; }));
        HW_CONTAINS(turnedAway.source().problem, "wants a login");
        QCOMPARE(turnedAway.finding({}, "unreachable").nextStep, "Correct the source's settings.");
        const QString closed = lab->value("prometheus").remove("http://");
        for (const char* scheme : {"socks5://", "http://"})
            HW_CONTAINS(problemWith(couchWith("proxy", scheme + closed)), "the proxy at " + closed);
    }

    void aBrokerWithAPrivateAuthorityAsksForItsFile() {
        HW_CONTAINS(problemWith(kafkaWith({{"token_file", write("token", tokenFor(1h))}, {"ca_file", ""}})),
                    "give the CA file");
    }

    void aTokenFileIsReadAgainWhenSomethingRenewsIt() {
        const QString file = write("token", tokenFor(-1h));
        Rig rig(true);
        rig.watch({kafkaWith({{"token_file", file}})});
        rig.round();
        HW_CONTAINS(rig.source().problem, "the token in " + file + " expired at");
        write("token", "not.a.token");
        QVERIFY2(rig.until([&] { return rig.source().problem.contains("refused the login"); }),
                 qPrintable(rig.source().problem));
        write("token", tokenFor(1h) + '\n');
        QVERIFY2(rig.until([&] { return rig.source().readable == Health::Ok; }), qPrintable(rig.source().problem));
    }

    void clientCredentialsAreExchangedForTokensAsTheseRunOut() {
        FakeServer issuer;
        int issued = 0;
        issuer.answer = [&](const FakeServer::Request& request) {
            if (request.headers["authorization"] != "Basic " + QByteArray("monitor:client-secret").toBase64())
                return FakeServer::json(object("{'error': 'invalid_client'}"), 401);
            return FakeServer::json(
                QJsonObject{{"access_token", QString(tokenFor(1h + ++issued * 1s))}, {"expires_in", 3}});
        };
        const auto sourceWith = [&](const QByteArray& secret) {
            return kafkaWith({{"token_url", issuer.url() + "/token?p=1"},
                              {"username", "monitor"},
                              {"scope", "kafka read"},
                              {"password_file", write(secret, secret)},
                              {"extensions", object("{'logicalCluster': 'lkc-1'}")}});
        };
        HW_CONTAINS(problemWith(sourceWith("wrong-secret")), "no token for Kafka");
        Rig rig(true);
        rig.watch({sourceWith("client-secret")});
        const auto isWellUntilRenewed = [&] { return rig.source().readable != Health::Ok || issued >= 3; };
        rig.round();
        QVERIFY(rig.until(isWellUntilRenewed));
        QCOMPARE(rig.source().problem, "");
        QCOMPARE(issuer.requests.last().target, "/token?p=1");
        QCOMPARE(issuer.requests.last().body, "grant_type=client_credentials&scope=kafka%20read");
    }

    void theDoctorSaysWhatWasReadAndSavesNoPassword() {
        const Run whole =
            highwater({"doctor", "--workspace", lab->file("workspace.json"), "--save", path("replies.json")});
        QVERIFY2(whole.code == 0, whole.out + whole.err);
        for (const char* said : {"CouchDB 3.3.1, which is tested", "Kafka Connect 4.4.0, which is tested",
                                 "PostgreSQL 15.", "READ cdc-notifications"})
            HW_CONTAINS(whole.out, said);
        const QByteArray replies = contentOf(path("replies.json"));
        HW_CONTAINS(replies, "io.debezium.connector.postgresql.PostgresConnector");
        QVERIFY(!replies.contains(lab->value("password").toUtf8()));
        QVERIFY(!replies.contains(("admin:" + lab->value("password")).toUtf8().toBase64()));

        const QJsonObject stranger{{"name", "couch"}, {"type", "couchdb"}, {"url", lab->value("couch-a")}};
        const Run refused = highwater({"doctor", "--workspace", write("stranger.json", workspaceOf({stranger}))});
        QVERIFY(refused.code != 0);
        HW_CONTAINS(refused.out, "  Refused\n    GET " + lab->value("couch-a"));
    }
};

HW_SUITE(EstateTest)

} // namespace hw::test

#include "estate_test.moc"
