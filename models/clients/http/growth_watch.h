#pragma once

#include <QtGlobal>

#include <optional>

namespace hw {

/// Qt's own thread can take in a whole body before it hands any over, and heeds no limit meanwhile. It does so for
/// a 401 or 407, and for a reply that begins before the limit has reached that thread and comes faster than it
/// reads. The only sign of one that never ends is that the process grows, with no large reply in the budget to
/// explain it. This watches for that.
class GrowthWatch {
public:
    /// Whether the process has grown by more than `bytes` since the first call.
    bool exceeds(qint64 bytes);

private:
    std::optional<qint64> m_least;
};

} // namespace hw
