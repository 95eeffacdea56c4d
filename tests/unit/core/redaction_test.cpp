#include "models/text/redaction.h"
#include "tests/support/suite.h"
#include "tests/unit/core/written_secrets.h"

#include <ctime>

namespace hw::test {

class RedactionTest : public Suite {
    Q_OBJECT

    static double cpuSecondsToRedact(const QString& text) {
        const std::clock_t start = std::clock();
        redacted(text);
        return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }

private slots:
    void masksEveryWayToWriteASecretAndNothingAroundIt_data() {
        QTest::addColumn<QString>("form");
        for (const QString& form : waysToWriteASecret())
            QTest::newRow(qPrintable(form.simplified())) << form;
    }
    void masksEveryWayToWriteASecretAndNothingAroundIt() {
        QFETCH(QString, form);
        const QString masked = redacted("db-1:5432 said " + form.arg("hunter2") + " on topic shop.orders");
        QVERIFY2(!masked.contains("hunter2"), qPrintable(masked));
        QVERIFY2(masked.startsWith("db-1:5432 said ") && masked.endsWith(" on topic shop.orders"),
                 qPrintable(masked));
        QCOMPARE(redacted(masked), masked);
    }

    void masksTheProofInASignedHeader() {
        const QString proof = "6629fae49393a05397450978507c4ef1";
        for (const char* form : {"Digest realm=\"db\", response=\"%1\"", "SignedHeaders=host, Signature=%1"})
            QVERIFY(!redacted(QString(form).arg(proof)).contains(proof));
    }

    void leavesTheEvidence_data() {
        QTest::addColumn<QString>("text");
        for (const char* text : {"maximum_key=9000",
                                 "http://host:5984/db/",
                                 "basic authentication failed",
                                 "password authentication failed for user \"app\"",
                                 "Access denied for 'app'@'db' (using password: YES)",
                                 "jdbc:oracle:thin:@db:1521/ORCL",
                                 "jdbc:sqlserver://db:1433;databaseName=shop;user=app@corp",
                                 "kafka://broker:9092?topic_prefix=shop_",
                                 "no answer from vault-secret:8200",
                                 "Unexpected token: null",
                                 "Unexpected token: keep7",
                                 "unexpected token: 'shop.orders_2026_archive'",
                                 "database.password is required",
                                 "errors:\ndatabase.password isn't set, or is empty",
                                 "column users.password varchar(255)",
                                 "tables public.password public.Orders",
                                 "topics shop.password shop-2",
                                 "public.password 42 rows",
                                 "Invalid database.password (too short)",
                                 "table public.password_resets has no primary key",
                                 R"(columns ["password","email"])",
                                 "table 'user_token': not found",
                                 "proxy.bypass=localhost",
                                 "{shop.public.user_credentials=UNKNOWN_TOPIC_OR_PARTITION}",
                                 "topic shop.auth.token: UNKNOWN_TOPIC_OR_PARTITION",
                                 "Could not read credentials: /etc/kafka/creds.properties",
                                 "index on (users.password,users.email)",
                                 R"(no row with user_id="42")",
                                 "ssl.keystore.location = /etc/kafka/keystore.jks",
                                 "message.key.columns=public.orders:id",
                                 "TopicAuthorizationException: Not authorized to access topics: [shop.tokens]"})
            QTest::newRow(text) << text;
    }
    void leavesTheEvidence() {
        QFETCH(QString, text);
        QCOMPARE(redacted(text), text);
    }

    void masksOnlyTheValue() {
        QCOMPARE(redacted("Server=db;Uid=sa;Pwd=x1;Database=shop"), "Server=db;Uid=sa;Pwd=***;Database=shop");
        QCOMPARE(redacted("jdbc:oracle:thin:scott/tiger@db:1521/ORCL"), "jdbc:oracle:thin:scott/***@db:1521/ORCL");
        QCOMPARE(redacted("http://a:b@one/,http://c:d@two/"), "http://***@one/,http://***@two/");
        QCOMPARE(redacted(R"({"password":"x","host":"db"})"), R"({"password":***,"host":"db"})");
        QCOMPARE(redacted("password= host=db"), "password= host=db");
        QCOMPARE(redacted("cut: password=\"sec"), "cut: password=***");
        QCOMPARE(redacted(QString("Bearer abcDEF12 ") + QChar(0xD83D)).left(10), "Bearer ***");
    }

    void aPasswordWithSpacesEndsBeforeTheEvidence() {
        for (const char* form :
             {"{user=app, password=%1} failed on orders, code=3", "password=%1 was refused by db-1, code=3",
              "user=app, password=%1 for table orders, code=3", "(user=app, password=%1 at db:5432)",
              "tried:\npassword=%1 host=db\n", "password=%1 is wrong (for orders)", "Invalid token: %1 at line 3",
              "values:\ndatabase.password %1\ndatabase.hostname db"}) {
            const QString masked = redacted(QString(form).arg("x9z"));
            QCOMPARE(masked, QString(form).replace("%1}", "%1").arg("***"));
        }
        QCOMPARE(redacted("Unexpected token: 8fj3Kd92Lx0qPw7Zr4bb"), "Unexpected token: ***");
    }

    void masksARememberedSecretThatIsEscapedOrInAnotherCase() {
        rememberSecrets(
            {{"a.password", "O'Neil<7>\\x"}, {"b.password", "Grüße\"2026"}, {"c.password", "marlin42"}});
        for (const char* written : {R"(O''Neil<7>\x)", R"(O\'Neil<7>\\x)", R"(O\u0027Neil\u003c7\u003E\\x)",
                                    R"(O''''Neil<7>\x)", R"(O\\u0027Neil\\u003c7\\u003e\\\\x)", R"(O'NEIL<7>\X)",
                                    R"(o''neil<7>\x)", R"(Gr\u00fc\u00dfe\"2026)", R"(Grüße""2026)", "MARLIN42"})
            QCOMPARE(redacted(QString(R"(a\"b near '%1' at db)").arg(written)), R"(a\"b near '***' at db)");
    }

    void anotherCaseOfAPasswordHidesNoName() {
        rememberSecrets(object("{'database.password': 'Warehouse', 'database.dbname': 'warehouse'}"));
        rememberSecrets(object("{'database.password': 'ShopOrders'}"));
        const QString evidence = "no schema WAREHOUSE or warehouse, table SHOPORDERS.ITEMS or topic shoporders";
        QCOMPARE(redacted(evidence), evidence);
        rememberSecrets(object("{'database.password': 'PAYROLL', 'database.dbname': 'payroll'}"));
        QCOMPARE(redacted("PAYROLL opens no payroll"), "*** opens no payroll");
    }

    void masksASecretOfAConfigurationWhereverItTurnsUp() {
        rememberSecrets(
            {{"database.password", "Tr0ub4dor&3"},
             {"producer.override.sasl.jaas.config", "M required username=\"app\" password=\"Jaas\\\"Pass9\";"},
             {"connection.url", "jdbc:sqlserver://db;user=sa;password={Br;ace}}77x}"},
             {"value.converter.basic.auth.user.info", "app:registry7"},
             {"source", QJsonObject{{"url", "https://rep:p%40ssW0rd@couch/db"},
                                    {"headers", QJsonObject{{"Authorization", "Basic dTpIZWFkM3JQYXNz"}}}}}});
        rememberSecretsIn("kafka://broker:9092?sasl_user=feed&sasl_password=S1nk%2FPass");
        rememberOwnSecret("https://chat.example/hook/8fj3Kd92Lx0qPw7Zr4");
        for (const char* secret : {"Tr0ub4dor&3", "Tr0ub4dor%263", "Jaas\"Pass9", "Jaas\\\"Pass9", "Br;ace}77x",
                                   "registry7", "p@ssW0rd", "Head3rPass", "S1nk/Pass", "8fj3Kd92Lx0qPw7Zr4"})
            QCOMPARE(redacted(QString("login with %1 failed").arg(secret)), "login with *** failed");
        QCOMPARE(redacted("xTr0ub4dor&3x at chat.example as feed"), "x***x at chat.example as feed");
        QVERIFY(redacted(QString(2000, '.') + "Tr0ub4do").endsWith(".***"));
        QCOMPARE(redactedByForm("Tr0ub4dor&3"), "Tr0ub4dor&3");
    }

    void aPasswordThatIsAWordOrANameLeavesTheEvidence() {
        rememberSecrets(object("{'database.password': 'postgres'}"));
        rememberSecrets(object("{'database.password': 'inventory', 'database.dbname': 'inventory'}"));
        rememberSecrets(object("{'url': 'jdbc:postgresql://db/billing?user=app&password=billing'}"));
        rememberSecrets(
            object("{'database.password': '${file:/secrets/db:password}', 'ssl.key.password': '5432'}"));
        rememberSecrets(object("{'database.password': 'swordfish'}"));
        const QString evidence = "postgres at db:5432 has no database \"inventory\" or billing, in topic "
                                 "swordfish.orders or http://couch/swordfish/ (${file:/secrets/db:password})";
        QCOMPARE(redacted(evidence), evidence);
        QCOMPARE(redacted("bad login 'swordfish'. password=postgres"), "bad login '***'. password=***");
    }

    void keepsABoundedNumberAndAlwaysItsOwn() {
        rememberOwnSecret("0wn-Passw0rd");
        rememberSecretsIn("password=F0rgotten#1");
        for (int batch = 0; batch < 20; ++batch) {
            QJsonObject configuration{{"in.use.password", "St1ll#InUse"}};
            for (int index = 0; index < 1000; ++index)
                configuration[QString("c%1.password").arg(index)] = QString("churn%1x%2").arg(batch).arg(index);
            rememberSecrets(configuration);
        }
        QCOMPARE(redacted("0wn-Passw0rd St1ll#InUse churn19x999 F0rgotten#1"), "*** *** *** F0rgotten#1");
    }

    void takesTimeInProportionToTheText_data() {
        QTest::addColumn<QString>("unit");
        for (const char* unit : {"://a:", "a", "password=\"", "password={", "password:[", "token ", "?a", "Basic ",
                                 "\\", "secret:{\\", "a:", "jdbc:oracle:thin:a/", "Invalid value ", "cookie=a; ",
                                 "token,\n", "pwd=a b ", "a.pwd b ", "''"})
            QTest::newRow(QByteArray(unit).toPercentEncoding(" =:/").constData()) << unit;
    }
    void takesTimeInProportionToTheText() {
        QFETCH(QString, unit);
        const double shorter = cpuSecondsToRedact(unit.repeated(10'000 / unit.size()));
        const double longer = cpuSecondsToRedact(unit.repeated(160'000 / unit.size()));
        QVERIFY2(longer < 64 * shorter + 0.05, qPrintable(QString("%1 s against %2 s").arg(longer).arg(shorter)));
    }
};

HW_SUITE(RedactionTest)

} // namespace hw::test

#include "redaction_test.moc"
