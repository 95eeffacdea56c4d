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

} // namespace

QStringList capturedAmong(QStringList tables, const ConnectStatus& connector, const QString& prefix,
                          const QStringList& topics) {
    if (connector.filters.tables.isEmpty())
        tables.removeIf([&](const QString& table) { return !topics.contains(prefix + '.' + table); });
    return withinLists(tables, connector.filters);
}

bool mayCapture(const ConnectStatus& connector, const QString& table) {
    return !withinLists({table}, connector.filters).isEmpty();
}

QString tablesText(const QStringList& tables) {
    constexpr qsizetype mostNamed = 5;
    QString names = plainLine(tables.mid(0, mostNamed).join(", "));
    if (tables.size() > mostNamed)
        names += " and " + counted(tables.size() - mostNamed, "more table");
    return names;
}

std::optional<Diagnosis> unpublishedTables(const ConnectStatus& connector, const QString& prefix,
                                           const QStringList& tables) {
    if (tables.isEmpty())
        return std::nullopt;
    const QString names = tablesText(tables);
    return Diagnosis{
        .severity = rule::tableNotPublished.severity,
        .summary = QString("Connector %1 gets no changes to %2").arg(prefix, names),
        .evidence =
            QString("The connector captures %1, but the publication %2 does not list %1, so PostgreSQL sends "
                    "nothing. Changes that are made meanwhile never arrive.")
                .arg(tables.size() == 1 ? "that table" : "those tables", connector.publication),
        .nextStep =
            "Check that each table has a primary key or a replica identity, or updates to it will fail once it is "
            "published. Then add the table with ALTER PUBLICATION, and take an incremental snapshot of it.",
        .cause = names,
        .dismissible = true};
}

QStringList narrowPublicationSpots(const Unpublished& unpublished, const ConnectStatus& connector) {
    QStringList spots;
    const QString subject = "Its publication " + connector.publication;
    if (!unpublished.operations.isEmpty())
        spots << subject + " sends no " + unpublished.operations.join(" or ") +
                     ", and Highwater cannot tell whether they are needed. If they are, set publish with ALTER "
                     "PUBLICATION, and take a new snapshot.";
    const QStringList filtered = withinLists(unpublished.filteredTables, connector.filters);
    if (!filtered.isEmpty())
        spots << subject + " sends only some rows of " + tablesText(filtered) +
                     ", and Highwater cannot tell whether the others are needed. If they are, remove the row "
                     "filter, and take a new snapshot.";
    return spots;
}

} // namespace hw::debezium
