#pragma once

#include "models/core/rule.h"

#include <array>

/// The rules for a replication. Its page shows all its charts at once, so no rule names one.
namespace hw::couchdb::rule {

inline constexpr Rule missingData{.id = "replication.missing_data",
                                  .title = "missing data",
                                  .timing = Condition::Timing::UntilDisproved,
                                  .severity = Health::Critical,
                                  .losesData = true};
inline constexpr Rule crashing{.id = "replication.crashing",
                               .title = "crashing",
                               .timing = Condition::Timing::AtOnce,
                               .severity = Health::Critical,
                               .role = Role::Stop};
inline constexpr Rule failed{.id = "replication.failed",
                             .title = "failed",
                             .timing = Condition::Timing::AtOnce,
                             .severity = Health::Critical,
                             .role = Role::Stop};
/// Held in a one-off check, which has not waited.
inline constexpr Rule stalled{.id = "replication.stalled",
                              .title = "stalled",
                              .timing = Condition::Timing::AtOnce,
                              .severity = Health::Critical,
                              .role = Role::Stop};
inline constexpr Rule starved{.id = "replication.starved",
                              .title = "starved",
                              .timing = Condition::Timing::AtOnce,
                              .severity = Health::Warning,
                              .role = Role::Stop};
inline constexpr Rule fallingBehind{.id = "replication.falling_behind",
                                    .title = "falling behind",
                                    .timing = Condition::Timing::Held,
                                    .severity = Health::Warning,
                                    .role = Role::Stop};
inline constexpr Rule rewound{.id = "replication.rewound",
                              .title = "rewound",
                              .timing = Condition::Timing::AtOnce,
                              .severity = Health::Warning,
                              .role = Role::Rewind};
inline constexpr Rule rescanning{.id = "replication.rescanning",
                                 .title = "re-scanning",
                                 .timing = Condition::Timing::AtOnce,
                                 .severity = Health::Warning,
                                 .role = Role::Repeat};
/// Held on a cluster, whose nodes may disagree for a while.
inline constexpr Rule checkpointDrift{.id = "replication.checkpoint_drift",
                                      .title = "checkpoint drift",
                                      .timing = Condition::Timing::AtOnce,
                                      .severity = Health::Warning};
inline constexpr Rule checkpointFrozen{.id = "replication.checkpoint_frozen",
                                       .title = "checkpoint frozen",
                                       .timing = Condition::Timing::AtOnce,
                                       .severity = Health::Warning};
inline constexpr Rule writeFailures{.id = "replication.write_failures",
                                    .title = "write failures",
                                    .timing = Condition::Timing::AtOnce,
                                    .severity = Health::Warning,
                                    .losesData = true};
inline constexpr Rule idChanged{.id = "replication.id_changed",
                                .title = "id changed",
                                .timing = Condition::Timing::AtOnce,
                                .severity = Health::Warning};
inline constexpr Rule noTask{.id = "replication.no_task",
                             .title = "no task",
                             .timing = Condition::Timing::AtOnce,
                             .severity = Health::Warning,
                             .role = Role::Stop};
/// Held, since the target is often recreated straight afterwards.
inline constexpr Rule sourceRecreated{.id = "replication.source_recreated",
                                      .title = "source recreated",
                                      .timing = Condition::Timing::Held,
                                      .severity = Health::Warning};

inline constexpr auto catalogue =
    std::to_array({missingData, crashing, failed, stalled, starved, fallingBehind, rewound, rescanning,
                   checkpointDrift, checkpointFrozen, writeFailures, idChanged, noTask, sourceRecreated});

} // namespace hw::couchdb::rule
