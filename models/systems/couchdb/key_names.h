#pragma once

#include "models/source/key_names.h"

/// The name of each key that only a CouchDB source has.
namespace hw::couchdb::key {

using namespace hw::key;

inline constexpr auto requestsPerSecond = "requests_per_second";
inline constexpr auto endpoints = "endpoints";
inline constexpr auto match = "match";

} // namespace hw::couchdb::key
