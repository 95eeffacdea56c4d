#include "models/board/board_rows.h"
#include "models/core/trend.h"
#include "models/systems/couchdb/replication.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"
#include "tests/support/suite.h"

#include <QAbstractItemModelTester>
#include <QRandomGenerator>
#include <QSignalSpy>

namespace hw::test {

class CoreTest : public Suite {
    Q_OBJECT

private slots:
    void aStoredNumberThatNoIntegerHoldsIsReadAsZero() {
        for (const auto& [stored, expected] : {std::pair(1.8e19, 0), std::pair(qQNaN(), 0), std::pair(7.0, 7)}) {
            qint64 number = -1;
            codec::read(QCborValue(stored), number);
            QCOMPARE(number, expected);
        }
    }

    void wordsDurationsAndNumbers() {
        QCOMPARE(spelled(1624s), "27 min 04 s");
        QCOMPARE(roughly(213min + 50s), "3 h 33 min");
        QCOMPARE(roughly(95h), "3 d 23 h");
        QCOMPARE(counted(17206, "change"), "17,206 changes");
        QCOMPARE(timeText(fromUnixMs(0), Zone::Local), "05:30:00");
    }

    void readsDurationsOnlyWithTheirUnit() {
        QCOMPARE(parseDuration("500ms"), 500ms);
        QCOMPARE(parseDuration(" 1h30M "), 90min);
        QCOMPARE(parseDuration("7d"), 168h);
        for (const char* bad : {"", "5", "s", "-5s", "5s!", "5 parsecs", "999999999d"})
            QVERIFY2(!parseDuration(bad), bad);
    }

    void quotesAnyTextAsOneShellWord() {
        HW_NEEDS_POSIX("sh");
        const QString nasty = "it's $(touch x) `y` \\ \"z\"\nnext";
        QCOMPARE(run("sh", {"-c", "printf %s " + shellQuoted(nasty)}).out, nasty.toUtf8());
    }

    void recordsSurviveTheirEncodingAndRefuseALaterOne() {
        couchdb::Replication row{{"a", "b"}, 9'007'199'254'740'993, std::nullopt, 0};
        row.probed = fromUnixMs(123);
        QByteArray bytes = Record::of("k", row).bytes();
        QVERIFY(codec::decode<couchdb::Replication>(bytes) == row);
        QVERIFY(!codec::decode<couchdb::Replication>(bytes.chopped(3)));
        bytes[1] = 2;
        QVERIFY(!codec::decode<couchdb::Replication>(bytes));
    }

    void aSawtoothHasNoTrend() {
        Trend trend;
        for (int second = 0; second < 1000; ++second)
            trend.add(fromUnixMs(second * qint64{1000}), 3 + second % 30, 5min);
        QVERIFY(std::abs(trend.floorChange()) < 5);
        QVERIFY(!trend.timeToZero(1min));
    }

    void rowsKeepTheirIdentityThroughAnyChange() {
        KeyedTableModel<AnyPipelineRow> model;
        const QAbstractItemModelTester tester(&model);
        const QSignalSpy resets(&model, &QAbstractItemModel::modelReset);
        QRandomGenerator random(7);
        const auto rowOf = [](const QString& source, const PipelineSummary& summary) {
            return AnyPipelineRow{{source, Shared(std::make_shared<const PipelineSummary>(summary))}};
        };
        model.replace("other", {rowOf("other", {"1"})});
        QPersistentModelIndex kept;
        for (int round = 0; round < 60; ++round) {
            QList<AnyPipelineRow> rows;
            for (int id = 0; id < 12; ++id) {
                if (id == 6 || random.bounded(2) == 0)
                    rows << rowOf("own", {QString::number(id), QString::number(random.bounded(3))});
            }
            model.replace("own", rows);
            QCOMPARE(model.rowCount(), rows.size() + 1);
            for (const AnyPipelineRow& row : rows)
                QVERIFY(*model.find("own", row.key()) == row);
            if (round == 0)
                kept = model.index(static_cast<int>(model.find("own", "6") - model.rows().data()), 0);
            QCOMPARE(kept.data(KeyRole), "6");
        }
        QCOMPARE(resets.size(), 0);
    }
};

HW_SUITE(CoreTest)

} // namespace hw::test

#include "core_test.moc"
