#pragma once

#include "models/core/update.h"

namespace hw::postgres {

/// The slots that were dropped. One that is created again begins at the end of the WAL, and looks just like one
/// whose client has read everything.
class DroppedSlots {
public:
    /// How a slot stood at the last poll that showed it.
    struct LastSighting {
        Instant time;
        std::optional<Instant> confirmedUpTo;
        bool lost = false;
    };

    void note(const QString& name, const LastSighting& last, Instant now);
    void forgetOld(Instant now);
    /// For a slot that exists. Nothing, unless it was dropped before.
    std::optional<Diagnosis> judge(const QString& name, Instant now) const;
    /// Takes that diagnosis back if the slot's reader has started afresh since, or another finding tells of the
    /// gap.
    void sharpen(PipelineSummary& slot, const Neighbours& neighbours, Update& update) const;

    void fields(auto& field) { field("drops", m_drops); }

private:
    struct Drop {
        qint64 count = 0;
        /// When the last was noticed, and the poll before that.
        Instant time;
        Instant lastSeen;
        /// What the client had confirmed before the first.
        std::optional<Instant> confirmedUpTo;
        /// The slot was lost before each of them.
        bool afterLoss = false;

        void fields(auto& field) {
            field("count", count)("time", time)("last_seen", lastSeen)("confirmed_up_to", confirmedUpTo);
            field("after_loss", afterLoss);
        }
    };

    QMap<QString, Drop> m_drops;
};

} // namespace hw::postgres
