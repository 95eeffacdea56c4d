#include "models/history/packing.h"
#include "models/text/json.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/fake_couch.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"
#include "tests/unit/core/written_secrets.h"

#include <QScopeGuard>
#include <QSqlDatabase>
#include <QSqlQuery>
#include <QSqlRecord>

#include <random>

namespace hw::test {

/// Servers quote secrets in generated messages, and none may come out anywhere.
class PlantedSecretsTest : public Suite {
    Q_OBJECT

    /// Makes up secrets, and messages that quote them.
    class Planter {
    public:
        explicit Planter(unsigned seed) : m_random(seed) {}

        QString secret() {
            const QString alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
            QString made = "q7Z";
            for (qsizetype more = 6 + below(12); more > 0; --more)
                made += alphabet[below(alphabet.size())];
            planted << made;
            return made;
        }

        /// A password with signs that get escaped. What is searched for is on either side of them.
        QString secretWithSigns() { return secret() + "'<" + secret(); }

        /// `host` is the evidence. Then come a secret that only its form marks, and one of `configured`, bare.
        QString message(const QString& host, const QStringList& configured) {
            const QStringList forms = waysToWriteASecret();
            const QStringList bare{"'%1' is wrong", "near %1.", "[x=%1]", "got:%1"};
            QStringList parts{forms[m_nextForm++ % forms.size()].arg(secret()),
                              bare[below(bare.size())].arg(repeated(configured[below(configured.size())]))};
            std::ranges::shuffle(parts, m_random);
            return host + " refused: " + parts.join(below(2) == 0 ? " and " : "\n\tat ");
        }

        QStringList planted;

    private:
        qsizetype below(qsizetype limit) { return static_cast<qsizetype>(m_random() % limit); }

        /// As it is, in upper case, quoted for SQL, or escaped as Gson does.
        QString repeated(const QString& secret) {
            const QStringList ways{secret, secret.toUpper(), QString(secret).replace("'", "''"),
                                   QString(secret).replace("'", R"(\u0027)").replace("<", R"(\u003c)")};
            return ways[below(ways.size())];
        }

        std::mt19937 m_random;
        qsizetype m_nextForm = 0;
    };

    /// The file, and every compressed value in it. Each is packed alone or against the one before it.
    static QByteArray unpackedHistory(const QString& file) {
        QByteArray bytes = contentOf(file);
        const auto removal = qScopeGuard([] { QSqlDatabase::removeDatabase("planted"); });
        QSqlDatabase database = QSqlDatabase::addDatabase("QSQLITE", "planted");
        database.setDatabaseName(file);
        if (!database.open())
            return {};
        for (const QString& table : database.tables()) {
            QByteArray before;
            for (QSqlQuery row("SELECT * FROM " + table, database); row.next();) {
                for (int column = 0; column < row.record().count(); ++column) {
                    const QByteArray value = row.value(column).toByteArray();
                    if (!value.startsWith("\x28\xB5\x2F\xFD"))
                        continue;
                    const auto alone = unpack(value, {});
                    before = alone ? *alone : unpack(value, before).value();
                    bytes += before;
                }
            }
        }
        return bytes;
    }

    static QByteArray bodiesSentTo(const FakeServer& receiver) {
        QByteArray bodies;
        for (const FakeServer::Request& request : receiver.requests)
            bodies += request.body;
        return bodies;
    }

private slots:
    void noOutputHoldsAPlantedSecret_data() {
        QTest::addColumn<unsigned>("seed");
        QTest::newRow("seed 1") << 1U;
        QTest::newRow("seed 2") << 2U;
    }
    void noOutputHoldsAPlantedSecret() {
        QFETCH(unsigned, seed);
        Planter planter(seed);
        const QString own = planter.secret();
        const QString hookPath = planter.secret() + planter.secret();
        const qsizetype count = waysToWriteASecret().size();

        QJsonObject connectors;
        for (qsizetype index = 0; index < count; ++index) {
            const QStringList secrets{planter.secretWithSigns(), planter.secret(), planter.secret()};
            const QString name = "shop" + QString::number(index);
            const QJsonObject config{
                {"topic.prefix", name},
                {"database.password", secrets[0]},
                {"sasl.jaas.config", "M required username=\"u\" password=\"" + secrets[1] + "\";"},
                {"database.url", "jdbc:oracle:thin:u/" + secrets[2] + "@db:1521/x"}};
            const QJsonObject task{{"id", 0}, {"state", "FAILED"}, {"trace", planter.message("oracle-7", secrets)}};
            connectors[name] = QJsonObject{{"info", QJsonObject{{"type", "source"}, {"config", config}}},
                                           {"status", QJsonObject{{"connector", object("{'state': 'RUNNING'}")},
                                                                  {"tasks", QJsonArray{task}}}}};
        }
        FakeServer connect;
        connect.answer = [&](const FakeServer::Request& request) {
            return request.path() == "/connectors" ? FakeServer::json(connectors) : FakeServer::Reply{404};
        };

        const Clock clock;
        FakeCluster cluster(clock);
        for (qsizetype index = 0; index < count; ++index) {
            const QString secret = planter.secret();
            cluster.jobs << FakeCluster::Job{
                .id = QString::number(index + 1),
                .description = "CREATE CHANGEFEED FOR TABLE t INTO 'kafka://b:9092?sasl_password=" + secret + "'",
                .status = "failed",
                .error = planter.message("broker-7", {secret}),
                .created = clock.now() - 1min,
                .finished = clock.now()};
        }

        FakeCouch couch;
        couch.password = own;
        QJsonArray documents;
        for (qsizetype index = 0; index < count; ++index) {
            const QString secret = planter.secret();
            documents << QJsonObject{{"database", "_replicator"},
                                     {"doc_id", "job" + QString::number(index)},
                                     {"source", "http://u:" + secret + "@couch-7.invalid/a/"},
                                     {"target", "http://couch-7.invalid/b/"},
                                     {"state", "failed"},
                                     {"info", QJsonObject{{"error", planter.message("couch-7", {secret, own})}}}};
        }
        couch.answer = [&](const FakeServer::Request& request) {
            return request.path().startsWith("/_scheduler/docs")
                       ? FakeServer::json(QJsonObject{{"docs", documents}})
                       : couch.healthy(request);
        };

        FakeServer proxy;
        const QByteArray refusal = planter.message("proxy-7", {own}).toUtf8() + " for " + hookPath.toUtf8();
        proxy.answer = [&](const auto&) { return FakeServer::Reply{502, refusal}; };
        FakeServer hook;
        FakeServer manager;
        hook.answer = manager.answer = [](const auto&) { return FakeServer::Reply{200, "ok"}; };

        write("own", own.toUtf8());
        const QJsonObject login{{"username", "admin"}, {"password_file", "own"}};
        const auto source = [](const char* type, const char* urlKey, const FakeServer& server, QJsonObject keys) {
            keys["name"] = type;
            keys["type"] = type;
            keys["timeout"] = "60s";
            keys[urlKey] = server.url();
            return keys;
        };
        QJsonObject behindProxy = source("couchdb", "url", proxy, login);
        behindProxy["name"] = "proxied";
        const QString workspace = write(
            QString("planted-%1.json").arg(seed),
            workspaceOf({source("debezium", "connect_url", connect, {}), source("cockroachdb", "url", cluster, {}),
                         source("couchdb", "url", couch, login), behindProxy},
                        {{"poll_interval", "1s"},
                         {"alerts", QJsonObject{{"webhook_url", hook.url() + "/hook/" + hookPath},
                                                {"alertmanager_url", manager.url()}}}}));

        QMap<QString, QByteArray> outputs;
        outputs["check"] = highwater({"check", "--workspace", workspace}).out;
        outputs["check --json"] = highwater({"check", "--json", "--workspace", workspace}).out;
        {
            Station station(workspace, clock.now());
            for (int step = 0; step < 8; ++step)
                station.step(15s);
            station.flush();
        }
        const QString history = HistoryPlan::pathFor(workspace);
        for (const char* format : {"markdown", "html", "json"})
            outputs[format] = highwater({"report", history, "--format", format}).out;
        outputs["webhook"] = bodiesSentTo(hook);
        outputs["Alertmanager"] = bodiesSentTo(manager);
        // Text may be stored in UTF-16.
        outputs["history"] = unpackedHistory(history).replace('\0', "");

        for (auto output = outputs.cbegin(); output != outputs.cend(); ++output) {
            for (const char* evidence :
                 {"oracle-7 refused", "broker-7 refused", "couch-7 refused", "proxy-7 refused"})
                QVERIFY2(QByteArray(*output).replace('\\', "").contains(evidence),
                         qPrintable(output.key() + " lacks " + evidence));
            const QByteArray inLowerCase = output->toLower();
            for (const QString& secret : std::as_const(planter.planted)) {
                const qsizetype at = inLowerCase.indexOf(secret.toLower().toUtf8());
                QVERIFY2(at < 0,
                         qPrintable(output.key() + ": " + output->mid(std::max<qsizetype>(0, at - 100), 200)));
            }
        }
    }
};

HW_SUITE(PlantedSecretsTest)

} // namespace hw::test

#include "planted_secrets_test.moc"
