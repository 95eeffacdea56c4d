#include "models/clients/http/http_client.h"
#include "models/clients/http/lanes.h"
#include "tests/support/suite.h"

namespace hw::test {

class LanesTest : public Suite {
    Q_OBJECT

    /// Tasks that wait until the client is stopped, and then all end at once.
    struct Tasks {
        HttpClient http;
        QList<qsizetype> begun;
        qsizetype ended = 0;

        QCoro::Task<> hang(qsizetype number) {
            begun << number;
            co_await http.pause(1h);
            ++ended;
        }
        QCoro::Task<> runAll(qsizetype count, int lanes) {
            return forEachInLanes(count, lanes, [this](qsizetype number) { return hang(number); });
        }
    };

private slots:
    void tasksThatHangFillEveryLaneAndNoMore() {
        for (const qsizetype count : {20, 1000}) {
            Tasks tasks;
            QCoro::Task<> all = tasks.runAll(count, 16);
            QCOMPARE(tasks.begun.size(), 1);
            QTRY_COMPARE(tasks.begun.size(), 16);
            QTest::qWait(100);
            QCOMPARE(tasks.begun.size(), 16);

            tasks.http.stop();
            QCoro::waitFor(std::move(all));
            QCOMPARE(tasks.ended, count);
            QCOMPARE(QSet(tasks.begun.begin(), tasks.begun.end()).size(), count);
        }
    }

    void tasksThatNeedNoWaitAreDoneAtOnce() {
        for (const qsizetype count : {0, 1, 50}) {
            Tasks tasks;
            tasks.http.stop();
            const QCoro::Task<> all = tasks.runAll(count, 4);
            QVERIFY(all.isReady());
            QCOMPARE(tasks.ended, count);
        }
    }
};

HW_SUITE(LanesTest)

} // namespace hw::test

#include "lanes_test.moc"
