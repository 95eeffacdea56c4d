#pragma once

#include "models/systems/debezium/connector_links.h"

/// The changes that PostgreSQL never gave a connector. They are remembered after the slot or the publication has
/// been repaired, until a snapshot has made up for them.
namespace hw::debezium {

/// `lacking` is the captured tables that its publication lacked at `readAt`.
void noteUnpublished(const FirstLook& look, const QStringList& lacking, Instant readAt, Omissions& omissions);

/// Takes in what has become of the slot and what snapshots have copied, then judges what is left.
void judgeOmissions(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary, Update& update);

} // namespace hw::debezium
