#pragma once

#include "models/core/rules.h"
#include "models/source/key_names.h"

#include <QDir>
#include <QJsonObject>

namespace hw {

/// One entry of the workspace's `sources`, with what it inherits from the workspace.
struct SourceConfig {
    /// The entry as written, known keys and others alike.
    QJsonObject keys;
    /// The folder that its paths are relative to.
    QString folder;
    Duration pollInterval = 5s;
    Rules rules;

    /// The first name that the source had. Findings, series and its password stay with it through a rename.
    QString id() const { return keys[key::id].toString(name()); }
    QString name() const { return keys[key::name].toString().trimmed(); }
    QString type() const { return keys[key::type].toString().trimmed().toLower(); }

    /// A path from the file, made absolute; empty stays empty.
    QString path(const QJsonValue& written) const {
        QString text = written.toString();
        if (text.startsWith("~/"))
            text.replace(0, 1, QDir::homePath());
        return text.isEmpty() ? text : QDir(folder).absoluteFilePath(text);
    }

    bool operator==(const SourceConfig&) const = default;
};

/// A key within a block, as the tables and the messages name it.
inline QString dotted(const QString& block, const QString& key) {
    return block + '.' + key;
}

/// The value under a key such as "url" or "prometheus.url".
inline QJsonValue valueAt(const QJsonObject& keys, const QString& path) {
    const QJsonValue first = keys[path.section('.', 0, 0)];
    return path.contains('.') ? valueAt(first.toObject(), path.section('.', 1)) : first;
}

/// The object that holds such a key.
inline QJsonObject blockOf(const QJsonObject& keys, const QString& path) {
    return path.contains('.') ? valueAt(keys, path.section('.', 0, -2)).toObject() : keys;
}

/// Sets such a key. An undefined value removes it, and the block that it leaves empty.
inline void setValueAt(QJsonObject& keys, const QString& path, const QJsonValue& value) {
    if (!path.contains('.')) {
        keys.insert(path, value);
        return;
    }
    const QString first = path.section('.', 0, 0);
    QJsonObject block = keys.value(first).toObject();
    setValueAt(block, path.section('.', 1), value);
    keys.insert(first, block.isEmpty() ? QJsonValue(QJsonValue::Undefined) : QJsonValue(block));
}

} // namespace hw
