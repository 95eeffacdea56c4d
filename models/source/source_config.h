#pragma once

#include "models/core/rules.h"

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
    QString id() const { return keys["id"].toString(name()); }
    QString name() const { return keys["name"].toString().trimmed(); }
    QString type() const { return keys["type"].toString().trimmed().toLower(); }

    /// A path from the file, made absolute; empty stays empty.
    QString path(const QJsonValue& written) const {
        QString text = written.toString();
        if (text.startsWith("~/"))
            text.replace(0, 1, QDir::homePath());
        return text.isEmpty() ? text : QDir(folder).absoluteFilePath(text);
    }

    bool operator==(const SourceConfig&) const = default;
};

/// The value under a key such as "url" or "prometheus.url".
inline QJsonValue valueAt(const QJsonObject& keys, const QString& dotted) {
    const QJsonValue first = keys[dotted.section('.', 0, 0)];
    return dotted.contains('.') ? valueAt(first.toObject(), dotted.section('.', 1)) : first;
}

/// Sets such a key. An undefined value removes it, and the block that it leaves empty.
inline void setValueAt(QJsonObject& keys, const QString& dotted, const QJsonValue& value) {
    if (!dotted.contains('.')) {
        keys.insert(dotted, value);
        return;
    }
    const QString first = dotted.section('.', 0, 0);
    QJsonObject block = keys.value(first).toObject();
    setValueAt(block, dotted.section('.', 1), value);
    keys.insert(first, block.isEmpty() ? QJsonValue(QJsonValue::Undefined) : QJsonValue(block));
}

} // namespace hw
