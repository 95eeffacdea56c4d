#pragma once

#include "models/systems/cockroach/hlc.h"
#include "models/systems/cockroach/statement.h"

#include <QJsonObject>

namespace hw::cockroach {

class StatementCache;

/// One changefeed job as the server reports it, already redacted.
struct FeedJob {
    QString id;
    QString user;
    QString status;
    QString runningStatus;
    QString error;
    Statement statement;
    std::optional<Hlc> highWater;
    std::optional<Instant> created;
    std::optional<Instant> modified;
    std::optional<Instant> finished;
    /// Only the SQL API gives these two.
    QStringList fullTableNames;
    QString topics;
    /// The SQL API left its tables out, as it does for a user with no privilege on them.
    bool tablesHidden = false;

    /// Reads an entry of `/_admin/v1/jobs` or a row of `SHOW CHANGEFEED JOBS`. Nothing if it has no id or status.
    static std::optional<FeedJob> parse(const QJsonObject& entry, StatementCache* statements = nullptr);

    QString name() const;
    bool paused() const { return status == "paused" || status == "pause-requested"; }
    bool failed() const {
        return status == "failed" || status == "revert-failed" || (status.endsWith("reverting") && !cancelled());
    }
    bool cancelled() const;
    bool succeeded() const { return status == "succeeded"; }
    bool active() const { return status == "running" || status == "pending" || status == "retry-running"; }
    bool ended() const { return failed() || cancelled() || succeeded(); }
    /// The error that the job last retried on. It lingers after recovery.
    QString retryError() const;
    /// The error that `on_error = 'pause'` paused the job for; empty if it is not paused.
    QString pauseError() const;
    /// The error that stopped the job; empty if it has not stopped, or a person stopped it.
    QString terminalError() const { return ended() ? error : pauseError(); }
    /// It is a later job that does what `stopped` did.
    bool replaces(const FeedJob& stopped) const;

    bool operator==(const FeedJob&) const = default;
    void fields(auto& field) {
        field("id", id)("user", user)("status", status)("running_status", runningStatus)("error", error);
        field("statement", statement)("high_water", highWater)("created", created)("modified", modified);
        field("finished", finished)("tables", fullTableNames)("topics", topics)("tables_hidden", tablesHidden);
    }
};

} // namespace hw::cockroach
