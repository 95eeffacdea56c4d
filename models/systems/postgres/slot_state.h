#pragma once

#include "models/core/update.h"
#include "models/systems/postgres/attached_tables.h"
#include "models/systems/postgres/detached_tables.h"
#include "models/systems/postgres/slot_course.h"

namespace hw::postgres {

/// The series of a slot.
inline constexpr auto retainedSeries = "retained_bytes";
inline constexpr auto limitSeries = "limit_bytes";

/// One slot at one poll, with all that its state and its rules go by.
struct SlotView {
    enum class State : std::uint8_t { KeepingUp, Quiet, Behind, Inactive, Lost };

    const SlotReading& slot;
    const SlotCourse& course;
    const Reading& reading;
    const WalPace& pace;
    const DetachedTables& detached;
    const AttachedTables& attached;
    Rules rules;
    Instant now;
    /// Another source shows that its client has stopped, although that is still connected.
    bool readerHasStopped = false;

    /// How long WAL may wait. It is longer than the minute between Connect's commits.
    Duration stallLimit() const { return rules.stalledAfter.value_or(2min); }
    Duration since(const std::optional<Instant>& time) const { return now - time.value_or(now); }
    std::optional<qint64> retained() const;
    State state() const;
    /// It has let go of no WAL for longer than a client that keeps up takes to.
    bool hoards() const;
    /// When PostgreSQL may give the slot up. It errs on the early side.
    std::optional<Instant> expires() const { return expiresAt(pace.fastest()); }
    std::optional<Instant> expiresAt(std::optional<double> bytesPerSecond) const;
    bool expiresSoon() const { return expires().value_or(endOfTime) <= now + 6h; }
};

PipelineSummary summarise(const SlotView& view);
/// Whether the slot's reader is seen to pass nothing on. One that has lost data may still be reading.
bool readerHasStopped(const Neighbours& neighbours, Instant now);
/// Takes in what the slot's reader shows.
void sharpenByReader(PipelineSummary& slot, const Neighbours& neighbours, Update& update);
/// For a one-off check, which cannot wait to tell a walsender that hangs from one with a large transaction.
void doubtIfNothingIsSent(PipelineSummary& slot, const Neighbours& neighbours, Instant now);

} // namespace hw::postgres
