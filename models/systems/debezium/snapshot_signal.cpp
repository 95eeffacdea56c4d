#include "models/systems/debezium/snapshot_signal.h"

#include "models/text/json.h"
#include "models/text/redaction.h"

#include <algorithm>

namespace hw::debezium {
namespace {

/// Signals are stamped by whoever sent them, and notifications by the worker.
constexpr Duration clockAllowance = 5s;

bool reports(const Operation& operation, const char* type, Instant from) {
    return std::ranges::any_of(operation.notifications,
                               [&](const Notification& each) { return each.type == type && each.order >= from; });
}

/// Whether the signal names one of the operation's tables for which `fits` is true.
bool namesTable(const Signal& signal, const Operation& operation, const auto& fits) {
    for (const QString& pattern : signal.collections) {
        const QRegularExpression name = collectionPattern(pattern);
        for (const TableScan& table : operation.tables) {
            if (fits(table) && name.match(table.name).hasMatch())
                return true;
        }
    }
    return false;
}

QList<QRegularExpression> patternsOf(const QStringList& collections) {
    QList<QRegularExpression> patterns;
    std::ranges::transform(collections, std::back_inserter(patterns), collectionPattern);
    return patterns;
}

bool anyMatches(const QList<QRegularExpression>& patterns, const QString& table) {
    return std::ranges::any_of(patterns,
                               [&](const QRegularExpression& each) { return each.match(table).hasMatch(); });
}

bool answers(const Operation& operation, const Signal& signal, Instant deadline) {
    const Instant from = signal.time - clockAllowance;
    if (operation.connector != signal.connector || operation.latest < from)
        return false;
    const bool soonEnough = operation.first <= deadline;
    if (signal.type != "execute-snapshot") {
        const bool stops = signal.type == "stop-snapshot";
        const char* pauseOrResume = signal.type == "pause-snapshot" ? "PAUSED" : "RESUMED";
        const auto removed = [&](const TableScan& table) {
            return stops && table.stage == TableScan::Stage::Removed;
        };
        return operation.incremental() && operation.first <= signal.time + clockAllowance &&
               (reports(operation, stops ? "ABORTED" : pauseOrResume, from) ||
                namesTable(signal, operation, removed));
    }
    // A blocking snapshot reports as an initial one, without the signal's id.
    if (signal.blocking) {
        if (operation.incremental() || operation.first < from || operation.state == Operation::State::Skipped)
            return false;
        if (operation.tables.isEmpty())
            return soonEnough;
        return namesTable(signal, operation, [](const TableScan&) { return true; });
    }
    // When two signals are taken up together, only the later one's id appears.
    const auto takenUp = [&](const TableScan& table) { return table.pending() || table.ended >= signal.time; };
    return operation.incremental() &&
           (operation.ids.contains(signal.id) || (soonEnough && namesTable(signal, operation, takenUp)));
}

bool wasPausedAt(const Operation& operation, Instant time) {
    bool paused = false;
    for (const Notification& each : operation.notifications) {
        if (each.order <= time && (each.type == "PAUSED" || each.type == "RESUMED"))
            paused = each.type == "PAUSED";
    }
    return paused;
}

/// Whether a pause, resume or stop would have changed this operation.
bool couldActOn(const Operation& operation, const Signal& signal, Instant deadline) {
    if (operation.connector != signal.connector || !operation.incremental() || operation.first > signal.time)
        return false;
    if (signal.type == "resume-snapshot")
        return operation.state == Operation::State::Paused && wasPausedAt(operation, signal.time);
    if (signal.type == "pause-snapshot" && wasPausedAt(operation, signal.time))
        return false;
    return operation.open() || operation.latest > deadline;
}

/// From when the connector can act on the signal: it reads none during an initial or a blocking snapshot.
Instant readableFrom(const Signal& signal, const QList<Operation>& operations, Instant now) {
    Instant from = signal.time;
    for (const Operation& each : operations) {
        if (each.connector == signal.connector && !each.incremental() && each.first <= from + clockAllowance)
            from = std::max(from, each.open() ? now : each.latest);
    }
    return from;
}

} // namespace

QRegularExpression collectionPattern(const QString& pattern) {
    const auto whole = [](const QString& text) {
        return QRegularExpression(QRegularExpression::anchoredPattern(text),
                                  QRegularExpression::CaseInsensitiveOption);
    };
    // Debezium takes a pattern that matches nothing for a name.
    const QString literal = QRegularExpression::escape(pattern);
    const QRegularExpression either = whole(pattern + '|' + literal);
    return either.isValid() ? either : whole(literal);
}

std::optional<Signal> Signal::parse(const QByteArray& key, const QByteArray& value, Instant time) {
    Signal signal{.connector = excerpt(QString::fromUtf8(key), 250), .time = time};
    const auto json = parseJson(value);
    if (!json) {
        signal.type = "unreadable";
        signal.flaw = "its value is not JSON";
        return signal;
    }
    signal.id = excerpt(textOf((*json)["id"]), 250);
    signal.type = (*json)["type"].toString();
    if (!QStringList{"execute-snapshot", "stop-snapshot", "pause-snapshot", "resume-snapshot"}.contains(
            signal.type))
        return std::nullopt;
    const QJsonValue data = (*json)["data"];
    signal.needsTaskRestart = !data.isObject();
    if (signal.needsTaskRestart)
        signal.flaw =
            "its data is not an object, which can stop the connector reading signals until its task restarts";
    signal.blocking = data["type"].toString().compare("blocking", Qt::CaseInsensitive) == 0;
    signal.narrowed =
        !data["additional-condition"].toString().isEmpty() || !data["surrogate-key"].toString().isEmpty();
    if (!signal.narrowed) {
        for (const auto& condition : data["additional-conditions"].toArray())
            signal.narrowedCollections << condition.toObject()["data-collection"].toString(".*").left(1000);
        signal.narrowed = !signal.narrowedCollections.isEmpty();
    }
    for (const auto& collection : data["data-collections"].toArray())
        signal.collections << collection.toString().left(1000);
    if (signal.flaw.isEmpty() && signal.type == "execute-snapshot" && signal.collections.isEmpty())
        signal.flaw = "it names no table in data-collections";
    return signal;
}

void Signal::tieTo(const QList<Operation>& operations, Instant knownFrom, Instant now, Duration patience) {
    const Instant deadline = readableFrom(*this, operations, now) + patience;
    const auto answer = std::ranges::find_if(
        operations, [&](const Operation& each) { return flaw.isEmpty() && answers(each, *this, deadline); });
    // An answer that has been forgotten since was an answer all the same.
    if (answer == operations.end() && outcome == Outcome::ActedOn && time < knownFrom)
        return;
    operation = answer == operations.end() ? QString() : answer->key;
    const auto concerned = [&](const Operation& each) { return couldActOn(each, *this, deadline); };
    if (answer != operations.end())
        outcome = Outcome::ActedOn;
    else if (time < knownFrom)
        outcome = Outcome::Unknown;
    else if (now < deadline && flaw.isEmpty())
        outcome = Outcome::Waiting;
    else if (type == "execute-snapshot" || !flaw.isEmpty() || std::ranges::any_of(operations, concerned))
        outcome = Outcome::NotActedOn;
    else
        outcome = Outcome::NothingToActOn;
}

void Signal::markTables(QList<Operation>& operations) const {
    const auto answer = std::ranges::find(operations, operation, &Operation::key);
    if (type != "execute-snapshot" || answer == operations.end())
        return;
    if (!narrowed && std::ranges::none_of(std::as_const(answer->tables), &TableScan::narrowed))
        return;
    const QList<QRegularExpression> asked = patternsOf(collections);
    const QList<QRegularExpression> filtered = patternsOf(narrowedCollections);
    for (TableScan& table : answer->tables) {
        if (anyMatches(asked, table.name))
            table.narrowed = narrowed && (filtered.isEmpty() || anyMatches(filtered, table.name));
    }
}

QString Signal::outcomeText() const {
    switch (outcome) {
    case Outcome::Waiting: return "Waiting for the connector";
    case Outcome::ActedOn: return "Acted on";
    case Outcome::NotActedOn: return flaw.isEmpty() ? "Never acted on" : "Unusable: " + flaw;
    case Outcome::NothingToActOn: return "No snapshot to act on";
    case Outcome::Unknown: break;
    }
    return "Older than the notifications read";
}

} // namespace hw::debezium
