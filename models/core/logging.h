#pragma once

#include <QLoggingCategory>

/// What `--verbose` prints, one `qCInfo` line for each thing done. No line may hold a secret.
namespace hw {

/// Each request, with its status and its time.
Q_DECLARE_LOGGING_CATEGORY(lcRequests)
/// Sources that start, stop, or change in whether they can be read.
Q_DECLARE_LOGGING_CATEGORY(lcSources)
/// Findings that open, change and end.
Q_DECLARE_LOGGING_CATEGORY(lcFindings)
/// Each delivery of alerts.
Q_DECLARE_LOGGING_CATEGORY(lcAlerts)
/// History files that are opened, and trouble with them.
Q_DECLARE_LOGGING_CATEGORY(lcHistory)
/// Who a hub turns away and what its users do; or that a hub is reached or lost.
Q_DECLARE_LOGGING_CATEGORY(lcHub)

} // namespace hw
