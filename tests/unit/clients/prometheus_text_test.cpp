#include "models/clients/prometheus/metric_sieve.h"
#include "models/clients/prometheus/prometheus_text.h"
#include "tests/support/suite.h"

#include <array>

namespace hw::test {

class PrometheusTextTest : public Suite {
    Q_OBJECT

    /// "name|type|label a|value" for each sample whose name begins with "lag".
    static QStringList samplesIn(const QByteArray& text) {
        QStringList seen;
        const auto note = [&](const MetricLine& line) {
            seen << QString("%1|%2|%3|%4")
                        .arg(QLatin1String(line.name), QLatin1String(line.type), line.label("a"))
                        .arg(line.value);
        };
        const auto scanned = scanMetrics(text, prefixes, note);
        return scanned ? seen : QStringList{scanned.error().message};
    }

    static constexpr std::array<std::string_view, 1> prefixes{"lag"};

private slots:
    void everyFormThatTheSpecificationsAllowIsRead_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("sample");
        const auto row = [](const char* name, const QByteArray& text, const QString& sample) {
            QTest::newRow(name) << text << sample;
        };
        row("leading blanks", " \tlag 1 \n", "lag|||1");
        row("blanks between tokens", "lag \t{ b = \"x\" ,\ta\t= \"y\" , } 2\n", "lag||y|2");
        row("blanks in TYPE", "  #\tTYPE  lag \tgauge \nlag 3\n", "lag|gauge||3");
        row("comment", "# TYPE lag gauge\n# TYPED lag counter\n# HELP lag TYPE x\nlag 3\n", "lag|gauge||3");
        row("escapes", "lag{b=\"\\\\\",a=\"\\\"x\\\",\\n#}\"} 4\n", "lag||\"x\",\n#}|4");
        row("label within a value", "lag{b=\",a=\\\"no\\\"\"} 4\n", "lag|||4");
        row("infinity", "lag{} -Inf -3982045\n", "lag|||-inf");
        row("not a number", "lag Nan\n", "lag|||nan");
        row("exemplar", "lag{a=\"x\"} 5 17.5 # {a=\"trace\"} 0.67 18.5\n", "lag||x|5");
        row("exemplar without labels", "lag 6 # {} 0.054\n", "lag|||6");
        row("counter", "# TYPE lag counter\nlag_total 007\n", "lag_total|counter||7");
        row("end marker", "lag .5\n# EOF", "lag|||0.5");
        row("quoted names", "# TYPE \"lag.max\" gauge\n{\"lag.max\",\"a\"=\"x\"} 8\n", "lag.max|gauge|x|8");
        row("cut short", "lag 1\n# EO", "sent metrics that are cut short, or are not metrics");
    }
    void everyFormThatTheSpecificationsAllowIsRead() {
        QFETCH(QByteArray, text);
        QFETCH(QString, sample);
        QCOMPARE(samplesIn(text), QStringList{sample});
        // The sieve leaves the beginning of a reply alone.
        QByteArray sifted;
        metricSieve(prefixes)(QByteArray("other 0\n").repeated(1000) + text, sifted);
        QCOMPARE(samplesIn(sifted), QStringList{sample});
    }

    void siftingWholeHistogramsLosesNoWantedLine_data() {
        QTest::addColumn<QByteArray>("text");
        const QByteArray other = "# TYPE sql_latency histogram\nsql_latency_bucket{le=\"1\"} 1\n";
        QTest::newRow("declared") << other + "# TYPE lag_sum gauge\nlag_sum 1\n";
        QTest::newRow("undeclared") << other + "lag_sum 1\n# TYPE more gauge\n";
        QTest::newRow("last") << other + "lag_sum 1\n";
        QTest::newRow("between undeclared ones") << other + "lag_sum 1\nsql_latency_max 2\n";
        QTest::newRow("after an exemplar") << other + "sql_latency_count 1 # {} 1\nlag_sum 1\n";
        QTest::newRow("after an empty one") << QByteArray("# TYPE sql_latency histogram\nlag_sum 1\n");
        QTest::newRow("comments first")
            << QByteArray("# TYPE sql_latency histogram\nlag_sum 1\nsql_latency_sum 2\n");
        QTest::newRow("part of one") << QByteArray("# TYPE lag histogram\nlag_sum 1\nlag_count 2\n");
    }
    void siftingWholeHistogramsLosesNoWantedLine() {
        QFETCH(QByteArray, text);
        static constexpr std::array<std::string_view, 1> sum{"lag_sum"};
        QByteArray sifted;
        metricSieve(sum)(QByteArray("other 0\n").repeated(1000) + text, sifted);
        QVERIFY(sifted.endsWith("\nlag_sum 1\n"));
        QVERIFY(!sifted.contains("sql_latency"));
    }

    void whatIsExceptedIsDroppedFromAWantedHistogram() {
        static constexpr std::array<std::string_view, 1> buckets{"lag_seconds_bucket"};
        const QByteArray declaration = "# TYPE lag_seconds histogram\n";
        const QByteArray samples = "lag_seconds_bucket{le=\"1\"} 1\nlag_seconds_count 1\n";
        const QByteArray text = QByteArray("other 0\n").repeated(1000) + declaration + samples + "other 1\n";
        QByteArray whole;
        metricSieve(prefixes)(text, whole);
        QVERIFY(whole.endsWith(declaration + samples));
        QByteArray part;
        metricSieve(prefixes, buckets)(text, part);
        QVERIFY(part.endsWith(declaration + "lag_seconds_count 1\n"));
    }

    void noLineTakesItsNameTypeOrLabelsFromTheOneBefore() {
        const QByteArray text = "other{a=\"0\"} 0\n"
                                "other{a=\"1\"} 0\n"
                                "lag{a=\"1\"} 1\n"
                                "# TYPE lag gauge\r\n"
                                "lag{a=\"}\"} 2 1790000000000\n"
                                "lag{a=\"unclosed\" 9\n"
                                "lag{a=\"3\"} three\n"
                                "lag{a=\"4\"}\t+4e0\r\n"
                                "lag 5\n"
                                "lag\n"
                                "\n"
                                "lag{a=\"6\"} 6\n"
                                "lag_max{a=\"7\"} 7\n"
                                "log_max{a=\"8\"} 8\n"
                                "# TYPE other counter\n"
                                "lag_max{a=\"9\"} 9\n";
        const QStringList seen = samplesIn(text);
        QCOMPARE(seen, QStringList({"lag||1|1", "lag|gauge|}|2", "lag|gauge|4|4", "lag|gauge||5", "lag|gauge|6|6",
                                    "lag_max||7|7", "lag_max||9|9"}));
    }
};

HW_SUITE(PrometheusTextTest)

} // namespace hw::test

#include "prometheus_text_test.moc"
