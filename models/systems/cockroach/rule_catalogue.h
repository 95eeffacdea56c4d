#pragma once

#include "models/core/rule.h"

#include <array>
#include <cstdint>

namespace hw::cockroach {

/// The groups of a changefeed's charts, in the order in which they are offered.
enum class ChartGroup : std::uint8_t {
    Summary,
    Progress,
    Ranges,
    Latency,
    Throughput,
    Errors,
    Garbage,
    Nodes,
    Custom
};

} // namespace hw::cockroach

/// The rules for a changefeed.
namespace hw::cockroach::rule {

/// A warning while the deadline is not near.
inline constexpr Rule protectionExpiring{.id = "changefeed.protection_expiring",
                                         .title = "protection expiring",
                                         .timing = Condition::Timing::AtOnce,
                                         .severity = Health::Critical,
                                         .chart = ChartGroup::Garbage,
                                         .role = Role::Backlog};
inline constexpr Rule failed{.id = "changefeed.failed",
                             .title = "failed",
                             .timing = Condition::Timing::AtOnce,
                             .severity = Health::Critical,
                             .chart = ChartGroup::Summary,
                             .role = Role::Stop};
/// Critical once it has lasted four times as long.
inline constexpr Rule paused{.id = "changefeed.paused",
                             .title = "paused",
                             .timing = Condition::Timing::AtOnce,
                             .severity = Health::Warning,
                             .chart = ChartGroup::Summary,
                             .role = Role::Stop};
/// Held in a one-off check, which has not waited.
inline constexpr Rule stalled{.id = "changefeed.stalled",
                              .title = "stalled",
                              .timing = Condition::Timing::AtOnce,
                              .severity = Health::Critical,
                              .chart = ChartGroup::Summary,
                              .role = Role::Stop};
inline constexpr Rule retrying{.id = "changefeed.retrying",
                               .title = "retrying",
                               .timing = Condition::Timing::Held,
                               .severity = Health::Warning,
                               .chart = ChartGroup::Errors,
                               .role = Role::Stop};
inline constexpr Rule catchingUp{.id = "changefeed.catching_up",
                                 .title = "catching up",
                                 .timing = Condition::Timing::Held,
                                 .severity = Health::Warning,
                                 .chart = ChartGroup::Progress,
                                 .role = Role::Stop};
inline constexpr Rule fallingBehind{.id = "changefeed.falling_behind",
                                    .title = "falling behind",
                                    .timing = Condition::Timing::Held,
                                    .severity = Health::Warning,
                                    .chart = ChartGroup::Progress,
                                    .role = Role::Stop};
/// Critical for a job that does not protect its history.
inline constexpr Rule gcWindow{.id = "changefeed.gc_window",
                               .title = "GC window",
                               .timing = Condition::Timing::AtOnce,
                               .severity = Health::Warning,
                               .chart = ChartGroup::Garbage,
                               .role = Role::Backlog};
inline constexpr Rule schemaRegistry{.id = "changefeed.schema_registry",
                                     .title = "schema registry",
                                     .timing = Condition::Timing::Held,
                                     .severity = Health::Warning,
                                     .chart = ChartGroup::Errors};
inline constexpr Rule laggingRanges{.id = "changefeed.lagging_ranges",
                                    .title = "lagging ranges",
                                    .timing = Condition::Timing::Held,
                                    .severity = Health::Warning,
                                    .chart = ChartGroup::Ranges,
                                    .role = Role::Backlog};
inline constexpr Rule commitLatency{.id = "changefeed.commit_latency",
                                    .title = "commit latency",
                                    .timing = Condition::Timing::Held,
                                    .severity = Health::Warning,
                                    .chart = ChartGroup::Latency};
inline constexpr Rule unevenRanges{.id = "changefeed.uneven_ranges",
                                   .title = "uneven ranges",
                                   .timing = Condition::Timing::Held,
                                   .severity = Health::Warning,
                                   .chart = ChartGroup::Summary};

inline constexpr auto catalogue =
    std::to_array({protectionExpiring, failed, paused, stalled, retrying, catchingUp, fallingBehind, gcWindow,
                   schemaRegistry, laggingRanges, commitLatency, unevenRanges});

} // namespace hw::cockroach::rule
