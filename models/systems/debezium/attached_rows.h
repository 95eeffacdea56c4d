#pragma once

#include "models/systems/debezium/connector_links.h"

namespace hw::debezium {

/// Keeps `transit.rowsAttachedTo` up to date: the tables that the connector captures, and that have got rows by
/// ATTACH PARTITION. Its omissions must be judged first.
void noteAttachedRows(const FirstLook& look, const Neighbours& neighbours, Transit& transit);

} // namespace hw::debezium
