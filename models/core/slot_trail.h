#pragma once

#include "models/core/clock.h"

#include <QString>

#include <optional>

namespace hw {

/// What a reader remembers of its slot, to tell when that may no longer begin where the reader left off.
struct SlotTrail {
    /// The reader was given another slot, or its slot was advanced without it.
    struct Jump {
        Instant noticed;
        /// The slot that it left, and how far it had confirmed that. Empty if its slot was advanced.
        QString leftSlot;
        std::optional<qint64> leftAt;
        /// A digest of the reader's offsets before an advance, until it is seen to run again.
        std::optional<qint64> offsetsBefore;
        /// A copy that began after this makes up for it.
        Instant until;
        /// With the earlier ones that nothing has made up for.
        qint64 count = 1;

        bool operator==(const Jump&) const = default;
        void fields(auto& field) {
            field("noticed", noticed)("left_slot", leftSlot)("left_at", leftAt);
            field("offsets_before", offsetsBefore)("until", until)("count", count);
        }
    };

    QString slot;
    /// The position up to which that slot was last seen confirmed.
    std::optional<qint64> confirmed;
    /// Since when the reader has been stopped or failed.
    std::optional<Instant> stillSince;
    /// The last poll's time, if the slot had no client then either, and a failed reader's offsets at it.
    std::optional<Instant> idleAt;
    std::optional<qint64> idleOffsets;
    std::optional<Jump> jump;

    bool operator==(const SlotTrail&) const = default;
    void fields(auto& field) {
        field("slot", slot)("confirmed", confirmed)("still_since", stillSince)("idle_at", idleAt);
        field("idle_offsets", idleOffsets)("jump", jump);
    }
};

} // namespace hw
