#include "models/systems/debezium/table_filters.h"

#include <QRegularExpression>

namespace hw::debezium {
namespace {

/// Debezium's lists hold regular expressions, each for a whole name in any letter case.
QRegularExpression patternOfList(const QString& list) {
    static const QRegularExpression comma(R"(\s*(?<!\\),\s*)");
    const QString either = list.trimmed().split(comma, Qt::SkipEmptyParts).join(")|(?:");
    return QRegularExpression(QRegularExpression::anchoredPattern("(?:" + either + ')'),
                              QRegularExpression::CaseInsensitiveOption);
}

} // namespace

QStringList withinLists(QStringList tables, const ConnectStatus::Filters& filters) {
    if (tables.isEmpty())
        return tables;
    const bool byList = !filters.tables.isEmpty();
    const QRegularExpression named = patternOfList(byList ? filters.tables : filters.notTables);
    const QRegularExpression schemas =
        patternOfList(filters.schemas.isEmpty() ? filters.notSchemas : filters.schemas);
    if (!named.isValid() || !schemas.isValid())
        return {};
    tables.removeIf([&](const QString& table) {
        return table.contains(named) != byList ||
               table.section('.', 0, 0).contains(schemas) == filters.schemas.isEmpty();
    });
    return tables;
}

bool mayCapture(const ConnectStatus& connector, const QString& table) {
    return !withinLists({table}, connector.filters).isEmpty() || !canRead(connector.filters);
}

bool canRead(const ConnectStatus::Filters& filters) {
    const QStringList lists{filters.tables, filters.notTables, filters.schemas, filters.notSchemas};
    return std::ranges::all_of(
        lists, [](const QString& list) { return !list.contains("${") && patternOfList(list).isValid(); });
}

QSet<QString> tablesWithTopics(const ConnectStatus& connector, const QString& prefix, const QStringList& topics) {
    QSet<QString> tables;
    for (const QString& topic : topics) {
        const QString table = topic.mid(prefix.size() + 1);
        if (topic.startsWith(prefix + '.') && table.contains('.') && topic != connector.notificationTopic)
            tables << table;
    }
    return tables;
}

} // namespace hw::debezium
