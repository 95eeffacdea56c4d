#pragma once

#include "models/core/clock.h"

#include <QString>

#include <cstdint>

namespace hw {

/// What is wrong with the history, if anything.
struct HistoryTrouble {
    enum class Kind : std::uint8_t {
        None,
        NotStored, ///< What happens now is not reaching the disk.
        SetAside,  ///< A damaged file was moved away, and a new one is being written.
        NotRead,   ///< Some of the past cannot be shown.
    };

    Kind kind = Kind::None;
    QString headline;
    QString detail;
    /// How long it may last before it is worth an alert.
    Duration patience = 0ms;

    bool operator==(const HistoryTrouble&) const = default;
};

} // namespace hw
