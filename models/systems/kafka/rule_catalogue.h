#pragma once

#include "models/core/rule.h"

#include <array>
#include <cstdint>

namespace hw::kafka {

/// The groups of a broker's charts, in the order in which they are offered.
enum class ChartGroup : std::uint8_t { Threads, Replication, Cleaning, Deaths };

} // namespace hw::kafka

/// The rules for a broker and for a consumer group.
namespace hw::kafka::rule {

inline constexpr Rule deadFetcher{.id = "broker.dead_fetcher",
                                  .title = "dead fetcher",
                                  .timing = Condition::Timing::UntilDisproved,
                                  .severity = Health::Critical,
                                  .chart = ChartGroup::Threads};
inline constexpr Rule deadCleaner{.id = "broker.dead_cleaner",
                                  .title = "dead cleaner",
                                  .timing = Condition::Timing::UntilDisproved,
                                  .severity = Health::Critical,
                                  .chart = ChartGroup::Threads};
inline constexpr Rule cleanerNotRunning{.id = "broker.cleaner_not_running",
                                        .title = "cleaner not running",
                                        .timing = Condition::Timing::AtOnce,
                                        .severity = Health::Warning,
                                        .chart = ChartGroup::Threads};
inline constexpr Rule uncleanablePartitions{.id = "broker.uncleanable_partitions",
                                            .title = "uncleanable partitions",
                                            .timing = Condition::Timing::AtOnce,
                                            .severity = Health::Warning,
                                            .chart = ChartGroup::Cleaning};
inline constexpr Rule failedPartitions{.id = "broker.failed_partitions",
                                       .title = "failed partitions",
                                       .timing = Condition::Timing::Held,
                                       .severity = Health::Warning,
                                       .chart = ChartGroup::Replication};
/// Critical if a partition is below its min.insync.replicas.
inline constexpr Rule underReplicated{.id = "broker.under_replicated",
                                      .title = "under replicated",
                                      .timing = Condition::Timing::Held,
                                      .severity = Health::Warning,
                                      .chart = ChartGroup::Replication,
                                      .role = Role::Symptom};
inline constexpr Rule offlinePartitions{.id = "broker.offline_partitions",
                                        .title = "offline partitions",
                                        .timing = Condition::Timing::Held,
                                        .severity = Health::Critical,
                                        .chart = ChartGroup::Replication,
                                        .role = Role::Outage,
                                        .byMajority = true};
inline constexpr Rule offlineLogDirectory{.id = "broker.offline_log_directory",
                                          .title = "offline log directory",
                                          .timing = Condition::Timing::AtOnce,
                                          .severity = Health::Critical,
                                          .chart = ChartGroup::Replication,
                                          .role = Role::Outage};

/// A warning while all of its partitions have another leader and take writes.
inline constexpr Rule brokerDown{.id = "broker.down",
                                 .title = "down",
                                 .timing = Condition::Timing::Held,
                                 .severity = Health::Critical,
                                 .chart = ChartGroup::Replication,
                                 .role = Role::Outage,
                                 .byMajority = true};

/// Held in a one-off check, which has not waited.
inline constexpr Rule groupStalled{.id = "group.stalled",
                                   .title = "stalled",
                                   .timing = Condition::Timing::AtOnce,
                                   .severity = Health::Critical,
                                   .role = Role::Unread};
inline constexpr Rule groupFallingBehind{.id = "group.falling_behind",
                                         .title = "falling behind",
                                         .timing = Condition::Timing::Held,
                                         .severity = Health::Warning,
                                         .role = Role::Unread};
/// A warning while more than an hour is left.
inline constexpr Rule groupExpiring{.id = "group.expiring",
                                    .title = "messages expiring",
                                    .timing = Condition::Timing::Held,
                                    .severity = Health::Critical,
                                    .role = Role::Backlog};
inline constexpr Rule groupLostMessages{.id = "group.lost_messages",
                                        .title = "lost messages",
                                        .timing = Condition::Timing::AtOnce,
                                        .severity = Health::Critical,
                                        .role = Role::Backlog,
                                        .losesData = true};
inline constexpr Rule groupMayHaveSkipped{.id = "group.may_have_skipped",
                                          .title = "may have skipped messages",
                                          .timing = Condition::Timing::Held,
                                          .severity = Health::Warning,
                                          .role = Role::Backlog};

inline constexpr auto catalogue =
    std::to_array({deadFetcher, deadCleaner, cleanerNotRunning, uncleanablePartitions, failedPartitions,
                   underReplicated, offlinePartitions, offlineLogDirectory, brokerDown, groupStalled,
                   groupFallingBehind, groupExpiring, groupLostMessages, groupMayHaveSkipped});

} // namespace hw::kafka::rule
