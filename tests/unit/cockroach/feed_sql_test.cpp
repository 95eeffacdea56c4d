#include "models/systems/cockroach/statement.h"
#include "tests/support/suite.h"
#include "tests/unit/cockroach/feed_story.h"

namespace hw::test {

/// What a stopped feed is told to do, and the SQL for it.
class FeedSqlTest : public Suite {
    Q_OBJECT

    static QString pausedFor(const QString& error) {
        return "job failed (" + error + ") but is being paused because of on_error=pause";
    }

private slots:
    void theAdviceAndTheSqlFitHowTheJobStopped_data() {
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("error");
        QTest::addColumn<QString>("step");
        QTest::addColumn<QString>("options");
        const QString collected = "batch timestamp must be after replica GC threshold";
        const QString fromHighWater = "cursor = '1789999995000323123.0000000007'";
        const QString scan = "initial_scan = 'yes'";
        QTest::newRow("paused") << "paused" << pausedFor("boom") << "Then resume the job." << "";
        QTest::newRow("paused, cut short")
            << "paused" << pausedFor(QString("boom ").repeated(600)) << "Then resume the job." << "";
        QTest::newRow("paused, collected") << "paused" << pausedFor(collected) << "with an initial scan" << scan;
        QTest::newRow("paused, bare reason") << "paused" << collected << "with an initial scan" << scan;
        QTest::newRow("failed") << "failed" << "boom" << fromHighWater << fromHighWater;
        QTest::newRow("collected") << "failed" << collected << "with an initial scan" << scan;
        QTest::newRow("expired") << "canceled" << "exceeds job configured limit of 96h" << "with an initial scan"
                                 << scan;
        QTest::newRow("offline") << "failed" << "cannot target offline table: orders" << "back online" << scan;
        QTest::newRow("dropped") << "failed" << "\"orders\" was dropped" << "without the dropped table" << "";
        QTest::newRow("schema") << "paused"
                                << pausedFor("shut down due to schema change and schema_change_policy=\"stop\": "
                                             "schema change occurred at 1789999995000323123.0000000008")
                                << "Prepare the consumers" << "cursor = '1789999995000323123.0000000008'";
    }
    void theAdviceAndTheSqlFitHowTheJobStopped() {
        QFETCH(QString, status);
        QFETCH(QString, error);
        QFETCH(QString, step);
        QFETCH(QString, options);
        FeedStory story(5s, "on_error = 'pause'");
        story.stop(status, error);
        story.rig.round(20min);
        QCOMPARE(story.rig.finding("1", "failed").severity, Health::Critical);
        QCOMPARE(story.instructions().size(), 1);
        HW_CONTAINS(story.instructions().first(), step);
        QCOMPARE(story.sql("failed", "Resume"), step.contains("resume") ? "RESUME JOB 1;" : "none");
        if (options.isEmpty())
            QCOMPARE(story.sql("failed", "Re-create"), "none");
        else
            HW_CONTAINS(story.sql("failed", "Re-create"),
                        "CREATE CHANGEFEED FOR TABLE \"shop\".\"public\".\"orders\" INTO 'kafka://b:9092' WITH " +
                            options + ", on_error = 'pause';");
    }

    void aReasonThatAPersonGaveForAPauseIsNoFailure() {
        FeedStory story(5s, "on_error = 'pause'");
        story.stop("paused", "the sink is being moved");
        QCOMPARE(story.state(), "paused");
        QCOMPARE(story.rig.rules("1"), "");
    }

    void aCursorIsOfferedOnlyWhileItsHistoryLasts() {
        FeedStory story(5s, "cursor = '-1h', no_initial_scan");
        story.cluster.ttlSeconds = 3600;
        story.play(11min, 1);
        story.stop("failed", "boom");
        HW_CONTAINS(story.sql("failed", "Re-create"), "WITH cursor = '1790000655000323123.0000000007';");
        story.rig.round(2h);
        HW_CONTAINS(story.sql("failed", "Re-create"), "WITH initial_scan = 'yes';");
        HW_CONTAINS(story.instructions().join(' '), "create a new feed with an initial scan.");
    }

    void stringsAndTheSinksSettingsSurvive() {
        const auto statement = cockroach::Statement::parse(
            R"(CREATE CHANGEFEED FOR TABLE "Or""ders" FAMILY f, TABLE shop.items INTO )"
            "'kafka://b:9092?topic_prefix=cdc_&sasl_password=hunter2&tls_enabled=true' "
            "WITH OPTIONS (kafka_sink_config = e'{\\n\\t\"ClientID\": \"it\\'s \\\\\\\\ \\u00e9\"\\n}')");
        QCOMPARE(statement.options["kafka_sink_config"],
                 QString::fromUtf8("{\n\t\"ClientID\": \"it's \\\\ é\"\n}"));
        const QString text = statement.withFullNames({"shop.public.items", "shop.eu.Or\"ders"}).value().text();
        QCOMPARE(
            text,
            QString::fromUtf8(
                R"(CREATE CHANGEFEED FOR TABLE "shop"."eu"."Or""ders" FAMILY f, TABLE "shop"."public"."items" )"
                "INTO 'kafka://b:9092?topic_prefix=cdc_&sasl_password=***&tls_enabled=true' "
                "WITH kafka_sink_config = e'{\\n\\x09\"ClientID\": \"it\\'s \\\\\\\\ é\"\\n}'"));
        QCOMPARE(cockroach::Statement::parse(text).options, statement.options);
    }

    void aStatementIsRebuiltOnlyWithNamesThatMeanTheSameInAnyDatabase() {
        using cockroach::Statement;
        const auto query = Statement::parse("CREATE CHANGEFEED INTO 'gs://b' AS SELECT extract(day FROM at), a IS "
                                            "DISTINCT FROM b FROM rides WHERE c = 'AS'");
        const Statement renamed = query.withFullNames({"movr.public.rides"}).value();
        HW_CONTAINS(renamed.text(), R"(DISTINCT FROM b FROM "movr"."public"."rides" WHERE c = 'AS')");
        QVERIFY(Statement::parse(renamed.text()).doesTheWorkOf(query));
        QVERIFY(!query.withFullNames({}));
        QVERIFY(!query.withFullNames({"movr.public.trips"}));
        QVERIFY(!query.withFullNames({"movr.eu.rides", "movr.us.rides"}));
        QVERIFY(Statement::parse("CREATE CHANGEFEED FOR TABLE a.b.c INTO 'gs://b'").withFullNames({}));
    }
};

HW_SUITE(FeedSqlTest)

} // namespace hw::test

#include "feed_sql_test.moc"
