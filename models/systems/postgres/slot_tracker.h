#pragma once

#include "models/systems/postgres/dropped_slots.h"
#include "models/systems/postgres/slot_state.h"

namespace hw::postgres {

/// Turns a PostgreSQL server's readings into Updates.
class Tracker {
public:
    explicit Tracker(Rules rules) : m_rules(std::move(rules)) {}

    Update track(const Reading& reading, Instant now);

    QByteArray save() const { return codec::encode(m_memory); }
    void restore(const QByteArray& memory) { m_memory = codec::decode<Memory>(memory).value_or(Memory{}); }

private:
    struct Memory {
        static constexpr int version = 1;

        Instant polled;
        QMap<QString, SlotCourse> courses;
        /// The slots that were lost or had long had no client, so that dropping one is the cure and no surprise.
        QStringList dispensable;
        QStringList lost;
        DroppedSlots dropped;
        DetachedTables detached;

        void fields(auto& field) {
            field("polled", polled)("courses", courses)("dispensable", dispensable)("lost", lost);
            field("dropped", dropped)("detached", detached);
        }
    };

    void noteDepartures(const Memory& before, Update& update);

    Rules m_rules;
    Memory m_memory;
    Marks m_heads;
    WalPace m_pace;
    AttachedTables m_attached;
};

} // namespace hw::postgres
