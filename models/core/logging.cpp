#include "models/core/logging.h"

namespace hw {

Q_LOGGING_CATEGORY(lcRequests, "highwater.requests", QtWarningMsg)
Q_LOGGING_CATEGORY(lcSources, "highwater.sources", QtWarningMsg)
Q_LOGGING_CATEGORY(lcFindings, "highwater.findings", QtWarningMsg)
Q_LOGGING_CATEGORY(lcAlerts, "highwater.alerts", QtWarningMsg)
Q_LOGGING_CATEGORY(lcHistory, "highwater.history", QtWarningMsg)
Q_LOGGING_CATEGORY(lcHub, "highwater.hub", QtWarningMsg)

} // namespace hw
