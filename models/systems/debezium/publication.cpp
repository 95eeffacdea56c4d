#include "models/systems/debezium/publication.h"

#include "models/systems/debezium/rule_catalogue.h"
#include "models/text/wording.h"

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

std::optional<Diagnosis> unpublishedTables(const ConnectStatus& connector, const QString& prefix,
                                           const QStringList& lacking, const QStringList& topics) {
    if (lacking.isEmpty())
        return std::nullopt;
    const ConnectStatus::Filters& filters = connector.filters;
    const bool byList = !filters.tables.isEmpty();
    const QRegularExpression named = patternOfList(byList ? filters.tables : filters.notTables);
    const QRegularExpression schemas =
        patternOfList(filters.schemas.isEmpty() ? filters.notSchemas : filters.schemas);
    if (!named.isValid() || !schemas.isValid())
        return std::nullopt;
    QStringList tables = lacking;
    tables.removeIf([&](const QString& table) {
        if (!byList && !topics.contains(prefix + '.' + table))
            return true;
        return table.contains(named) != byList ||
               table.section('.', 0, 0).contains(schemas) == filters.schemas.isEmpty();
    });
    if (tables.isEmpty())
        return std::nullopt;

    constexpr qsizetype mostNamed = 5;
    QString names = plainLine(tables.mid(0, mostNamed).join(", "));
    if (tables.size() > mostNamed)
        names += " and " + counted(tables.size() - mostNamed, "more table");
    return Diagnosis{
        .severity = rule::tableNotPublished.severity,
        .summary = QString("Connector %1 gets no changes to %2").arg(prefix, names),
        .evidence =
            QString("The connector captures %1, but the publication %2 does not list %1, so PostgreSQL sends "
                    "nothing. Changes that are made meanwhile never arrive.")
                .arg(tables.size() == 1 ? "that table" : "those tables", connector.publication),
        .nextStep =
            "Check that each table has a primary key or a replica identity, or its updates will fail. Then add "
            "it with ALTER PUBLICATION, and take an incremental snapshot of it.",
        .cause = names,
        .dismissible = true};
}

} // namespace hw::debezium
