#pragma once

#include "models/core/result.h"

namespace hw {

/// The first 4 MB of a file that holds a password, a URL, a key or a certificate. Any thread may call it.
///
/// The file is read afresh each time. While its disk hangs or fails, the answer is what was last read, so that
/// polls and alerts go on. If nothing has been, it fails as Storage after a second.
Result<QByteArray> readKeyFile(const QString& path);

} // namespace hw
