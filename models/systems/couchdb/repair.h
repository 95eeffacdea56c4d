#pragma once

#include "models/core/finding.h"
#include "models/systems/couchdb/job.h"

/// Shell commands for the operator to copy. They hold no credentials: they take `user:password` from COUCH_AUTH for
/// the server that runs the job, and from TARGET_AUTH for the target.
///
/// Those that change something check everything that they can first, put the job back however they end, and can be
/// run again. None is offered for a transient job: nobody can read its options, so it could not be put back.
namespace hw::couchdb {

/// Shows the job's state and error.
Command inspectCommand(const Job& job, const QString& serverUrl);

/// Stops the job and starts it again from its checkpoint.
std::optional<Command> restartCommand(const Job& job, const QString& serverUrl, bool dropsSinceSeq = false);

/// Stops the job, deletes its checkpoint once it has really stopped, and starts it again from 0. In any other order
/// the running job writes the checkpoint back. Nothing, unless the target and the checkpoint's id are known.
std::optional<Command> resetCommand(const Job& job, const QString& serverUrl, const QString& targetUrl,
                                    const QString& checkpointId);

} // namespace hw::couchdb
