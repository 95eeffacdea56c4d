#pragma once

#include "models/core/happenings.h"

/// What `--verbose` says of a Verdict: only what has changed.
namespace hw {

/// Logs it if the source can be read better or worse than `before` says, or fails in another way.
void logReadability(const SourceStatus& before, const Update& update);
/// Logs each finding that opens, ends, or differs from the one in `before` in severity, cause or sight.
void logChanges(const Happenings& before, const QList<Finding>& findings);

} // namespace hw
