#include "models/systems/debezium/operation.h"

#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::debezium {

QString Operation::stateName() const {
    static const QStringList names{"running", "paused",  "completed",   "completed_with_failures",
                                   "aborted", "skipped", "interrupted", "unconfirmed"};
    return names.value(static_cast<int>(state));
}

QStringList Operation::tableNames() const {
    QStringList names;
    for (const TableScan& table : tables) {
        if (!table.leftOut)
            names << table.name;
    }
    return names;
}

qsizetype Operation::tableCount() const {
    return std::ranges::count(tables, false, &TableScan::leftOut);
}

Health Operation::health() const {
    const bool cutShort = state == State::Aborted || state == State::Interrupted || state == State::Paused ||
                          state == State::Unconfirmed;
    return cutShort ||
                   std::ranges::any_of(
                       tables, [this](const TableScan& table) { return table.failed() || lacksResultFor(table); })
               ? Health::Warning
               : Health::Ok;
}

std::optional<qint64> Operation::rows() const {
    std::optional<qint64> total;
    for (const TableScan& table : tables) {
        if (table.rows && total < qint64{1} << 62)
            total = total.value_or(0) + std::max<qint64>(0, *table.rows);
    }
    return total;
}

QJsonObject Operation::toJson() const {
    const auto timeOrNull = [](const std::optional<Instant>& time) {
        return time ? QJsonValue(rfc3339(*time)) : QJsonValue();
    };
    static const QStringList stages{"waiting", "scanning", "scanned", "removed", "unfinished"};
    QJsonArray list;
    for (const TableScan& table : tables)
        list << QJsonObject{{"name", table.name},
                            {"status", table.status.isEmpty() ? QJsonValue() : QJsonValue(table.status)},
                            {"rows", orNull(table.rows)},
                            {"stage", stages.value(static_cast<int>(table.stage))}};
    return {{"connector", connector},
            {"type", incremental() ? "incremental" : "initial"},
            {"ids", QJsonArray::fromStringList(ids)},
            {"state", stateName()},
            {"started", timeOrNull(startSeen ? started : std::nullopt)},
            {"ended", timeOrNull(ended)},
            {"tables", list}};
}

bool anyCopiedAllOf(const QList<Operation>& operations, const QString& table, Instant after) {
    const auto copiesIt = [&table](const TableScan& scan) {
        return scan.copied() && !scan.narrowed && scan.name == table;
    };
    return std::ranges::any_of(operations, [&](const Operation& operation) {
        return operation.started > after && std::ranges::any_of(operation.tables, copiesIt);
    });
}

} // namespace hw::debezium
