#pragma once

#include "models/source/system.h"

/// Every key that the workspace file may hold, written as in a Field.
namespace hw {

/// Outside `sources`.
QStringList workspaceKeys();
/// In an entry of `sources`: those that all sources have, and the system's own.
QStringList sourceKeys(const System& system);
/// The rows of the source dialog that every system has. Its thresholds, labels and runbook have their own dialog.
QList<Field> fieldsOfEverySource(const System& system);
/// For a secret of the alerts: `key` holds it, or the next names a variable, or the last a file.
QStringList keysOfSecret(const QString& key);
/// In the block of one pipeline under `rules.pipelines`.
QStringList pipelineKeys();

} // namespace hw
