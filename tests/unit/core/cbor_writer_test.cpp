#include "models/core/cbor_writer.h"
#include "tests/support/suite.h"

#include <QCborStreamWriter>
#include <QCborValue>
#include <QJsonArray>

#include <limits>

namespace hw::test {

/// Qt's own writer, which wrote the released files, is the judge of every byte.
class CborWriterTest : public Suite {
    Q_OBJECT

private slots:
    void itWritesWhatQtWrites() {
        codec::CborWriter ours;
        QByteArray expected;
        QCborStreamWriter qt(&expected);
        for (int bit = 0; bit < 63; ++bit) {
            const qint64 power = qint64{1} << bit;
            for (const qint64 value : {power - 1, power, power + 7, power + 8, -power, -power - 1}) {
                ours.integer(value);
                qt.append(value);
            }
        }
        for (const qint64 value : {std::numeric_limits<qint64>::min(), std::numeric_limits<qint64>::max()}) {
            ours.integer(value);
            qt.append(value);
        }
        for (const double value : {0.0, -1.5, 1e300, std::numeric_limits<double>::infinity()}) {
            ours.real(value);
            qt.append(value);
        }
        for (const QString& text : {QString(), QString("plain"), QString("é – 😀"), QString(70'000, 'x')}) {
            ours.text(text);
            qt.append(text);
        }
        const QJsonObject object{{"whole", 3},   {"part", 0.25},
                                 {"text", "ü"},  {"none", QJsonValue()},
                                 {"flag", true}, {"list", QJsonArray{1, "a", QJsonObject{{"b", false}}}}};
        ours.beginOpenMap();
        ours.text(QByteArrayView("key"));
        ours.beginArray(2);
        ours.json(object);
        ours.beginMap(0);
        ours.endOpenMap();
        qt.startMap();
        qt.append("key");
        qt.startArray(2);
        QCborValue::fromJsonValue(object).toCbor(qt);
        qt.startMap(0);
        qt.endMap();
        qt.endArray();
        qt.endMap();
        QCOMPARE(ours.bytes(), expected);
    }
};

HW_SUITE(CborWriterTest)

} // namespace hw::test

#include "cbor_writer_test.moc"
