#include "models/report/checkup.h"
#include "models/text/json.h"
#include "models/workspace/service_export.h"
#include "tests/support/fake_couch.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

namespace hw::test {

/// The headers of a sign-in proxy, and what is refused in the keys of a route or of a login by token.
class RoutesTest : public Suite {
    Q_OBJECT

    static QJsonObject couchAt(const QString& url, const QString& more) {
        return object("{'name': 'couch', 'type': 'couchdb', 'url': '" + url + "', " + more + '}');
    }

private slots:
    void aSignInProxysHeaderGoesWithEveryRequestAndIsNeverShown() {
        FakeCouch couch;
        couch.password = "couch-secret";
        QByteArray wanted = "first-sso-token";
        const auto inner = couch.answer;
        couch.answer = [&](const FakeServer::Request& request) {
            const QByteArray given = request.headers["x-auth-token"];
            return given == wanted ? inner(request) : FakeServer::Reply{403, "the token " + given + " has run out"};
        };
        const QString file = write("sso", "first-sso-token\n");
        Rig rig;
        QJsonObject source =
            couchAt(couch.url().replace("//", "//admin:couch-secret@"), "'headers': {'X-Team': 'data'}");
        source["headers_file"] = QJsonObject{{"X-Auth-Token", file}};
        rig.watch({source});
        rig.round();
        QCOMPARE(rig.source().problem, "");
        QVERIFY(
            std::ranges::all_of(couch.requests, [](const auto& each) { return each.headers["x-team"] == "data"; }));

        wanted = "second-sso-token";
        rig.round();
        HW_CONTAINS(rig.source().problem, "the token *** has run out");
        write("sso", wanted);
        rig.round(10min);
        QCOMPARE(rig.source().problem, "");
    }

    void badKeysAreNamed_data() {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no scheme") << "'proxy': '127.0.0.1:1080'" << "proxy must be like socks5://";
        QTest::newRow("a password") << "'proxy': 'http://me:pw@127.0.0.1:1'" << "name that in proxy_env";
        QTest::newRow("no variable") << "'proxy_env': 'NOT_SET_ANYWHERE'" << "NOT_SET_ANYWHERE";
        QTest::newRow("a list") << "'headers': ['X-Team: data']" << "each header by its name";
        QTest::newRow("ours") << "'headers': {'Content-Length': '1'}" << "no header that can be set";
        QTest::newRow("two lines") << R"('headers': {'X-Team': 'a\r\nHost: b'})" << "one line of plain ASCII";
        const QString kafka =
            "'type': 'kafka', 'kafka': {'bootstrap': '127.0.0.1:1', 'security_protocol': 'sasl_ssl', %1}";
        QTest::newRow("no token") << kafka.arg("'sasl_mechanism': 'oauthbearer'")
                                  << "needs either kafka.token_file";
        QTest::newRow("a token for PLAIN") << kafka.arg("'token_file': 't'") << "sasl_mechanism OAUTHBEARER";
        QTest::newRow("no client") << kafka.arg(
                                          "'sasl_mechanism': 'OAUTHBEARER', 'token_url': 'http://127.0.0.1:1'")
                                   << "client's id";
        QTest::newRow("a command") << kafka.arg("'properties': {'sasl.kerberos.kinit.cmd': 'true'}")
                                   << "is not allowed";
    }
    void badKeysAreNamed() {
        QFETCH(QString, keys);
        QFETCH(QString, cause);
        const FakeCouch couch;
        Rig rig;
        rig.watch({keys.startsWith("'type'") ? object("{'name': 'k', " + keys + '}') : couchAt(couch.url(), keys)});
        rig.round();
        HW_CONTAINS(rig.source().problem, cause);
        QVERIFY(couch.requests.isEmpty());
    }

    void theDoctorsFileHasNoHeaderAndNoSalt() {
        const QByteArray reply =
            compactJson(object("{'source': {'headers': {'X-Corp': 'hidden-1'}, 'url': 'http://couch/db'}, "
                               "'column.mask.hash.SHA-256.with.salt.hidden-2': 'public.people.name'}"));
        const QByteArray file = checkupFile({Examination{.exchanges = {Exchange{.reply = reply}}}}, {});
        HW_CONTAINS(file, "http://couch/db");
        QVERIFY2(!file.contains("hidden-"), file);
    }

    void anExportKeepsTheVariablesAndATokenFileThatIsRenewed() {
        const QJsonArray sources{
            couchAt("http://couch.invalid", "'proxy_env': 'BASTION', 'headers_env': {'X-Auth-Token': 'SSO_TOKEN'}"),
            object(
                "{'name': 'k', 'type': 'kafka', 'kafka': {'bootstrap': 'k.invalid:9092', 'token_file': 'token'}}")};
        const ServiceExport made =
            ServiceExport::of(Workspace::load(write("w.json", workspaceOf(sources))).value()).value();
        QCOMPARE(made.secrets.keys(), QStringList({"BASTION", "SSO_TOKEN"}));
        QCOMPARE(made.workspace["sources"][1]["kafka"]["token_file"], path("token"));
    }
};

HW_SUITE(RoutesTest)

} // namespace hw::test

#include "routes_test.moc"
