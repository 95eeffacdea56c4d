#pragma once

#include "models/core/finding.h"

namespace hw {

/// Whether any of `wanted` is among `servers`. An entry with no port stands for every port of its host.
bool sharesAServer(const QStringList& servers, const QStringList& wanted);

/// The worst of `others` that began shortly before `finding`.
std::optional<Coincidence> coincidenceAmong(const QList<const Finding*>& others, const Finding& finding);

} // namespace hw
