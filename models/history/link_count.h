#pragma once

#include <QString>

namespace hw {

/// How many names a file has. Zero if the system does not say.
quint64 hardLinkCount(const QString& path);

} // namespace hw
