#pragma once

#include "models/systems/couchdb/job.h"
#include "models/systems/couchdb/reading.h"

namespace hw::couchdb {

/// A job's Erlang error, in plain words.
struct CrashReason {
    /// Such as "the target refused the job's login".
    QString what;
    QString nextStep;
    /// A fixed word for the kind of reason.
    QString cause;
    /// How many such crashes in a row a healthy cluster gives while a node leaves or returns.
    qint64 harmlessCrashes = 0;
};

/// `fault` is what Highwater itself met at one of the job's ends. It explains an error that names no cause.
CrashReason explainCrash(const Job& job, const std::optional<EndFault>& fault = {});

/// The "host:port" of the end that the job's error is about. Empty if that cannot be told.
QString serverAtFault(const Job& job);

/// When the scheduler may start a crashed job again: after 30 s, doubled with each crash in a row.
std::optional<Instant> nextRetry(const Job& job);

} // namespace hw::couchdb
