#pragma once

#include "models/core/rule.h"

#include <array>

/// The rules for a replication slot. It has one chart, so no rule names any.
namespace hw::postgres::rule {

inline constexpr Rule lost{.id = "slot.lost",
                           .title = "slot lost",
                           .timing = Condition::Timing::AtOnce,
                           .severity = Health::Critical,
                           .role = Role::Stop,
                           .losesData = true};
/// A warning while more than an hour is left at the present rate.
inline constexpr Rule expiring{.id = "slot.expiring",
                               .title = "slot expiring",
                               .timing = Condition::Timing::Held,
                               .severity = Health::Critical,
                               .role = Role::Backlog};
inline constexpr Rule inactive{.id = "slot.inactive",
                               .title = "slot inactive",
                               .timing = Condition::Timing::Held,
                               .severity = Health::Warning,
                               .role = Role::Unread};
inline constexpr Rule growing{.id = "slot.growing",
                              .title = "slot growing",
                              .timing = Condition::Timing::Held,
                              .severity = Health::Warning,
                              .role = Role::Unread};
inline constexpr Rule recreated{.id = "slot.recreated",
                                .title = "slot recreated",
                                .timing = Condition::Timing::Held,
                                .severity = Health::Warning,
                                .role = Role::Backlog};

inline constexpr auto catalogue = std::to_array({lost, expiring, inactive, growing, recreated});

} // namespace hw::postgres::rule
