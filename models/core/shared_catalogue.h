#pragma once

#include "models/core/rule.h"

#include <array>

/// The rules that belong to no system.
namespace hw::shared_rules {

inline constexpr Rule unreachable{.id = "source.unreachable",
                                  .title = "unreachable",
                                  .timing = Condition::Timing::Held,
                                  .severity = Health::Unknown,
                                  .byMajority = true};
inline constexpr Rule partlyReadable{.id = "source.partly_readable",
                                     .title = "partly readable",
                                     .timing = Condition::Timing::Held,
                                     .severity = Health::Warning,
                                     .byMajority = true};
inline constexpr Rule gone{.id = "pipeline.gone",
                           .title = "gone",
                           .timing = Condition::Timing::Held,
                           .severity = Health::Warning,
                           .role = Role::Stop};
inline constexpr Rule unknown{
    .id = "pipeline.unknown", .title = "unknown", .timing = Condition::Timing::Held, .severity = Health::Unknown};
/// Its finding takes the pipeline's own health.
inline constexpr Rule degraded{
    .id = "pipeline.degraded", .title = "degraded", .timing = Condition::Timing::Held, .severity = Health::Warning};
inline constexpr Rule late{.id = "flow.late",
                           .title = "late",
                           .timing = Condition::Timing::Held,
                           .severity = Health::Critical,
                           .role = Role::Late};
inline constexpr Rule notStored{.id = "history.not_stored",
                                .title = "not stored",
                                .timing = Condition::Timing::AtOnce,
                                .severity = Health::Warning};
inline constexpr Rule setAside{.id = "history.set_aside",
                               .title = "set aside",
                               .timing = Condition::Timing::AtOnce,
                               .severity = Health::Warning};

inline constexpr auto catalogue =
    std::to_array({unreachable, partlyReadable, gone, unknown, degraded, late, notStored, setAside});

/// What a test alert gives as its rule. No finding has it.
inline constexpr Rule testAlert{.id = "highwater.test", .title = "test"};

} // namespace hw::shared_rules
