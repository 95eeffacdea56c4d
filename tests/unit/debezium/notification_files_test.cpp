#include "models/systems/debezium/log_follower.h"
#include "models/systems/debezium/saved_timeline.h"
#include "models/systems/debezium/timeline.h"
#include "models/text/json.h"
#include "tests/support/suite.h"
#include "tests/unit/debezium/script.h"

#include <QJsonDocument>
#include <QStringEncoder>

namespace hw::test {

class NotificationFilesTest : public Suite {
    Q_OBJECT

    const QList<debezium::Notification> steps =
        script("s STARTED a,b; s DONE a,b NO_PRIMARY_KEY; s DONE b SUCCEEDED; s COMPLETED");
    const QString expected = "incremental[s] completed_with_failures a:NO_PRIMARY_KEY b:SUCCEEDED";

    static QByteArray logMessage(const debezium::Notification& each) {
        QStringList data;
        for (const auto& [key, value] : each.data.entries())
            data << key + '=' + value;
        return QString("[Notification Service]  {id='%1', aggregateType='%2', type='%3', additionalData={%4}, "
                       "timestamp=%5}")
            .arg(each.id, each.aggregateType, each.type, data.join(", "))
            .arg(unixMs(*each.time))
            .toUtf8();
    }
    static QByteArray logLine(const debezium::Notification& each) {
        return "[2026-09-21 10:00:00,001] INFO [shop|task-0] " + logMessage(each) + " (io.Logger:32)\n";
    }
    QByteArray each(const std::function<QByteArray(const debezium::Notification&)>& line) const {
        QByteArray text;
        for (const auto& step : steps)
            text += line(step);
        return text;
    }
    debezium::SavedTimeline read(const QByteArray& text) const {
        return debezium::SavedTimeline::read(write("saved", text)).value_or(debezium::SavedTimeline{});
    }

private slots:
    void everyFormGivesTheSameTimeline() {
        const auto bare = [](const auto& step) { return compactJson(step.toJson()); };
        const auto wrapped = [](const QJsonObject& payload) {
            return compactJson(
                QJsonObject{{"schema", object("{'type': 'struct', 'fields': [{'field': 'aggregate_type'}]}")},
                            {"payload", payload}});
        };
        QJsonArray list;
        for (const auto& step : steps)
            list << step.toJson();
        const QJsonObject jolokia{{"status", 200},
                                  {"value", QJsonObject{{"bean", QJsonObject{{"Notifications", list}}}}}};
        const QByteArray lines = each([&](const auto& step) { return bare(step) + "\r\n\r\n"; });
        const QMap<QString, QByteArray> forms{
            {"JSON Lines", lines},
            {"UTF-16",
             QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom)(QString::fromUtf8(lines))},
            {"array", compactJson(list)},
            {"pretty array", "\xEF\xBB\xBF" + QJsonDocument(list).toJson()},
            {"pretty objects", each([](const auto& step) { return QJsonDocument(step.toJson()).toJson(); })},
            {"Jolokia", QJsonDocument(QJsonArray{jolokia})
                            .toJson()
                            .replace("aggregate_type", "aggregateType")
                            .replace("additional_data", "additionalData")},
            {"console consumer", each([&](const auto& step) {
                                     return "CreateTime:17\t" + wrapped({{"id", "s"}}) + '\t' +
                                            wrapped(step.toJson()) + '\n';
                                 }) + "Processed a total of 4 messages\n"},
            {"kcat with keys", each([&](const auto& step) { return "Struct{id=s}:" + bare(step) + '\n'; }) +
                                   "% Reached end of topic t [0] at offset 4\n"},
            {"kcat -J", each([&](const auto& step) {
                 return compactJson(QJsonObject{{"topic", "t"}, {"payload", QString(bare(step))}}) + '\n';
             })},
            {"log", "[2026-09-21 10:00:00,000] INFO Config {\"a\": \n\tvalues = [\n" + each(logLine) +
                        "\tat some.Frame(Frame.java:1)\n"},
            {"log with bare carriage returns", each(logLine).replace('\n', '\r')},
            {"coloured by grep",
             each(logLine).replace("Notification Service", "\x1b[01;31m\x1b[KNotification Service\x1b[m\x1b[K")},
            {"coloured, in Docker's JSON", each([](const auto& step) {
                 const QString line = QString(logLine(step)).replace("Service", "\x1b[1mService\x1b[0m");
                 return compactJson(QJsonObject{{"log", line}}) + '\n';
             })},
            {"behind Loki's labels",
             each([](const auto& step) { return "2026-09-21T10:00:00Z\t{\"pod\":\"a}\\\"\"}\t" + logLine(step); })},
            {"cut up by Kubernetes", each([](const auto& step) {
                 return "2026-09-21T10:00:00.1Z stdout P " + logLine(step).left(150) +
                        "\n2026-09-21T10:00:00.1Z stdout F " + logLine(step).mid(150);
             })},
            {"JSON log",
             "{\"level\":\"INFO\",\"message\":\"hi\"}\n" + each([](const auto& step) {
                 return compactJson(QJsonObject{{"level", "INFO"}, {"text", QString(logMessage(step))}}) + '\n';
             })}};
        for (auto form = forms.begin(); form != forms.end(); ++form) {
            const auto timeline = read(*form);
            QCOMPARE(form.key() + ": " + outline(timeline.operations), form.key() + ": " + expected);
            QVERIFY2(timeline.intake.unreadable.isEmpty(), qPrintable(form.key()));
        }
    }

    void anUnreadableRecordIsListedAndTheRestAreKept() {
        const auto line = [&](int at) { return compactJson(steps[at].toJson()) + '\n'; };
        const auto timeline = read(line(0) + line(1).left(70) + '\n' + line(1) + "garbage\n{\"other\": 1}\n" +
                                   line(2) + "{\"id\": 1,\n" + line(3));
        QCOMPARE(outline(timeline.operations), expected);
        QList<qint64> lines;
        for (const auto& record : timeline.intake.unreadable)
            lines << record.line;
        QCOMPARE(lines, QList<qint64>({2, 4, 5, 7}));
        QCOMPARE(read("{\"value\": [" + line(0).trimmed() + ',' + line(1).left(90)).notifications, 1);
        HW_CONTAINS(debezium::SavedTimeline::read(write("prose", "Dear diary\n")).error().message, "line 1");
    }

    void aLogThatATerminalWrappedAtAnyWidthGivesTheSameNotifications() {
        const auto wrapped = [](QByteArray line, qsizetype width, bool atSpaces) {
            QByteArray text;
            while (line.size() > width + 1) {
                const qsizetype space = atSpaces ? line.lastIndexOf(' ', width) : -1;
                text += line.left(space > 0 ? space : width) + '\n';
                line = line.mid(space > 0 ? space + 1 : width);
            }
            return text + line;
        };
        const auto fingerprints = [](const QByteArray& text) {
            debezium::TextScanner scanner;
            for (const QByteArray& line : text.split('\n'))
                scanner.addLine(QString::fromUtf8(line));
            const debezium::Harvest harvest = scanner.take(true);
            QByteArrayList all{QByteArray::number(harvest.unreadableCount)};
            for (const auto& notification : harvest.notifications)
                all << notification.fingerprint().toByteArray();
            return all;
        };
        for (qsizetype width = 40; width < 240; ++width) {
            for (const bool atSpaces : {false, true}) {
                const QByteArray text =
                    each([&](const auto& step) { return wrapped(logLine(step), width, atSpaces); });
                QVERIFY2(fingerprints(text) == fingerprints(each(logLine)), text.constData());
            }
        }
    }

    void aRunWithAnUnreadableRecordInsideIsNotCalledComplete() {
        const auto run = script("i STARTED; i GO a,b; i DONE a,b EMPTY; i DONE b,a EMPTY; i COMPLETED");
        const auto withCut = [&](const QList<qsizetype>& cut) {
            QByteArray text;
            for (qsizetype at = 0; at < run.size(); ++at)
                text += cut.contains(at) ? logLine(run[at]).left(130) + '\n' : logLine(run[at]);
            return text;
        };
        QCOMPARE(outline(read(withCut({3})).operations), "initial[] unconfirmed a:EMPTY b:unfinished");
        QCOMPARE(outline(read(withCut({0, 1, 2, 3})).operations), "initial[] unconfirmed");
        QVERIFY(!read(withCut({3})).toText(Zone::Utc).contains("Completed"));
        const QByteArray cutLine = logLine(steps[0]).left(130) + '\n';
        QCOMPARE(outline(read(cutLine + withCut({}) + cutLine).operations), "initial[] completed a:EMPTY b:EMPTY");
    }

    void whatOneChannelLostAnotherMakesUpFor() {
        const auto run = script("s STARTED a; s DONE a EMPTY; s COMPLETED");
        debezium::Harvest damaged{{run[0]}};
        damaged.reject({});
        damaged.notifications << script("i SKIPPED", "other") << run[2];
        debezium::Harvest sink;
        sink.addChannel(damaged, debezium::Notification::Sink);
        debezium::Timeline timeline;
        timeline.add(sink.notifications, {});
        HW_CONTAINS(outline(timeline.operations()), "incremental[s] unconfirmed a:unfinished");
        debezium::Harvest log;
        log.addChannel({run}, debezium::Notification::Log);
        timeline.add(log.notifications, {});
        HW_CONTAINS(outline(timeline.operations()), "incremental[s] completed a:EMPTY");
    }

    void aTopicOfNullsIsRefusedWithItsCause() {
        const auto nulls = debezium::SavedTimeline::read(write("nulls", "{\"id\":\"s\"}\tnull\n"));
        HW_CONTAINS(nulls.error().message, "CloudEvents");
    }

    void readsEveryRegistrysFraming() {
        using namespace Qt::Literals;
        const QByteArray avro = "\2s\x0eSTARTED\x28Incremental Snapshot\2\2\x1c"
                                "connector_name\x08shop\0\xD0\x0F"_ba;
        for (const QByteArray& frame :
             {""_ba, "\0\0\0\0\7"_ba, "\0\0\0\0{"_ba, "\0\0\0\0\0\0\0\0\7"_ba, "\0\0\0\0\0\0\0\2{"_ba}) {
            for (const QByteArray& payload :
                 {avro, steps[0].payload(), "{\"schemaId\":7,\"payload\":" + steps[0].payload() + '}'}) {
                const auto notification = debezium::parseRecordValue(frame + payload);
                QVERIFY2(notification.has_value(), (frame + payload).toHex().constData());
                QCOMPARE(notification->type + ' ' + notification->connector(), "STARTED shop");
            }
        }
    }

    void aLongReadCanBeCancelled() {
        const auto result = debezium::SavedTimeline::read(write("long", each(logLine).repeated(2000)),
                                                          [](double fraction) { return fraction < 0.3; });
        QCOMPARE(result.error().kind, Failure::Kind::Stopped);
    }

    void readsOldLogLinesAndCommasInValues() {
        const auto old =
            debezium::Notification::fromLogLine("x [Notification Service]  {aggregateType='Initial Snapshot', "
                                                "type='Status COMPLETED', additionalData=null}");
        QCOMPARE(old.value().type, "COMPLETED");
        QVERIFY(!old->time);
        const auto keyed = debezium::Notification::fromLogLine(
            "[Notification Service]  {id='s', aggregateType='I', type='T', additionalData={maximum_key=9,{7}, "
            "data_collections=a, b}, timestamp=5}");
        QCOMPARE(keyed.value().data.value("maximum_key"), "9,{7}");
        QCOMPARE(keyed->tableList().names(), QStringList({"a", "b"}));
        const auto fraction = object("{'type': 'T', 'aggregate_type': 'I', 'timestamp': 1790000000.25}");
        QCOMPARE(debezium::Notification::fromJson(fraction).value().time, fromUnixMs(1'790'000'000'250));
        const auto inSeconds =
            debezium::Notification::fromLogLine("[Notification Service]  {id='s', aggregateType='I', type='T', "
                                                "additionalData=null, timestamp=1790000000}");
        QCOMPARE(inSeconds.value().time, fromUnixMs(1'790'000'000'000));
    }

    void readsConfluentFramedAvroAndRefusesEveryTruncation() {
        const auto text = [](const QByteArray& value) { return static_cast<char>(value.size() * 2) + value; };
        const QByteArray timeless = QByteArray("\0\0\0\0\7", 5) + text("s") + text("STARTED") +
                                    text("Incremental Snapshot") + "\2\2" + text("connector_name") + text("shop") +
                                    '\0';
        const QByteArray record = timeless + "\xD0\x0F";
        const auto notification = debezium::parseRecordValue(record);
        QCOMPARE(notification.value().connector(), "shop");
        QCOMPARE(notification->time, fromUnixMs(1000));
        for (qsizetype size = 1; size < record.size(); ++size)
            QCOMPARE(debezium::parseRecordValue(record.left(size)).has_value(), size == timeless.size());
    }

    void aClueIsAsOldAsTheLogsLastWriteAndNotItsFirst() {
        QFile log(write("aged.log", "[2026-09-21 09:00:00,001] INFO started\n"));
        QVERIFY(log.open(QIODevice::Append | QIODevice::Unbuffered));
        QVERIFY(log.setFileTime(QDateTime::currentDateTimeUtc().addSecs(-3600), QFile::FileModificationTime));
        debezium::LogFollower follower(log.fileName());
        QVERIFY(follower.read());
        QVERIFY(follower.takeClues().clues.isEmpty());
        log.write("[2026-09-21 10:00:00,001] INFO [pg|task-0] Processing messages\n");
        QVERIFY(follower.read());
        const auto clues = follower.takeClues().clues;
        QCOMPARE(clues.size(), 1);
        QVERIFY(clues.first().age < 10min);
    }

    void followsALogInUtf16() {
        QStringEncoder encoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom);
        const QByteArray bytes = encoder(QString::fromUtf8(logLine(steps[0]) + logLine(steps[1])));
        const qsizetype withinACharacter = bytes.size() - 41;
        QFile log(write("wide.log", bytes.left(withinACharacter)));
        debezium::LogFollower follower(log.fileName());
        QCOMPARE(follower.read().value().notifications.size(), 1);
        QVERIFY(log.open(QIODevice::Append | QIODevice::Unbuffered));
        log.write(bytes.mid(withinACharacter));
        QCOMPARE(follower.read().value().notifications.size(), 1);
    }

    void followsALogThroughRotationAndTruncation() {
        const auto append = [&](const QString& name, const QByteArray& text) {
            QFile file(path(name));
            QVERIFY(file.open(QIODevice::Append));
            file.write(text);
        };
        debezium::LogFollower follower(path("connect.log"));
        const auto count = [&] { return follower.read().value().notifications.size(); };
        QVERIFY(!follower.read());
        append("connect.log", logLine(steps[0]) + logLine(steps[1]).left(120));
        QCOMPARE(count(), 1);
        QVERIFY(QFile::rename(path("connect.log"), path("connect.log.1")));
        append("connect.log.1", logLine(steps[1]).mid(120));
        append("connect.log", logLine(steps[2]));
        QCOMPARE(count(), 2);
        QCOMPARE(count(), 0);
        write("connect.log", logLine(steps[3]) + logLine(steps[0]) + logLine(steps[1]));
        QCOMPARE(count(), 3);
    }

    void aPayloadComesBackAsItWasRead() {
        const QStringList data{
            "", "a=1790000000123, b=790, c=sig, d=signal-é", "k=100, l=1000, m=10000, n=7",
            "a=aaa, b=bbb, c=ccc, d=ddd, e=eee, f=fff, g=ggg, h=hhh, i=iii, j=jjj, k=kkk, l=ÿÿÿ"};
        for (const QString& entries : data) {
            const QString payload = "{id='signal-é', aggregateType='Incremental Snapshot', type='IN_PROGRESS', "
                                    "additionalData={" +
                                    entries + "}, timestamp=1790000000123}";
            const auto read = debezium::Notification::fromLogLine("[Notification Service]  " + payload).value();
            QCOMPARE(read.payload(), payload.toUtf8());

            const QByteArray stored = codec::encode(debezium::Operation{.notifications = {read}});
            QVERIFY(stored.contains(payload.toUtf8()));
            QVERIFY(codec::decode<debezium::Operation>(stored).value().notifications == QList{read});
        }
    }

    void notificationsOfOneKindShareTheirForm() {
        const auto progress = [](int key) {
            return debezium::Notification::fromJson(
                       {{"id", "signal"},
                        {"aggregate_type", "Incremental Snapshot"},
                        {"type", "IN_PROGRESS"},
                        {"additional_data", QJsonObject{{"last", QString::number(key)}}},
                        {"timestamp", qint64{1'790'000'000'000} + key}})
                .value();
        };
        const debezium::Notification first = progress(1234);
        const debezium::Notification second = progress(56789);
        QVERIFY(first.form.isSharedWith(second.form));
        QCOMPARE(second.payload(), compactJson(second.toJson()));
    }
};

HW_SUITE(NotificationFilesTest)

} // namespace hw::test

#include "notification_files_test.moc"
