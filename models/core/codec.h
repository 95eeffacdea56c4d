#pragma once

#include "models/core/cbor_writer.h"
#include "models/core/clock.h"
#include "models/core/health.h"

#include <QCborArray>
#include <QCborMap>
#include <QCborValue>
#include <QJsonObject>
#include <QList>
#include <QMap>

#include <algorithm>
#include <cmath>
#include <optional>
#include <type_traits>

/// Turns records and trackers' memories into versioned CBOR and back. A struct takes part by naming its members:
///
///     void fields(auto& field) { field("id", id)("name", name); }
///
/// Members are stored by name, so one can be added without a new version. Enums are stored by number: only append.
/// A QByteArray is text in UTF-8, and is stored as a QString is.
namespace hw::codec {

/// For text that is kept in quantity. `toUtf8` alone leaves room for three bytes a character.
inline QByteArray compactUtf8(const QString& text) {
    const QByteArray roomy = text.toUtf8();
    return {roomy.constData(), roomy.size()};
}

/// Qt reads a number that is too large as a double, and its own conversion of that is undefined.
inline qint64 integerIn(const QCborValue& stored, qint64 otherwise = 0) {
    constexpr double largest = 9e18;
    return stored.isInteger() || std::abs(stored.toDouble()) < largest ? stored.toInteger(otherwise) : otherwise;
}

/// Bytes that are not text.
struct Blob {
    QByteArray bytes;
};

template <class T>
void write(CborWriter& out, const T& value);
template <class T>
void read(const QCborValue& stored, T& value);

struct Writer {
    CborWriter& out;

    template <class T>
    Writer& operator()(const char* name, const T& value) {
        out.text(QByteArrayView(name));
        write(out, value);
        return *this;
    }
};

struct Reader {
    QCborMap map;

    template <class T>
    Reader& operator()(const char* name, T& value) {
        if (const QCborValue stored = map.value(QLatin1String(name)); !stored.isUndefined())
            read(stored, value);
        return *this;
    }
};

template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept Map = requires { typename T::mapped_type; };
/// Texts by key in a form of their own, which are stored as a map.
template <class T>
concept Entries = requires(const T& value) { value.entries(); };
template <class T>
concept List = std::is_same_v<T, QList<typename T::value_type>>;

template <class T>
void write(CborWriter& out, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        out.boolean(value);
    } else if constexpr (std::is_same_v<T, double>) {
        out.real(value);
    } else if constexpr (std::is_same_v<T, QString>) {
        out.text(value);
    } else if constexpr (std::is_same_v<T, QByteArray>) {
        out.text(QByteArrayView(value));
    } else if constexpr (std::is_same_v<T, Blob>) {
        out.raw(value.bytes);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        out.integer(static_cast<qint64>(value));
    } else if constexpr (std::is_same_v<T, Instant>) {
        out.integer(unixMs(value));
    } else if constexpr (std::is_same_v<T, Duration>) {
        out.integer(value.count());
    } else if constexpr (std::is_same_v<T, QJsonObject>) {
        out.json(value);
    } else if constexpr (Optional<T>) {
        value ? write(out, *value) : out.null();
    } else if constexpr (Map<T>) {
        out.beginMap(value.size());
        for (auto entry = value.begin(); entry != value.end(); ++entry) {
            write(out, entry.key());
            write(out, entry.value());
        }
    } else if constexpr (Entries<T>) {
        out.beginMap(value.entries().size());
        for (const auto& [key, text] : value.entries()) {
            write(out, key);
            write(out, text);
        }
    } else if constexpr (List<T>) {
        out.beginArray(value.size());
        for (const auto& item : value)
            write(out, item);
    } else {
        // `fields` serves reading too, so it is not const; a Writer changes nothing.
        Writer writer{out};
        out.beginOpenMap();
        const_cast<T&>(value).fields(writer);
        out.endOpenMap();
    }
}

template <class T>
void read(const QCborValue& stored, T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        value = stored.toBool();
    } else if constexpr (std::is_same_v<T, double>) {
        value = stored.toDouble();
    } else if constexpr (std::is_same_v<T, QString>) {
        value = stored.toString();
    } else if constexpr (std::is_same_v<T, QByteArray>) {
        value = compactUtf8(stored.toString());
    } else if constexpr (std::is_same_v<T, Blob>) {
        value.bytes = stored.toByteArray();
    } else if constexpr (std::is_same_v<T, Health>) {
        const qint64 number = integerIn(stored, -1);
        value = number >= 0 && number <= static_cast<int>(Health::Critical) ? static_cast<Health>(number)
                                                                            : Health::Unknown;
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        value = static_cast<T>(integerIn(stored));
    } else if constexpr (std::is_same_v<T, Instant> || std::is_same_v<T, Duration>) {
        // An incident file may hold anything, and sums of times must not overflow.
        constexpr qint64 furthest = qint64{1} << 47;
        value = T(Duration(std::clamp(integerIn(stored), -furthest, furthest)));
    } else if constexpr (std::is_same_v<T, QJsonObject>) {
        value = stored.toMap().toJsonObject();
    } else if constexpr (Optional<T>) {
        value.reset();
        if (!stored.isNull())
            read(stored, value.emplace(typename T::value_type{}));
    } else if constexpr (Map<T>) {
        const QCborMap map = stored.toMap();
        for (const auto& entry : map)
            read(entry.second, value[entry.first.toString()]);
    } else if constexpr (Entries<T>) {
        QMap<QString, QString> map;
        read(stored, map);
        value = T(map);
    } else if constexpr (List<T>) {
        const QCborArray array = stored.toArray();
        constexpr qsizetype mostItems = 1'000'000;
        for (qsizetype at = 0; at < std::min(array.size(), mostItems); ++at)
            read(array.at(at), value.emplaceBack());
    } else {
        Reader reader{stored.toMap()};
        value.fields(reader);
    }
}

/// `T::version` goes in front of the value.
template <class T>
QByteArray encode(const T& value) {
    CborWriter out;
    out.beginArray(2);
    out.integer(T::version);
    write(out, value);
    return out.bytes();
}

/// Nothing, if the bytes are damaged or of a later version.
template <class T>
std::optional<T> decode(const QByteArray& bytes) {
    QCborParserError error{};
    const QCborArray stored = QCborValue::fromCbor(bytes, &error).toArray();
    if (error.error != QCborError::NoError || !stored.at(1).isMap() || integerIn(stored.at(0)) > T::version)
        return std::nullopt;
    T value{};
    read(stored.at(1), value);
    return value;
}

} // namespace hw::codec
