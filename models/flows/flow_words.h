#pragma once

#include "models/flows/flow.h"
#include "models/text/wording.h"

/// A flow in sentences, for its page and for reports.
namespace hw {

/// "shop is complete up to 13:52:40, and is held up at connector shop"
QString flowHeadline(const Flow& flow, Zone zone, Instant now);
/// Whether data is lost, by when it will be, and what the headline leaves in doubt.
QString flowOutlook(const Flow& flow, Instant now);
/// "27 min", "at least 13 min", or "idle". Empty if it is not known.
QString behindText(const Flow& flow, Instant now);
/// The time, or in a word or two why there is none.
QString completeText(const Flow& flow, Zone zone, Instant now);
/// "in 48 min", or "at any moment".
QString timeLeftText(const Expiry& expiry, Instant now);

} // namespace hw
