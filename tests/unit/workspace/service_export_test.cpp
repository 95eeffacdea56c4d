#include "models/text/json.h"
#include "models/workspace/service_export.h"
#include "tests/support/fake_couch.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

namespace hw::test {

class ServiceExportTest : public Suite {
    Q_OBJECT

private slots:
    void everySecretBecomesAVariableAndEveryCertificateIsCopied() {
        write("ca.pem", "an authority");
        const QJsonObject json = object(R"({'sources': [
            {'name': 'couch main', 'type': 'couchdb', 'url': 'https://me:SECRET@couch', 'ca_file': 'ca.pem',
             'endpoints': [{'match': 'far', 'username': 'other', 'password_file': 'SECRET.txt'}]},
            {'name': 'pg', 'type': 'postgres', 'url': 'postgres://me:SECRET@pg/shop?sslmode=require'},
            {'name': 'open', 'type': 'cockroachdb', 'url': 'http://crdb', 'prometheus': {'url': 'http://p', 'auth': 'bearer'}},
            {'name': 'cdc', 'type': 'debezium', 'log_file': 'connect.log', 'labels': {'username': 'a label'},
             'kafka': {'bootstrap': 'k:9092', 'username': 'me', 'password_env': 'MINE', 'ca_file': 'ca.pem'}}],
            'alerts': {'webhook_url': 'https://hook/SECRET', 'heartbeat_in_keychain': true, 'alertmanager_url': 'http://am',
                       'channels': [{'type': 'pagerduty', 'key': 'SECRET'}, {'type': 'teams', 'in_keychain': true}]}})");
        const Run exported =
            highwater({"export", "--workspace", write("prod.json", compactJson(json)), "--output", path("all")});
        QCOMPARE(exported.code, 0);
        HW_CONTAINS(exported.err, "connect.log, which must be on the hub's machine too");
        QVERIFY(!contentOf(path("all/workspace.json")).contains("SECRET"));
        QStringList variables = QString(contentOf(path("all/passwords"))).split('\n').filter("=''");
        QCOMPARE(variables.replaceInStrings("=''", "").replaceInStrings("HIGHWATER_", ""),
                 QStringList({"COUCH_MAIN_ENDPOINTS_1_PASSWORD", "COUCH_MAIN_PASSWORD", "HEARTBEAT_URL",
                              "OPEN_PROMETHEUS_TOKEN", "PAGERDUTY_KEY", "PG_PASSWORD", "TEAMS_URL", "WEBHOOK_URL",
                              "MINE"}));
        const QJsonObject made = readJsonFile(path("all/workspace.json")).value();
        QCOMPARE(made["name"], "prod");
        QCOMPARE(made["sources"][1]["url"], "postgres://me@pg/shop?sslmode=require");
        QCOMPARE(made["sources"][3]["labels"], json["sources"][3]["labels"]);
        QCOMPARE(contentOf(path("all/" + made["sources"][3]["kafka"]["ca_file"].toString())), "an authority");
        QCOMPARE(made["alerts"]["channels"][0],
                 object("{'type': 'pagerduty', 'key_env': 'HIGHWATER_PAGERDUTY_KEY'}"));
        HW_CONTAINS(contentOf(path("all/highwater-hub.service")), "--listen 0.0.0.0:8443");
        HW_CONTAINS(highwater({"export", "--workspace", path("prod.json"), "--output", path("all")}).err,
                    "is in use");
    }

    void theExportedWorkspaceLogsInWithItsVariable() {
        FakeCouch couch;
        couch.password = "p@ss word";
        const QJsonObject source{
            {"name", "couch"}, {"type", "couchdb"}, {"url", couch.url().replace("//", "//admin:p@ss word@")}};
        const Workspace laptop =
            Workspace::load(write("laptop.json", workspaceOf({source}, {{"poll_interval", "100ms"}}))).value();
        QVERIFY(ServiceExport::of(laptop)->write(path("one"), "[::]:443"));
        HW_CONTAINS(contentOf(path("one/highwater-hub.service")), "AmbientCapabilities=CAP_NET_BIND_SERVICE");
        const QStringList check{"check", "--json", "--workspace", path("one/workspace.json")};
        HW_CONTAINS(highwater(check).out, "HIGHWATER_COUCH_PASSWORD");
        const Run run = highwater(check, {{"HIGHWATER_COUCH_PASSWORD", couch.password}});
        QCOMPARE(run.err, "");
        QCOMPARE(run.json()["sources"][0]["health"], "ok");
    }

    void twoLoginsInOneSourceAreRefused() {
        const auto workspace =
            Workspace::fromJson(object("{'sources': [{'name': 'cdc', 'type': 'debezium', 'connect_url': "
                                       "'http://a:b@c', 'jolokia_url': 'http://a:d@j'}]}"));
        HW_CONTAINS(ServiceExport::of(*workspace).error().message, "the addresses of cdc hold different logins");
    }
};

HW_SUITE(ServiceExportTest)

} // namespace hw::test

#include "service_export_test.moc"
