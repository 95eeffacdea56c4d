#pragma once

#include "models/core/series.h"

/// A Trace as three columns: the steps of its times, its flags, and its values. Like bytes then stand together, and
/// so pack well.
namespace hw::hub {

QByteArray bytesOfTrace(const Trace& trace);
/// Any bytes give a Trace whose times and values can be drawn.
Trace traceInBytes(const QByteArray& bytes);

} // namespace hw::hub
