#pragma once

#include "models/core/result.h"
#include "models/core/rules.h"

#include <QJsonObject>

/// The keys `severity`, `labels` and `runbook`, read and checked.
namespace hw {

/// A failure names the key as `block` has it.
Result<Routing> readRouting(const QJsonObject& block);

/// Whether it is a link that is safe to open.
bool isWebAddress(const QString& text);

} // namespace hw
