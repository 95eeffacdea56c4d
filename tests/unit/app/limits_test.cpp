#include "models/text/json.h"
#include "tests/support/fake_cluster.h"
#include "tests/support/fake_couch.h"
#include "tests/support/flood_server.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"
#include "tests/support/system/process_use.h"

#include <QEventLoop>
#include <QProcess>
#include <QTimer>

#include <random>

namespace hw::test {

/// Input past each limit, given to the program itself under a cap on memory and time.
class LimitsTest : public Suite {
    Q_OBJECT

    /// The sanitizer ends a process that passes the cap, and one that takes too long is killed.
    static Run capped(const QStringList& arguments) {
        return run(highwaterProgram(), arguments,
                   {{"ASAN_OPTIONS", "hard_rss_limit_mb=1000:quarantine_size_mb=16"}}, {}, 2min);
    }
    void expectRefusal(const QStringList& arguments, const QString& cause) {
        const Run refused = capped(arguments);
        QVERIFY2(refused.code == 3, refused.err.left(2000).constData());
        HW_CONTAINS((refused.out + refused.err).left(2000), cause);
    }
    void expectReplyRefused(const FakeServer::Reply& reply, const QString& cause) {
        FakeServer server;
        server.answer = [&](const FakeServer::Request& request) {
            return request.path() == "/" ? reply : FakeServer::Reply{404};
        };
        expectRefusal(
            {"check", "--workspace",
             write("w.json",
                   workspaceOf({QJsonObject{
                       {"name", "s"}, {"type", "couchdb"}, {"url", server.url()}, {"timeout", "100s"}}}))},
            cause);
    }

    struct Measured {
        QJsonObject verdict;
        QByteArray err;
        qint64 megabytes = 0;
        qint64 threads = 0;

        /// Why each source could not be read, by its name.
        QMap<QString, QString> problems() const {
            QMap<QString, QString> found;
            for (const auto& entry : verdict["sources"].toArray())
                found.insert(entry.toObject().value("name").toString(), entry.toObject().value("error").toString());
            return found;
        }
    };
    /// `check` under the usual limit on descriptors, with its peaks. It is killed past 1 GB or five minutes.
    Measured measuredCheck(const QJsonArray& sources) const {
        const QString workspace = write("measured.json", workspaceOf(sources));
        QProcess process;
#ifdef Q_OS_UNIX
        process.start("sh", {"-c", R"(ulimit -n 1024; export ASAN_OPTIONS=quarantine_size_mb=16; exec "$@")", "sh",
                             highwaterProgram(), "check", "--json", "--workspace", workspace});
#else
        process.start(highwaterProgram(), {"check", "--json", "--workspace", workspace});
#endif
        Measured measured;
        const QDeadlineTimer deadline(5min);
        QTimer sampler;
        connect(&sampler, &QTimer::timeout, &sampler, [&] {
            const ProcessUse use = useOfProcess(process.processId());
            measured.megabytes = std::max(measured.megabytes, use.megabytes);
            measured.threads = std::max(measured.threads, use.threads);
            if (measured.megabytes > 1000 || deadline.hasExpired())
                process.kill();
        });
        sampler.start(10);
        QEventLoop loop;
        connect(&process, &QProcess::finished, &loop, &QEventLoop::quit);
        loop.exec();
        measured.verdict = Run{.out = process.readAllStandardOutput()}.json();
        measured.err = process.readAllStandardError();
        qInfo("%lld MB, %lld threads", measured.megabytes, measured.threads);
        return measured;
    }
    static QJsonObject couchSource(const QString& name, const QString& url) {
        return {{"name", name}, {"type", "couchdb"}, {"url", url}, {"timeout", "100s"}, {"poll_interval", "1s"}};
    }
    static QJsonObject brokerSource(const QString& name, const QString& url) {
        return {{"name", name},
                {"type", "kafka"},
                {"timeout", "100s"},
                {"poll_interval", "1s"},
                {"brokers", QJsonArray{QJsonObject{{"metrics_url", url}}}}};
    }

private slots:
    void aReplyToAPostThatNeverEnds() {
        const FloodServer server({.size = 2'000'000'000});
        const Measured check = measuredCheck({couchSource("login", server.url().replace("//", "//me:pw@"))});
        HW_CONTAINS(check.problems()["login"], "larger than 128 MB");
        QVERIFY(server.sent() < 200'000'000);
        // Under ASan the program starts at 300 MB, and a buffer that grows is copied.
        QVERIFY(check.megabytes > 128 && check.megabytes < 800);
    }

    void aRefusalThatNeverEnds() {
        const FloodServer server({.status = 401, .size = 2'000'000'000});
        const Measured check = measuredCheck({couchSource("refusing", server.url())});
        HW_CONTAINS(check.problems()["refusing"], "larger than 128 MB");
#ifdef Q_OS_LINUX
        // Elsewhere the connection cannot be closed from outside, and a busy machine takes in far more.
        QVERIFY(check.megabytes < 700);
#endif
    }

    void manyLargeRepliesShareOneBudgetAndSpareAHealthySource() {
        constexpr int count = 30;
        const FloodServer servers({.size = 24'000'000, .ending = "{}", .ports = count});
        FakeCouch healthy;
        QJsonArray sources;
        for (int index = 0; index < count; ++index)
            sources << couchSource(QString::number(index), servers.url(index));
        sources << couchSource("healthy", healthy.url());
        const Measured check = measuredCheck(sources);
        QMap<QString, QString> problems = check.problems();
        QVERIFY2(problems.size() == count + 1, check.err.left(2000).constData());
        QCOMPARE(problems.take("healthy"), QString());
        // Each was read to its end.
        for (const QString& problem : std::as_const(problems))
            HW_CONTAINS(problem, "answered, but not with");
        QVERIFY(check.megabytes < 700);
    }

    void exportersAreSiftedAsTheyArrive() {
        const QByteArray bulk =
            "kafka_server_brokertopicmetrics_bytesin_total{topic=\"" + QByteArray(200, 't') + "\"} 1\n";
        const auto checkOf = [&](qint64 size) {
            // On a busy machine, a reply that begins at once can outrun the limit on what Qt reads ahead.
            const FloodServer server(
                {.unit = "kafka_server_replicafetchermanager_deadthreadcount 0\n" + bulk.repeated(1000),
                 .size = size,
                 .delay = 500ms});
            return measuredCheck({brokerSource("kafka", server.url())});
        };
        const Measured small = checkOf(1);
        const Measured large = checkOf(120'000'000);
        QCOMPARE(large.problems(), (QMap<QString, QString>{{"kafka", {}}}));
        QVERIFY(large.megabytes < small.megabytes + 60);
    }

    void aThousandSourcesShareAFewThreadsAndAThousandDescriptors() {
        constexpr int count = 1000;
        const FloodServer servers(
            {.unit = "kafka_server_replicafetchermanager_deadthreadcount 0\n", .size = 1, .ports = count});
        QJsonArray sources;
        for (int index = 0; index < count; ++index)
            sources << brokerSource(QString::number(index), servers.url(index));
        const Measured check = measuredCheck(sources);
        const QMap<QString, QString> problems = check.problems();
        QVERIFY2(problems.size() == count, check.err.left(2000).constData());
        for (const QString& problem : problems)
            QCOMPARE(problem, QString());
        QVERIFY(check.threads > 1 && check.threads <= 32);
    }

    void aReplyThatNeverEnds() {
        expectReplyRefused({.manner = FakeServer::Reply::Manner::Endless}, "larger than 128 MB");
    }

    void aReplyThatUnpacksToAGigabyte() {
        const QByteArray bomb = gzipped(QByteArray(1'000'000'000, '\0'));
        QVERIFY(bomb.size() > 100'000 && bomb.size() < 10'000'000);
        expectReplyRefused({200, bomb, {"Content-Encoding: gzip"}}, "larger than 128 MB");
    }

    void jsonWithTooManyValues() {
        expectReplyRefused({200, '[' + QByteArray("1,").repeated(50'000'000) + "1]"},
                           "needs more than 128 MB of memory");
        expectReplyRefused({200, '[' + QByteArray("[[[[[[[[1]]]]]]]],").repeated(2'000'000) + "1]"},
                           "needs more than 128 MB of memory");
    }

    void signsWithinStringsAreNoValues() {
        const QByteArray text = compactJson(QJsonArray{"\"", QString("[a,").repeated(2'000'000)});
        expectReplyRefused({200, text}, "404");
    }

    void theLimitOnParsedJsonRisesWithTheLimitOnReplies() {
        const FloodServer server({.size = 1, .ending = '[' + QByteArray("1,").repeated(5'000'000) + "1]"});
        QJsonObject raised = couchSource("raised", server.url());
        raised["max_reply_mb"] = 200;
        const auto problems = measuredCheck({couchSource("usual", server.url()), raised}).problems();
        HW_CONTAINS(problems["usual"], "needs more than 128 MB of memory: raise max_reply_mb");
        HW_CONTAINS(problems["raised"], "answered, but not with");
    }

    void tooManySeries() {
        const Clock clock;
        FakeCluster cluster(clock);
        for (int label = 0; label < 600'000; ++label)
            cluster.metrics[1] += "changefeed_running{scope=\"" + QByteArray::number(label) + "\"} 1\n";
        const Run partial = capped(
            {"check", "--workspace",
             write("w.json",
                   workspaceOf({object(
                       "{'name': 's', 'type': 'cockroachdb', 'timeout': '100s', 'poll_interval': '1s', 'url': '" +
                       cluster.url() + "'}")}))});
        QCOMPARE(partial.code, 1);
        HW_CONTAINS(partial.out, "more than 250,000 changefeed series");
    }

    void filesThatAreTooDeepOrTooLarge() {
        const QString deep = write("deep.json", QByteArray("{\"a\":").repeated(100'000));
        expectRefusal({"check", "--workspace", deep}, "nested");
        expectRefusal({"diff", "--source-file", deep, "--target-file", deep}, "nested");
        expectRefusal({"timeline", deep}, "deep.json");
        const QString line = write("line.json", "{\"id\": \"" + QByteArray(17'000'000, 'a'));
        expectRefusal({"check", "--workspace", line}, "larger than 16 MB");
    }

    void anIncidentFileWithAnyBytesChangedIsShownOrRefused() {
        const QByteArray good = contentOf(checkoutPath("tests/unit/app/version-1.highwater"));
        std::mt19937 random(3);
        int shown = 0;
        for (int trial = 0; trial < 24; ++trial) {
            QByteArray bytes = good;
            for (int changed = 0; changed < 1 + trial % 6 * 4;) {
                // Most of the file is the unused part of pages.
                if (char& byte = bytes[static_cast<qsizetype>(random() % bytes.size())]; byte != 0) {
                    byte = static_cast<char>(random());
                    ++changed;
                }
            }
            const Run report = capped({"report", write("changed.highwater", bytes), "--format", "html"});
            QVERIFY2(report.code == 0 || (report.code == 3 && report.err.contains("changed.highwater")),
                     report.err.left(2000).constData());
            shown += report.code == 0 ? 1 : 0;
        }
        QVERIFY(shown > 0);
    }
};

HW_SUITE(LimitsTest)

} // namespace hw::test

#include "limits_test.moc"
