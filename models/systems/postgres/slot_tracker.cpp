#include "models/systems/postgres/slot_tracker.h"

#include "models/systems/postgres/rule_catalogue.h"
#include "models/systems/postgres/slot_rules.h"
#include "models/text/wording.h"

#include <map>

namespace hw::postgres {

Update Tracker::track(const Reading& reading, Instant now) {
    Update update{.time = now, .remark = counted(reading.slotList.size(), "logical slot")};
    if (reading.head < m_heads.latest())
        m_pace = {};
    if (reading.headTime)
        m_heads.add(*reading.headTime, reading.head);
    m_pace.add(now, reading.head);

    const Memory before =
        std::exchange(m_memory, {.polled = now, .dropped = m_memory.dropped, .detached = m_memory.detached});
    m_memory.detached.follow(reading);
    m_attached.follow(reading);
    qint64 slowest = reading.head;
    std::map<QString, UnreadSlot> ifUnread;
    for (const SlotReading& slot : reading.slotList) {
        SlotCourse& course = m_memory.courses[slot.name] = before.courses.value(slot.name);
        course.follow(slot, m_heads, reading.sendable, now);
        slowest = std::min(slowest, slot.confirmed.value_or(slowest));

        const SlotView view{.slot = slot,
                            .course = course,
                            .reading = reading,
                            .pace = m_pace,
                            .detached = m_memory.detached,
                            .attached = m_attached,
                            .rules = m_rules.of(slot.name),
                            .now = now};
        update.pipelines << summarise(view);
        judgeSlot(view, update);
        update.judge(rule::recreated, slot.name, m_memory.dropped.judge(slot.name, now));
        if (view.state() == SlotView::State::KeepingUp || view.state() == SlotView::State::Quiet)
            ifUnread.try_emplace(slot.name, view);
        update.provisional = update.provisional || (m_rules.oneOff && course.unsentSince);
        update.sample(slot.name, retainedSeries, view.retained());
        update.sample(slot.name, limitSeries, reading.limitBytes);
        if (slot.isLost() || view.since(course.inactiveSince) >= view.stallLimit())
            m_memory.dispensable << slot.name;
        if (slot.isLost())
            m_memory.lost << slot.name;
    }
    update.sharpen = [ifUnread, dropped = m_memory.dropped, isOneOff = m_rules.oneOff](
                         PipelineSummary& slot, const Neighbours& neighbours, Update& sharpened) {
        if (ifUnread.contains(slot.id) && readerHasStopped(neighbours, sharpened.time))
            ifUnread.at(slot.id).replace(slot, sharpened);
        dropped.sharpen(slot, neighbours, sharpened);
        sharpenByReader(slot, neighbours, sharpened);
        if (isOneOff)
            doubtIfNothingIsSent(slot, neighbours, sharpened.time);
    };
    m_heads.forgetBefore(slowest);
    noteDepartures(before, update);
    return update;
}

void Tracker::noteDepartures(const Memory& before, Update& update) {
    m_memory.dropped.forgetOld(update.time);
    for (auto course = before.courses.cbegin(); course != before.courses.cend(); ++course) {
        const QString& name = course.key();
        if (m_memory.courses.contains(name))
            continue;
        const DroppedSlots::LastSighting last{
            .time = before.polled, .confirmedUpTo = course->confirmedUpTo, .lost = before.lost.contains(name)};
        m_memory.dropped.note(name, last, update.time);
        if (before.dispensable.contains(name)) {
            update.ended << name;
            update.events << Event{.time = update.time, .pipeline = name, .label = "slot dropped"};
        }
    }
}

} // namespace hw::postgres
