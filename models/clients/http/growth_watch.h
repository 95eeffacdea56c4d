#pragma once

#include <QtGlobal>

#include <optional>

namespace hw {

/// Qt takes in the whole body of a 401 or 407 on its own thread before it says that a reply has begun, and heeds
/// no limit meanwhile. The only sign of one that never ends is that the process grows, with no large reply in the
/// budget to explain it. This watches for that.
class GrowthWatch {
public:
    /// Whether the process has grown by more than `bytes` since the first call.
    bool exceeds(qint64 bytes);

private:
    std::optional<qint64> m_least;
};

} // namespace hw
