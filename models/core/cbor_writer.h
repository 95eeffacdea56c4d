#pragma once

#include <QByteArray>
#include <QJsonObject>
#include <QString>

#include <cstdint>

namespace hw::codec {

/// Writes CBOR into memory. QCborStreamWriter makes a call to a QIODevice for every item, which was half of all
/// that storing a poll costs.
class CborWriter {
public:
    void integer(qint64 value);
    void real(double value);
    void boolean(bool value);
    void null();
    void text(QByteArrayView utf8);
    void text(const QString& text);
    void raw(QByteArrayView bytes);
    void json(const QJsonObject& object);
    void beginArray(qsizetype items);
    void beginMap(qsizetype pairs);
    /// A map whose size is not known yet, up to `endOpenMap`.
    void beginOpenMap();
    void endOpenMap();

    QByteArray bytes() const { return {m_buffer.constData(), m_size}; }

private:
    enum class Major : std::uint8_t { Unsigned = 0, Negative = 1, Bytes = 2, Text = 3, Array = 4, Map = 5 };

    void head(Major major, quint64 argument);
    void byte(std::uint8_t value);
    /// Makes room for that many more bytes, and says where they go.
    char* extend(qsizetype count);

    QByteArray m_buffer;
    qsizetype m_size = 0;
};

} // namespace hw::codec
