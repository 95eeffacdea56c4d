#pragma once

#include "models/systems/couchdb/sequence.h"

#include <QMap>

namespace hw::couchdb {

/// By copy of a shard, how far a sequence has got in it.
using ShardPlaces = QMap<QByteArray, qint64>;

/// A sequence's number only sums these, so one sequence has passed another only if it has in every shard. An
/// integer sequence has one shard. Nothing if the token has a form that CouchDB 2 and 3 do not write.
std::optional<ShardPlaces> shardPlacesIn(const Sequence& sequence);

} // namespace hw::couchdb
