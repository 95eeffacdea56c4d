#include "models/systems/debezium/notification.h"

namespace hw::debezium {
namespace {

/// Avro's binary encoding, as far as the notification's one fixed schema needs it. After an error it reads only
/// zeros.
class AvroCursor {
public:
    explicit AvroCursor(QByteArrayView bytes) : m_rest(bytes) {}

    bool ok() const { return m_ok; }
    bool atEnd() const { return m_rest.isEmpty(); }

    qint64 readLong() {
        quint64 zigzag = 0;
        for (int shift = 0; m_ok && shift < 64 && !m_rest.isEmpty(); shift += 7) {
            const auto byte = static_cast<quint8>(m_rest.front());
            m_rest = m_rest.sliced(1);
            zigzag |= quint64{byte & 0x7FU} << shift;
            if ((byte & 0x80U) == 0)
                return static_cast<qint64>((zigzag >> 1) ^ (0 - (zigzag & 1)));
        }
        m_ok = false;
        return 0;
    }

    QString readString() {
        const qint64 size = readLong();
        m_ok = m_ok && size >= 0 && size <= m_rest.size();
        if (!m_ok)
            return {};
        const QByteArrayView text = m_rest.first(size);
        m_rest = m_rest.sliced(size);
        return QString::fromUtf8(text);
    }

    QJsonObject readStringMap() {
        QJsonObject map;
        for (qint64 count = readLong(); count != 0; count = readLong()) {
            // A negative count is followed by the block's size in bytes.
            if (count < 0)
                readLong();
            for (; m_ok && count != 0; count += count < 0 ? 1 : -1) {
                const QString key = readString();
                const QString value = readString();
                // Qt 6.8.2 crashes on looking up an empty key beside one that is not ASCII.
                if (!key.isEmpty())
                    map[key] = value;
            }
        }
        return map;
    }

private:
    QByteArrayView m_rest;
    bool m_ok = true;
};

} // namespace

std::optional<Notification> Notification::fromAvro(QByteArrayView bytes) {
    AvroCursor avro(bytes);
    QJsonObject object;
    for (const char* key : {"id", "type", "aggregate_type"})
        object[key] = avro.readString();
    const qint64 branch = avro.readLong();
    if (branch == 1)
        object["additional_data"] = avro.readStringMap();
    if (!avro.atEnd())
        object["timestamp"] = avro.readLong();
    if (!avro.ok() || !avro.atEnd() || (branch != 0 && branch != 1))
        return std::nullopt;
    return fromJson(object);
}

} // namespace hw::debezium
