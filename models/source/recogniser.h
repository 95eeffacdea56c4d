#pragma once

#include "models/source/system.h"

namespace hw {

/// Works out what is at an address that an operator had to hand, such as a page of the server's own console. It
/// contacts that host and port only. The keys that it gives have their `type`.
QCoro::Task<Result<Recognition>> recogniseAddress(Systems systems, Lookup lookup, HttpClient* http);

} // namespace hw
