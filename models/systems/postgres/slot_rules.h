#pragma once

#include "models/systems/postgres/slot_state.h"

namespace hw::postgres {

void judgeSlot(const SlotView& view, Update& update);

/// What is true of a connected slot if its reader has stopped. Only the reader's source can say so, and the slot
/// alone would look healthy for minutes.
class UnreadSlot {
public:
    explicit UnreadSlot(SlotView view);
    void replace(PipelineSummary& slot, Update& update) const;

private:
    PipelineSummary m_summary;
    std::optional<Diagnosis> m_expiring;
};

} // namespace hw::postgres
