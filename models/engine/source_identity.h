#pragma once

#include "models/source/system.h"

/// Whether a source is still the same one after an edit. If it is, it keeps its findings, charts and memory.
namespace hw {

/// Fills the listing's `place` and `addresses`.
void identify(SourceStatus::Listing& listing, const SourceConfig& source, const System& system);

/// True if the two share a server and no setting that both have points elsewhere. Adding or removing an address, or
/// some of the servers of a list, leaves a source the same.
bool sameServers(const SourceStatus::Listing& before, const SourceStatus::Listing& after);

} // namespace hw
