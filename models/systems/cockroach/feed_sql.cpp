#include "models/systems/cockroach/feed_sql.h"

#include <QRegularExpression>

namespace hw::cockroach {
namespace {

/// Nothing if the statement would not run, or might name another database's tables.
std::optional<Command> recreate(const FeedJob& job, Recovery recovery) {
    auto statement = job.statement.withFullNames(job.fullTableNames);
    if (!statement)
        return std::nullopt;
    QMap<QString, QString>& options = statement->options;
    const bool scansOnly =
        options.contains("initial_scan_only") || options.value("initial_scan").toLower() == "only";
    for (const char* option : {"cursor", "initial_scan", "no_initial_scan", "initial_scan_only", "topics"})
        options.remove(option);

    Command command;
    if (const auto cursor = cursorOf(job); cursor && recovery == Recovery::FromCursor) {
        command.title = "Re-create from the high-water";
        options["cursor"] = cursor->text();
    } else if (recovery == Recovery::FromScratch && !options.contains("end_time")) {
        command.title = "Re-create with an initial scan";
        options["initial_scan"] = scansOnly ? "only" : "yes";
    } else {
        return std::nullopt;
    }

    command.text = statement->text() + ';';
    if (command.text.contains("***"))
        command.text.prepend("-- Put the real values in place of each *** first.\n");
    command.text.prepend("-- Run this once: each run starts another feed.\n");
    // Cancelling first would drop the protection that keeps the cursor's history.
    if (!job.ended())
        command.text += QString("\n-- Once the new feed is running:\n-- CANCEL JOB %1;").arg(job.id);
    return command;
}

Command raiseProtection(const FeedJob& job, const Deadline& protection) {
    const Duration age = protection.limit - protection.headroom;
    const auto hours = std::chrono::ceil<std::chrono::hours>(2 * std::max(age, protection.limit)).count();
    return {"Raise the protection limit", QString("-- This fails, and changes nothing, unless the job is paused.\n"
                                                  "ALTER CHANGEFEED %1 SET gc_protect_expires_after = '%2h';")
                                              .arg(job.id)
                                              .arg(hours)};
}

} // namespace

Recovery recoveryOf(const Changefeed& row) {
    const FeedJob& job = row.job;
    const Recovery least = explainError(job.terminalError()).recovery;
    if (least == Recovery::FromScratch || least == Recovery::WithoutTable)
        return least;
    if (least == Recovery::Resume && !job.ended())
        return Recovery::Resume;
    // A job's protection ends with the job.
    const bool historyGone = job.ended() && row.gcWindow && row.gcWindow->headroom <= 0ms;
    return historyGone || !cursorOf(job) ? Recovery::FromScratch : Recovery::FromCursor;
}

std::optional<Hlc> cursorOf(const FeedJob& job) {
    // The high-water is one tick before such a change, so a feed that started there would meet the change again.
    static const QRegularExpression change(R"(shut down due to schema change.*occurred at (\d+\.\d+))");
    const auto changed = Hlc::parse(change.match(job.terminalError()).captured(1));
    return changed ? changed : job.highWater;
}

QList<Command> sqlFor(const Changefeed& row) {
    const FeedJob& job = row.job;
    if (row.labelOnly)
        return {{"Show all feeds", "SHOW CHANGEFEED JOBS;"}};
    QList<Command> commands;
    if (!row.forgotten)
        commands << Command{"Show the job", QString("SHOW CHANGEFEED JOB %1;").arg(job.id)};
    if (!row.replacedBy.isEmpty() && !job.ended())
        commands << Command{"Cancel", QString("CANCEL JOB %1;").arg(job.id)};
    if (!row.replacedBy.isEmpty() || job.succeeded())
        return commands;

    const Recovery recovery = recoveryOf(row);
    if (recovery != Recovery::Resume) {
        if (const auto command = recreate(job, recovery))
            commands << *command;
        return commands;
    }
    // A pause repeats a scan, which is only worth it to save the job.
    if (job.active() && (!row.scanUnderWay || row.protectionEnding))
        commands << Command{"Pause", QString("PAUSE JOB %1;").arg(job.id)};
    if (row.protection && row.protectionEnding)
        commands << raiseProtection(job, *row.protection);
    if (job.paused())
        commands << Command{"Resume", QString("RESUME JOB %1;").arg(job.id)};
    return commands;
}

} // namespace hw::cockroach
