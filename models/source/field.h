#pragma once

#include <QJsonValue>
#include <QStringList>

#include <cstdint>
#include <functional>

namespace hw {

/// A row of a table of workspace keys. The table says which keys are read, and the source dialog is built from it.
struct Field {
    enum class Kind : std::uint8_t {
        Url,     ///< Says which server the source is. A password typed into it moves to the keychain.
        Address, ///< Says which server or topic the source is, but is no URL.
        Text,
        Password, ///< Kept in the keychain, never in the file.
        File,
        Choice,
    };
    /// What a Url or an Address says about which servers the source is.
    enum class Identity : std::uint8_t {
        Server,    ///< With another value, it is another source.
        Bootstrap, ///< The same, for a list of "host:port" of which one in common is enough.
        Entries,   ///< The same, for a list of objects with URLs. The field may be of any kind.
        Route,     ///< A way to read the servers. It counts only where no other field says which they are.
        None,
    };

    /// Such as "url", "prometheus.url", or "servers[].url" for a key of each entry of a list.
    QString key;
    /// Empty for a key that can be set only in the file.
    QString label;
    Kind kind = Kind::Text;
    QString hint;
    bool advanced = false;
    /// For a Choice. The first is the default.
    QStringList choices;
    /// For a Password: the keys of the addresses that it is for.
    QStringList addressKeys;
    /// For a value that is no string: how it is shown, and how what was typed changes it.
    std::function<QString(const QJsonValue&)> toText;
    std::function<QJsonValue(const QString& typed, const QJsonValue& before)> fromText;
    Identity identity = Identity::Server;
    /// For a Password: a user name does not mean that there is one.
    bool mayBeAbsent = false;

    /// What `typed` makes of its value. A value that is no string can also be typed as JSON.
    QJsonValue valueOf(const QString& typed, const QJsonValue& before) const;
    bool inDialog() const { return !label.isEmpty(); }
    bool inFile() const { return kind != Kind::Password; }
};

/// A row for a list of words, which the dialog shows with commas between them.
Field listField(Field field);
/// A row for an object, which the dialog shows as "name=value, name=value".
Field pairsField(Field field);
/// A row for a list of objects, which the dialog shows as JSON.
Field jsonField(Field field);
/// The rows, among those that the dialog shows only when asked. A `prefix` goes before each label.
QList<Field> advanced(QList<Field> fields, const QString& prefix = {});
/// The row for the other addresses that a source's server goes by.
Field aliasesField(const QString& hint);
/// Rows for keys that the dialog does not offer.
QList<Field> fileOnly(const QStringList& keys);
/// The rows as keys of the object under `block`.
QList<Field> within(const QString& block, QList<Field> fields);
/// Rows for the keys of each entry of `list`.
QList<Field> inEachEntry(const QString& list, const QStringList& keys);
/// The keys of the rows that the file may hold.
QStringList keysInFile(const QList<Field>& fields);

} // namespace hw
