#include "models/systems/postgres/slot_tracker.h"

#include "models/systems/postgres/slot_rules.h"
#include "models/text/wording.h"

namespace hw::postgres {

Update Tracker::track(const Reading& reading, Instant now) {
    Update update{
        .time = now, .remark = counted(reading.slotList.size(), "logical slot"), .sharpen = sharpenByReader};
    if (reading.head < m_heads.latest())
        m_pace = {};
    if (reading.headTime)
        m_heads.add(*reading.headTime, reading.head);
    m_pace.add(now, reading.head);

    const Memory before = std::exchange(m_memory, {});
    qint64 slowest = reading.head;
    for (const SlotReading& slot : reading.slotList) {
        SlotCourse& course = m_memory.courses[slot.name] = before.courses.value(slot.name);
        course.follow(slot, m_heads, now);
        slowest = std::min(slowest, slot.confirmed.value_or(slowest));

        const SlotView view{.slot = slot,
                            .course = course,
                            .reading = reading,
                            .pace = m_pace,
                            .rules = m_rules.of(slot.name),
                            .now = now};
        update.pipelines << summarise(view);
        judgeSlot(view, update);
        update.sample(slot.name, retainedSeries, view.retained());
        update.sample(slot.name, limitSeries, reading.limitBytes);
        if (slot.isLost() || view.since(course.inactiveSince) >= view.stallLimit())
            m_memory.dispensable << slot.name;
    }
    m_heads.forgetBefore(slowest);
    for (const QString& name : before.dispensable) {
        if (m_memory.courses.contains(name))
            continue;
        update.ended << name;
        update.events << Event{.time = now, .pipeline = name, .label = "slot dropped"};
    }
    return update;
}

} // namespace hw::postgres
