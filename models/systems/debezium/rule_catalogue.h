#pragma once

#include "models/core/rule.h"

#include <array>
#include <cstdint>

namespace hw::debezium {

/// The views in which a connector's trouble can be seen.
enum class TroubleView : std::uint8_t { Connectors, Timeline, Signals };

} // namespace hw::debezium

/// The rules for a connector and its snapshots.
namespace hw::debezium::rule {

inline constexpr Rule taskFailed{.id = "connector.task_failed",
                                 .title = "task failed",
                                 .timing = Condition::Timing::AtOnce,
                                 .severity = Health::Critical,
                                 .chart = TroubleView::Connectors,
                                 .role = Role::Stop};
/// This one, `paused` and `notRunning` are held in a one-off check, which has not waited.
inline constexpr Rule stalled{.id = "connector.stalled",
                              .title = "stalled",
                              .timing = Condition::Timing::AtOnce,
                              .severity = Health::Critical,
                              .chart = TroubleView::Connectors,
                              .role = Role::Stop};
inline constexpr Rule fallingBehind{.id = "connector.falling_behind",
                                    .title = "falling behind",
                                    .timing = Condition::Timing::Held,
                                    .severity = Health::Warning,
                                    .chart = TroubleView::Connectors,
                                    .role = Role::Stop};
inline constexpr Rule paused{.id = "connector.paused",
                             .title = "paused",
                             .timing = Condition::Timing::AtOnce,
                             .severity = Health::Warning,
                             .chart = TroubleView::Connectors,
                             .role = Role::Stop};
/// A warning if a person stopped the connector.
inline constexpr Rule notRunning{.id = "connector.not_running",
                                 .title = "not running",
                                 .timing = Condition::Timing::AtOnce,
                                 .severity = Health::Critical,
                                 .chart = TroubleView::Connectors,
                                 .role = Role::Stop};
inline constexpr Rule droppedRecords{.id = "connector.dropped_records",
                                     .title = "dropped records",
                                     .timing = Condition::Timing::AtOnce,
                                     .severity = Health::Critical,
                                     .chart = TroubleView::Connectors,
                                     .losesData = true};
inline constexpr Rule tableNotPublished{.id = "connector.table_not_published",
                                        .title = "table not published",
                                        .timing = Condition::Timing::Held,
                                        .severity = Health::Critical,
                                        .chart = TroubleView::Connectors,
                                        .losesData = true};
/// Held for a slot, since a new snapshot usually follows within moments.
inline constexpr Rule missedChanges{.id = "connector.missed_changes",
                                    .title = "missed changes",
                                    .timing = Condition::Timing::AtOnce,
                                    .severity = Health::Critical,
                                    .chart = TroubleView::Connectors,
                                    .losesData = true};
inline constexpr Rule slotMoved{.id = "connector.slot_moved",
                                .title = "slot moved",
                                .timing = Condition::Timing::Held,
                                .severity = Health::Warning,
                                .chart = TroubleView::Connectors};
inline constexpr Rule mayHaveSkipped{.id = "connector.may_have_skipped",
                                     .title = "may have skipped changes",
                                     .timing = Condition::Timing::Held,
                                     .severity = Health::Warning,
                                     .chart = TroubleView::Connectors};
inline constexpr Rule tableNotCopied{.id = "connector.table_not_copied",
                                     .title = "table not copied",
                                     .timing = Condition::Timing::AtOnce,
                                     .severity = Health::Warning,
                                     .chart = TroubleView::Timeline,
                                     .losesData = true};
inline constexpr Rule snapshotAborted{.id = "connector.snapshot_aborted",
                                      .title = "snapshot aborted",
                                      .timing = Condition::Timing::AtOnce,
                                      .severity = Health::Warning,
                                      .chart = TroubleView::Timeline};
inline constexpr Rule snapshotInterrupted{.id = "connector.snapshot_interrupted",
                                          .title = "snapshot interrupted",
                                          .timing = Condition::Timing::AtOnce,
                                          .severity = Health::Warning,
                                          .chart = TroubleView::Timeline};
inline constexpr Rule snapshotSilent{.id = "connector.snapshot_silent",
                                     .title = "snapshot silent",
                                     .timing = Condition::Timing::AtOnce,
                                     .severity = Health::Warning,
                                     .chart = TroubleView::Timeline};
inline constexpr Rule signalIgnored{.id = "connector.signal_ignored",
                                    .title = "signal ignored",
                                    .timing = Condition::Timing::AtOnce,
                                    .severity = Health::Warning,
                                    .chart = TroubleView::Signals};

inline constexpr auto catalogue =
    std::to_array({taskFailed, stalled, fallingBehind, paused, notRunning, droppedRecords, tableNotCopied,
                   snapshotAborted, snapshotInterrupted, snapshotSilent, signalIgnored, tableNotPublished,
                   missedChanges, slotMoved, mayHaveSkipped});

} // namespace hw::debezium::rule
