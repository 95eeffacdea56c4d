#include "models/clients/pgwire/sql_client.h"
#include "models/systems/postgres/slot_reading.h"
#include "tests/live/lab.h"
#include "tests/support/rig.h"

#include <QScopeGuard>

#include <csignal>

namespace hw::test {

class PostgresTest : public Suite {
    Q_OBJECT

    std::optional<Lab> lab;

    QString address() const { return lab->value("postgres"); }
    QString sql(const QString& statement) const {
        const Run result = run("psql", {"-XAtq", "-v", "ON_ERROR_STOP=1",
                                        "postgres://lab@" + address() + "/postgres", "-c", statement});
        [&] { QVERIFY2(result.code == 0, result.err); }();
        return QString::fromUtf8(result.out).trimmed();
    }
    QJsonObject source(const QString& role, const QJsonObject& more = {}) const {
        QJsonObject keys{{"name", "pg"},
                         {"type", "postgres"},
                         {"url", "postgres://" + address() + "/postgres"},
                         {"username", role},
                         {"password_file", write("right.pass", "s3cret\n")}};
        for (const QString& key : more.keys())
            keys[key] = more[key];
        return keys;
    }
    static QString problemWith(const QJsonObject& keys) {
        Rig rig(true);
        rig.watch({keys});
        rig.round();
        return rig.source().problem;
    }

private slots:
    void initTestCase() {
        lab.emplace(QStringList{"postgres"});
        sql("CREATE ROLE watcher LOGIN PASSWORD 's3cret' IN ROLE pg_monitor; CREATE ROLE plain LOGIN PASSWORD "
            "'s3cret';"
            "CREATE PUBLICATION some_tables FOR TABLE orders");
        sql("SELECT pg_create_logical_replication_slot('shop', 'pgoutput')");
        sql("SELECT pg_create_physical_replication_slot('standby')");
    }
    void cleanupTestCase() { lab.reset(); }

    void theFiguresAreTheServers() {
        sql("INSERT INTO orders (item) SELECT repeat('x', 100) FROM generate_series(1, 20000)");
        const QString held =
            "SELECT pg_current_wal_insert_lsn() - restart_lsn FROM pg_replication_slots WHERE slot_name = 'shop'";
        const qint64 before = sql(held).toLongLong();
        Rig rig(true);
        rig.watch({source("watcher")});
        rig.round();
        const PipelineSummary slot = rig.pipeline("shop");
        const qint64 retained = slot.values["retained_bytes"].toInteger();
        QVERIFY(before > 2'000'000 && retained >= before - 40 && retained <= sql(held).toLongLong());
        QCOMPARE(slot.state, "inactive");
        QCOMPARE(rig.pipeline("standby").state, "absent");
        const QStringList lacking = slot.transit.holding->unpublished.value().value("some_tables").tables;
        QVERIFY(lacking.contains("public.customers") && !lacking.contains("public.orders"));
    }

    void whatAPublicationLeavesOutIsRead() {
        sql("CREATE PUBLICATION everything FOR ALL TABLES;"
            "CREATE PUBLICATION only_inserts FOR ALL TABLES WITH (publish = 'insert');"
            "CREATE PUBLICATION some_rows FOR TABLE orders WHERE (id > 5), customers");
        Rig rig(true);
        rig.watch({source("plain")});
        rig.round();
        const auto unpublished = rig.pipeline("shop").transit.holding->unpublished.value();
        QCOMPARE(unpublished.keys(), QStringList({"everything", "only_inserts", "some_rows", "some_tables"}));
        QVERIFY(unpublished["everything"] == Unpublished{});
        QVERIFY(unpublished["only_inserts"] == (Unpublished{.operations = {"updates", "deletes"}}));
        QCOMPARE(unpublished["some_rows"].filteredTables, QStringList{"public.orders"});
        sql("DROP PUBLICATION everything, only_inserts, some_rows");
    }

    void columnListsAndReplicaIdentitiesAreRead() {
        for (const char* table : {"by_code", "by_both", "plain"})
            sql(QString(
                    "CREATE TABLE %1 (id int PRIMARY KEY, code int NOT NULL, gone int); ALTER TABLE %1 DROP gone")
                    .arg(table));
        sql("CREATE UNIQUE INDEX codes ON by_code (code) INCLUDE (id);"
            "ALTER TABLE by_code REPLICA IDENTITY USING INDEX codes;"
            "CREATE UNIQUE INDEX pairs ON by_both (code, id); ALTER TABLE by_both REPLICA IDENTITY USING INDEX "
            "pairs;"
            "CREATE PUBLICATION columns FOR TABLE plain (id), by_both (id, code), by_code");
        Rig rig(true);
        rig.watch({source("plain")});
        rig.round();
        const Holding holding = *rig.pipeline("shop").transit.holding;
        QCOMPARE(holding.tables.deletedWithoutKey, QStringList{"public.by_code"});
        QCOMPARE(holding.unpublished.value().value("columns").narrowedTables, QStringList{"public.plain"});
        sql("DROP PUBLICATION columns; DROP TABLE by_code, by_both, plain");
    }

    void partitionsAndUnloggedTablesAreRead() {
        sql("CREATE TABLE sales (id int) PARTITION BY RANGE (id);"
            "CREATE TABLE sales_low PARTITION OF sales FOR VALUES FROM (0) TO (10);"
            "CREATE TABLE sales_high PARTITION OF sales FOR VALUES FROM (10) TO (20);"
            "CREATE TABLE unparted (id int) PARTITION BY RANGE (id);"
            "CREATE UNLOGGED TABLE \"Scratch\" (id int);"
            "CREATE PUBLICATION by_parts FOR ALL TABLES;"
            "CREATE PUBLICATION as_whole FOR TABLE sales WITH (publish_via_partition_root)");
        Rig rig(true);
        rig.watch({source("plain")});
        rig.round();
        const Holding holding = *rig.pipeline("shop").transit.holding;
        const auto unpublished = holding.unpublished.value();
        using Names = QMap<QString, QStringList>;
        QCOMPARE(unpublished["by_parts"].sentAs,
                 Names({{"public.sales", {"public.sales_high", "public.sales_low"}}}));
        QCOMPARE(unpublished["as_whole"].sentAs,
                 Names({{"public.sales_high", {"public.sales"}}, {"public.sales_low", {"public.sales"}}}));
        QCOMPARE(unpublished["as_whole"].tables.filter(QRegularExpression("sales|unparted|Scratch|orders")),
                 QStringList{"public.orders"});
        QCOMPARE(unpublished["some_tables"].tables.filter("sales").size(), 3);
        QCOMPARE(holding.tables.unlogged, QStringList{"public.Scratch"});
        QVERIFY(holding.tables.inLowerCase.value().contains({"public.scratch", "public.sales", "public.orders"}));
        sql("DROP PUBLICATION by_parts, as_whole; DROP TABLE sales, unparted, \"Scratch\"");
    }

    void aSlotThatIsCreatedAgainHasSkippedWhatWaited() {
        const QString create = "SELECT pg_create_logical_replication_slot('again', 'test_decoding')";
        const QString drop = "SELECT pg_drop_replication_slot('again')";
        const QString waiting = "SELECT count(*) FROM pg_logical_slot_peek_changes('again', NULL, NULL) "
                                "WHERE data LIKE '%INSERT%'";
        sql(create);
        sql("INSERT INTO orders (item) VALUES ('skipped')");
        QCOMPARE(sql(waiting), "1");
        Rig rig(true);
        rig.watch({source("watcher")}, object("{'rules': {'open_after': '1s'}}"));
        rig.round();
        sql(drop);
        rig.round();
        sql(create);
        QCOMPARE(sql(waiting), "0");
        QVERIFY(rig.until([&] { return rig.rules("again") == "recreated"; }));
        QVERIFY(!rig.pipeline("again").transit.completeUpTo);
        QCOMPARE(rig.rules("shop"), "");
        sql(drop);
    }

    void rowsComeAsCockroachDbsJobsAreRead() {
        HttpClient waits;
        const auto client = connectForRows(waits, {.parameters = {{"host", "127.0.0.1"},
                                                                  {"port", address().section(':', 1)},
                                                                  {"user", "lab"},
                                                                  {"dbname", "postgres"}}});
        const SqlAnswer answer = QCoro::waitFor(client->rows(R"(SET LOCAL timezone = 'Asia/Kolkata'; SELECT
            1053639803034894337 AS job_id, 1790000000000323123.0000000007 AS high_water_timestamp, NULL AS error,
            '2026-12-25 13:00:00.5'::timestamp AS created, '2026-12-25 13:00:00Z'::timestamptz AS now,
            ARRAY['shop.public.orders', 'a "b", c'] AS full_table_names, '{}'::text[] AS none)"))
                                     .value();
        const QJsonValue row = answer.rows.at(0);
        QCOMPARE(row["job_id"], "1053639803034894337");
        QCOMPARE(row["high_water_timestamp"], "1790000000000323123.0000000007");
        QVERIFY(row["error"].isNull());
        QCOMPARE(row["created"], "2026-12-25T13:00:00.5Z");
        QCOMPARE(row["now"], "2026-12-25T18:30:00+05:30");
        QCOMPARE(row["full_table_names"], QJsonArray({"shop.public.orders", R"(a "b", c)"}));
        QCOMPARE(row["none"], QJsonArray());
        HW_CONTAINS(QCoro::waitFor(client->rows("CREATE TABLE public.made ()")).value().error,
                    "read-only transaction");
    }

    void aCockroachDbSourceReachesTheSqlPortAndNamesItsVirtualCluster() {
        QJsonObject keys = source("watcher", {{"type", "cockroachdb"}});
        keys["sql_url"] = keys.take("url");
        HW_CONTAINS(problemWith(keys),
                    "SHOW CHANGEFEED JOBS failed: CockroachDB at " + address() + " says: syntax error");
        keys["cluster"] = "main";
        HW_CONTAINS(problemWith(keys), R"(unrecognized configuration parameter "cluster")");
    }

    void aRoleWithNoRightsStillSeesTheSlots() { QCOMPARE(problemWith(source("plain")), ""); }

    void loginsThatFailSayWhy() {
        HW_CONTAINS(problemWith(source("watcher", {{"password_file", write("wrong.pass", "guess")}})),
                    "password authentication failed");
        HW_CONTAINS(problemWith(source("watcher", {{"url", "postgres://" + address() + "/absent"}})),
                    "database \"absent\" does not exist");
    }

    void theCertificateIsChecked() {
        Rig rig(true);
        rig.watch({source("watcher", {{"ca_file", lab->file("postgres/server.crt")}})});
        rig.round();
        QCOMPARE(rig.source().problem, "");
        QCOMPARE(sql("SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) "
                     "WHERE application_name = 'highwater'"),
                 "t");
        QCOMPARE(run("openssl", {"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=other", "-keyout",
                                 path("other.key"), "-out", path("other.crt")})
                     .code,
                 0);
        HW_CONTAINS(problemWith(source("watcher", {{"ca_file", path("other.crt")}})), "certificate verify failed");
    }

    void aServerThatHangsIsUnknownAndComesBack() {
        Rig rig(true);
        rig.watch({source("watcher", {{"timeout", "2s"}})});
        rig.round();
        const int backend = sql("SELECT pid FROM pg_stat_activity WHERE application_name = 'highwater' ORDER BY "
                                "backend_start DESC LIMIT 1")
                                .toInt();
        QVERIFY(backend > 1);
        QCOMPARE(::kill(backend, SIGSTOP), 0);
        const auto thaw = qScopeGuard([backend] { ::kill(backend, SIGCONT); });
        rig.round();
        HW_CONTAINS(rig.source().problem, "no answer from PostgreSQL");
        QVERIFY(rig.until([&] { return rig.source().problem.isEmpty(); }));
    }

    void statementsAreReadOnlyAndTimed() {
        sql("ALTER ROLE watcher SET log_statement = 'all'");
        QCOMPARE(problemWith(source("watcher", {{"timeout", "5s"}})), "");
        const QString log = QString::fromUtf8(contentOf(lab->file("postgres.log")));
        QVERIFY(log.count("LOG:  statement: ") >= 2);
        QCOMPARE(log.count("LOG:  statement: BEGIN READ ONLY; SET LOCAL statement_timeout = 4500;"),
                 log.count("LOG:  statement: "));
    }
};

HW_SUITE(PostgresTest)

} // namespace hw::test

#include "postgres_test.moc"
