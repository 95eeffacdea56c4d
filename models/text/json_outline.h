#pragma once

#include <QHash>
#include <QString>

#include <optional>

namespace hw {

/// Where things stand in the text of a valid JSON file, which the parser does not say.
struct JsonOutline {
    struct Repeat {
        QString key;
        qint64 firstLine = 0;
        qint64 line = 0;
    };

    /// By path, such as "sources.2.url". Elements of a list count from 0.
    QHash<QString, qint64> lines;
    /// The first key that an object has twice. The parser would silently take the last.
    std::optional<Repeat> repeat;

    static JsonOutline of(QStringView text);
    /// The line of `path`, or of the nearest thing around it; 0 if there is none.
    qint64 lineOf(QString path) const;
};

} // namespace hw
