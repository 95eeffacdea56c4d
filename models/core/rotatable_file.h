#pragma once

#include "models/core/result.h"

class QFile;

namespace hw {

/// Opens `path` as `file`, for unbuffered reading, in a way that lets its writer rename or delete it meanwhile.
/// On Windows, QFile's own way would make that fail.
Result<void> openRotatable(QFile& file, const QString& path);

} // namespace hw
