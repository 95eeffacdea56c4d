#pragma once

#include "models/core/codec.h"
#include "models/core/shared.h"

#include <QHash>

#include <memory>

namespace hw {

/// A system's own detail (such as a job) under a key. Shared code carries and stores it
/// without knowing its type, which gives its `kind`, its `version` and its `fields`.
class Record {
public:
    template <class T>
    static Record of(QString key, T value) {
        return {kindOf<T>(), std::move(key), std::make_shared<const Typed<T>>(std::move(value))};
    }
    template <class T>
    static Record removal(QString key) {
        return {kindOf<T>(), std::move(key), nullptr};
    }

    /// A record as history has it, whose type is not known yet. Empty bytes are a removal.
    static Record stored(QString kind, QString key, const QByteArray& bytes) {
        return {std::move(kind), std::move(key), bytes.isEmpty() ? nullptr : std::make_shared<const Stored>(bytes)};
    }

    template <class T>
    static const QString& kindOf() {
        static const QString kind = T::kind;
        return kind;
    }
    const QString& kind() const { return m_kind; }
    const QString& key() const { return m_key; }
    std::pair<QString, QString> identity() const { return {m_kind, m_key}; }
    bool removed() const { return !m_body; }
    template <class T>
    bool is() const {
        return m_kind == QLatin1String(T::kind);
    }
    /// Null for a removal or another type.
    template <class T>
    const T* as() const {
        const auto* typed = dynamic_cast<const Typed<T>*>(m_body.get());
        return typed ? &typed->value : nullptr;
    }
    /// The same, to keep.
    template <class T>
    Shared<T> share() const {
        return Shared<T>({m_body, as<T>()});
    }
    /// What `codec::decode` reads back; empty for a removal.
    QByteArray bytes() const { return m_body ? m_body->bytes() : QByteArray(); }

private:
    struct Body {
        virtual ~Body() = default;
        virtual QByteArray bytes() const = 0;
    };
    template <class T>
    struct Typed : Body {
        explicit Typed(T from) : value(std::move(from)) {}
        QByteArray bytes() const override { return codec::encode(value); }
        T value;
    };

    struct Stored : Body {
        explicit Stored(QByteArray from) : encoded(std::move(from)) {}
        QByteArray bytes() const override { return encoded; }
        QByteArray encoded;
    };

    Record(QString kind, QString key, std::shared_ptr<const Body> body)
        : m_kind(std::move(kind)), m_key(std::move(key)), m_body(std::move(body)) {}

    QString m_kind;
    QString m_key;
    std::shared_ptr<const Body> m_body;
};

/// Gives a stored record its type back; nothing if it is of another kind, damaged, or of a later version.
using RecordReader = std::optional<Record> (*)(const Record&);

template <class T>
std::optional<Record> readRecord(const Record& stored) {
    auto value = stored.is<T>() ? codec::decode<T>(stored.bytes()) : std::nullopt;
    return value ? std::optional(Record::of(stored.key(), std::move(*value))) : std::nullopt;
}

/// The tracker's end: remembers what it has sent, so that an Update carries only the records that changed.
template <class T>
class RecordSender {
public:
    void send(const QHash<QString, T>& current, QList<Record>& records) {
        for (auto sent = m_sent.cbegin(); sent != m_sent.cend(); ++sent) {
            if (!current.contains(sent.key()))
                records << Record::removal<T>(sent.key());
        }
        for (auto now = current.cbegin(); now != current.cend(); ++now) {
            const auto sent = m_sent.constFind(now.key());
            if (sent == m_sent.cend() || !(*sent == *now))
                records << Record::of(now.key(), *now);
        }
        m_sent = current;
    }

private:
    QHash<QString, T> m_sent;
};

/// The model's end: brings `held` up to date with the records of its type, and returns the keys that changed.
template <class T>
QStringList receiveRecords(const QList<Record>& records, QHash<QString, T>& held) {
    QStringList changed;
    for (const Record& record : records) {
        if (!record.is<T>())
            continue;
        changed << record.key();
        if (const T* value = record.as<T>())
            held.insert(record.key(), *value);
        else
            held.remove(record.key());
    }
    return changed;
}

} // namespace hw
