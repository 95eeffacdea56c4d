#include "models/systems/debezium/snapshot_rules.h"

#include "models/systems/debezium/rule_catalogue.h"
#include "models/systems/debezium/snapshot_advice.h"
#include "models/text/wording.h"

#include <QSet>

#include <algorithm>

namespace hw::debezium {
namespace {

/// What a rule found, before it has the instruction that all of them share.
struct DatedDiagnosis {
    Diagnosis diagnosis;
    Instant since;
};

/// A connector's signals that came to nothing.
struct IgnoredSignals {
    const Signal* newest = nullptr;
    /// It is too early to tell whether sending one again has helped, or one is too old to be reported.
    bool inDoubt = false;
};

std::optional<DatedDiagnosis> fellShort(const SnapshotView& view, Shortfall::Kind kind) {
    constexpr qsizetype mostNamed = 10;
    const Shortfall* oldest = nullptr;
    const Shortfall* newest = nullptr;
    QStringList names;
    for (const Shortfall& shortfall : view.shortfalls) {
        if (shortfall.kind != kind)
            continue;
        oldest = oldest ? oldest : &shortfall;
        newest = &shortfall;
        names << shortfall.tables << shortfall.patterns;
    }
    if (!newest || !oldest)
        return std::nullopt;
    Diagnosis diagnosis{.summary = newest->explanation.headline,
                        .evidence = newest->explanation.detail,
                        .dismissible = !newest->open};
    QString reason = kind == Shortfall::Kind::Aborted ? "aborted" : "interrupted";
    QString lead = " Still not copied: ";
    if (kind == Shortfall::Kind::TableNotCopied) {
        diagnosis.summary.prepend("Connector " + view.name + ": ");
        reason = newest->status.isEmpty() ? "no_result" : newest->status.toLower();
        lead = " Also not copied: ";
        names.resize(std::max<qsizetype>(0, names.size() - 1));
    }
    if (!names.isEmpty())
        diagnosis.evidence += lead + someOf(names, mostNamed) + '.';
    // The snapshot is part of the cause, so that to dismiss one failure does not hide the next.
    diagnosis.cause = reason + ' ' + rfc3339(newest->began);
    return DatedDiagnosis{diagnosis, oldest->since};
}

Instant lastActive(const SnapshotView& view, const Operation& operation) {
    Instant active = std::max(operation.latest, view.rowsMoved.value_or(operation.latest));
    // An incremental snapshot waits, with streaming, for as long as a blocking one takes.
    for (const Operation& other : view.operations) {
        if (operation.incremental() && !other.incremental() && other.state != Operation::State::Skipped)
            active = std::max(active, other.open() ? view.now : other.latest);
    }
    return active;
}

const Operation* findSilent(const SnapshotView& view) {
    const auto found = std::ranges::find_if(view.operations, [&](const Operation& operation) {
        // An initial snapshot reports once per table, however large.
        const Duration limit = view.rules.stalledAfter.value_or(operation.incremental() ? 10min : 60min);
        return operation.state == Operation::State::Running && view.now - lastActive(view, operation) >= limit;
    });
    return found == view.operations.end() ? nullptr : &*found;
}

std::optional<DatedDiagnosis> silence(const SnapshotView& view, const Operation* operation) {
    if (!operation)
        return std::nullopt;
    const Instant active = lastActive(view, *operation);
    return DatedDiagnosis{
        {.summary = QString("The snapshot of %1 has been silent for %2").arg(view.name, roughly(view.now - active)),
         .evidence = "It has not ended, and has reported nothing since. " + explain(*operation).detail,
         .cause = operation->incremental() ? "incremental" : "initial"},
        active};
}

/// Whether `later` is `earlier` sent again.
bool repeats(const Signal& later, const Signal& earlier) {
    if (earlier.type == "unreadable")
        return true;
    const auto asksFor = [&](const QString& each) { return later.collections.contains(each); };
    return later.type == earlier.type &&
           (earlier.collections.isEmpty() || std::ranges::any_of(earlier.collections, asksFor));
}

/// Whether what the signal asked for has come about, or no longer can.
bool overtaken(const SnapshotView& view, const Signal& signal) {
    if (signal.type == "execute-snapshot") {
        const Copies copies(view.operations);
        return !signal.collections.isEmpty() && std::ranges::all_of(signal.collections, [&](const QString& each) {
            return copies.anyCopiedAfter(each, signal.time);
        });
    }
    return signal.flaw.isEmpty() && std::ranges::none_of(view.operations, [&](const Operation& each) {
               return each.incremental() && each.open() && each.first <= signal.time;
           });
}

IgnoredSignals findIgnored(const SnapshotView& view) {
    IgnoredSignals ignored;
    const QList<Signal>& sent = view.sentSignals;
    for (auto signal = sent.crbegin(); signal != sent.crend() && !ignored.newest; ++signal) {
        if (signal->outcome != Signal::Outcome::NotActedOn)
            continue;
        const auto again =
            std::find_if(sent.crbegin(), signal, [&](const Signal& later) { return repeats(later, *signal); });
        if (again != signal) {
            ignored.inDoubt = ignored.inDoubt || again->outcome == Signal::Outcome::Waiting;
        } else if (!overtaken(view, *signal)) {
            if (signal->time < view.watchingSince - 24h)
                ignored.inDoubt = true;
            else
                ignored.newest = &*signal;
        }
    }
    return ignored;
}

std::optional<DatedDiagnosis> signalIgnored(const SnapshotView& view, const Signal* signal) {
    if (!signal)
        return std::nullopt;
    QString cause = "unanswered";
    QString why = "The connector has not reacted to it.";
    if (!signal->flaw.isEmpty()) {
        cause = "malformed";
        why = sentence(signal->flaw);
    } else if (signal->connector != view.name) {
        cause = "wrong_key";
        why = QString("Its key, \"%1\", does not match any connector's topic prefix.").arg(signal->connector);
    } else if (view.deafToKafka) {
        cause = "channel_off";
        why = "The connector's signal.enabled.channels does not include kafka.";
    } else if (view.find(Operation::State::Paused) && signal->type != "resume-snapshot") {
        cause = "paused";
        why = "It waits for the paused snapshot to be resumed.";
    }
    const QString name = signal->id.isEmpty() ? "A signal" : "Signal " + signal->id;
    return DatedDiagnosis{
        {.summary = QString("%1 to %2 was never acted on").arg(name, view.name),
         .evidence =
             QString("The %1 signal was sent %2 ago. %3").arg(signal->type, roughly(view.now - signal->time), why),
         .cause = cause + ' ' + rfc3339(signal->time),
         .dismissible = true},
        signal->time};
}

} // namespace

void addSnapshotGlance(const SnapshotView& view, Glance& glance) {
    const Operation* running = view.find(Operation::State::Running);
    if (!running || running->tables.isEmpty())
        return;
    glance.behind = QString("%1 of %2")
                        .arg(std::ranges::count_if(running->tables, &TableScan::pending))
                        .arg(counted(running->tableCount(), "table"));
    for (const TableScan& table : running->tables) {
        if (table.pending() && table.expectedEnd > view.now)
            glance.outlook = table.name.section('.', -1) + " done in " + roughly(*table.expectedEnd - view.now);
    }
}

void judgeSnapshots(const SnapshotView& view, Update& update) {
    if (!view.notificationsCurrent)
        return;
    // What follows an unreadable record may be anything: silence proves nothing, and nothing is seen to clear.
    const bool sighted = !view.newestUnreadable;
    const Operation* silent = sighted ? findSilent(view) : nullptr;
    const IgnoredSignals ignored =
        sighted && view.signalsRead ? findIgnored(view) : IgnoredSignals{.inDoubt = true};

    std::optional<SnapshotAdvice> advice;
    const auto judge = [&](const Rule& rule, std::optional<DatedDiagnosis> trouble, bool canClear) {
        if (!trouble) {
            if (canClear)
                update.judge(rule, view.name, std::nullopt);
            return;
        }
        if (!advice)
            advice = adviseOnSnapshots(view, silent, ignored.newest);
        trouble->diagnosis.severity = rule.severity;
        trouble->diagnosis.nextStep = advice->nextStep;
        trouble->diagnosis.commands = advice->commands;
        update.judge(rule, view.name, trouble->diagnosis, trouble->since);
    };
    judge(rule::tableNotCopied, fellShort(view, Shortfall::Kind::TableNotCopied), sighted);
    judge(rule::snapshotAborted, fellShort(view, Shortfall::Kind::Aborted), sighted);
    judge(rule::snapshotInterrupted, fellShort(view, Shortfall::Kind::Interrupted), sighted);
    judge(rule::snapshotSilent, silence(view, silent), sighted);
    judge(rule::signalIgnored, signalIgnored(view, ignored.newest), !ignored.inDoubt);
}

} // namespace hw::debezium
