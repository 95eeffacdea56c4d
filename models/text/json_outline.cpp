#include "models/text/json_outline.h"

#include <vector>

namespace hw {

JsonOutline JsonOutline::of(QStringView text) {
    constexpr size_t deepestNoted = 8;
    constexpr qsizetype longestPath = 500;
    struct Level {
        QString path;
        bool isList = false;
        qint64 index = 0;
        QHash<QStringView, qint64> keys;
    };
    JsonOutline outline;
    std::vector<Level> levels;
    QString path;
    qint64 line = 1;
    bool expectsEntry = false;
    for (qsizetype at = 0; at < text.size(); ++at) {
        const QChar each = text[at];
        line += each == '\n' ? 1 : 0;
        if (each.isSpace())
            continue;
        const qsizetype start = at + 1;
        for (at += each == '"' ? 1 : 0; each == '"' && at < text.size() && text[at] != '"';)
            at += text[at] == '\\' ? 2 : 1;

        if (std::exchange(expectsEntry, false) && each != ']' && each != '}') {
            Level& level = levels.back();
            const QStringView key = level.isList ? QStringView() : text.mid(start, at - start);
            if (!level.isList && !key.startsWith('_') && !key.startsWith(u"//") && !outline.repeat &&
                level.keys.contains(key))
                outline.repeat = Repeat{key.toString(), level.keys[key], line};
            level.keys.insert(key, line);
            path =
                (level.path + (level.isList ? QString::number(level.index++) : key.toString())).left(longestPath);
            if (levels.size() <= deepestNoted && outline.lines.size() < 100'000)
                outline.lines.insert(path, line);
        }
        if (each == '{' || each == '[')
            levels.push_back({levels.empty() ? QString() : path + '.', each == '['});
        else if ((each == '}' || each == ']') && !levels.empty())
            levels.pop_back();
        expectsEntry = (each == '{' || each == '[' || each == ',') && !levels.empty();
    }
    return outline;
}

qint64 JsonOutline::lineOf(QString path) const {
    while (!path.isEmpty() && !lines.contains(path))
        path.truncate(std::max<qsizetype>(0, path.lastIndexOf('.')));
    return lines.value(path);
}

} // namespace hw
