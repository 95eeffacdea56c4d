#include "models/core/key_file.h"
#include "tests/support/fake_brokers.h"
#include "tests/support/fake_connect.h"
#include "tests/support/station.h"
#include "tests/support/suite.h"

#include <QFile>
#include <QJsonArray>

namespace hw::test {

/// Files other than the history, on a disk that does not answer.
class HungFilesTest : public Suite {
    Q_OBJECT

    /// Puts a pipe in the file's place, which keeps whoever opens it waiting.
    class HungFile {
    public:
        explicit HungFile(const QString& path) : m_path(path) {
            QFile::remove(path);
            if (run("mkfifo", {path}).code != 0)
                qFatal("cannot make a pipe");
        }
        ~HungFile() {
            QFile pipe(m_path);
            std::ignore = pipe.open(QIODevice::ReadWrite);
            QFile::remove(m_path);
        }
        Q_DISABLE_COPY_MOVE(HungFile)

    private:
        QString m_path;
    };

private slots:
    void aKeyFileIsReadAfreshAndIsMissedWhenItIsRemoved() {
        QCOMPARE(readKeyFile(write("key", "one")).value(), "one");
        QTRY_COMPARE(readKeyFile(write("key", "two")).value(), "two");
        QVERIFY(QFile::remove(path("key")));
        QTRY_VERIFY(!readKeyFile(path("key")));
    }

    void aKeyFileThatWasNeverReadSaysThatItsDiskHangs() {
        HW_NEEDS_POSIX("a named pipe in the file's place");
        const HungFile hung(path("never"));
        QCOMPARE(readKeyFile(path("never")).error().kind, Failure::Kind::Storage);
    }

    void theWebhooksLastUrlIsUsedWhileItsFileHangs() {
        HW_NEEDS_POSIX("a named pipe in the file's place");
        FakeBrokers kafka(2);
        FakeServer hook;
        hook.answer = [](const auto&) { return FakeServer::Reply{200, "ok"}; };
        const QJsonObject alerts{{"webhook_url_file", write("hook", hook.url().toUtf8())}};
        Station station(write("hook.json", workspaceOf({kafka.source()}, {{"alerts", alerts}})));
        const auto breakBroker = [&](int place) {
            kafka.brokers[place].deadFetchers = 1;
            for (int step = 0; step < 3; ++step)
                station.step();
        };
        breakBroker(0);
        const HungFile hung(path("hook"));
        breakBroker(1);
        QCOMPARE(hook.requests.size(), 2);
    }

    void aLogThatHangsHidesNoFailedTask() {
        HW_NEEDS_POSIX("a named pipe in the file's place");
        FakeConnect connect;
        connect.connectors.first().taskState = "FAILED";
        const HungFile hung(path("connect.log"));
        Rig rig;
        rig.watch({QJsonObject{{"name", "cdc"},
                               {"type", "debezium"},
                               {"connect_url", connect.url()},
                               {"timeout", "2s"},
                               {"log_file", path("connect.log")}}});
        for (int round = 0; round < 10; ++round)
            rig.round();
        QCOMPARE(rig.rules("shop"), "task_failed");
        HW_CONTAINS(rig.finding({}, "partly_readable").evidence, "is not answering");
    }
};

HW_SUITE(HungFilesTest)

} // namespace hw::test

#include "hung_files_test.moc"
