#pragma once

#include <QList>
#include <QMap>
#include <QString>

namespace hw::debezium {

/// A notification's `additional_data`, in order of key. A source keeps up to 200,000 of these, each with a few
/// entries, and a QMap would take twice the memory.
class AdditionalData {
public:
    struct Entry {
        QString key;
        QString value;

        bool operator==(const Entry&) const = default;
    };

    AdditionalData() = default;
    explicit AdditionalData(const QMap<QString, QString>& map);

    const QList<Entry>& entries() const { return m_entries; }
    bool contains(const QString& key) const { return find(key) != nullptr; }
    QString value(const QString& key, const QString& otherwise = {}) const;
    void insert(const QString& key, const QString& value);

    bool operator==(const AdditionalData&) const = default;

private:
    const Entry* find(const QString& key) const;

    QList<Entry> m_entries;
};

} // namespace hw::debezium
