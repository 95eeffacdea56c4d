#pragma once

#include "models/core/clock.h"

#include <QString>

#include <optional>

namespace hw {

/// Two polls between which a slot moved on, although it had no client at either.
struct IdleAdvance {
    Instant before;
    Instant after;

    bool operator==(const IdleAdvance&) const = default;
    void fields(auto& field) { field("before", before)("after", after); }
};

/// What a reader remembers of its slot, to tell when that may no longer begin where the reader left off.
struct SlotTrail {
    /// The reader was given another slot, or its slot was advanced without it.
    struct Jump {
        Instant noticed;
        /// The slot that it left, and how far it had confirmed that. Empty if its slot was advanced.
        QString leftSlot;
        std::optional<qint64> leftAt;
        /// A copy that began after this makes up for it.
        Instant until;
        /// With the earlier ones that nothing has made up for.
        qint64 count = 1;

        bool operator==(const Jump&) const = default;
        void fields(auto& field) {
            field("noticed", noticed)("left_slot", leftSlot)("left_at", leftAt)("until", until)("count", count);
        }
    };

    QString server;
    QString slot;
    /// The position up to which that slot was last seen confirmed.
    std::optional<qint64> confirmed;
    /// Any advance of it up to then has been judged, or came before the reader's time.
    Instant judgedUpTo;
    /// When the reader was last seen to run, and to have committed other offsets, of which this is a digest.
    std::optional<Instant> ranAt;
    std::optional<Instant> committedAt;
    std::optional<qint64> offsets;
    std::optional<Jump> jump;

    bool hasRunSinceJump() const { return jump && ranAt >= jump->noticed; }
    bool operator==(const SlotTrail&) const = default;
    void fields(auto& field) {
        field("server", server)("slot", slot)("confirmed", confirmed)("judged_up_to", judgedUpTo)("ran_at", ranAt);
        field("committed_at", committedAt)("offsets", offsets)("jump", jump);
    }
};

} // namespace hw
