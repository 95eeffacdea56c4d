#pragma once

#include "models/hub/users.h"

#include <array>

/// What a hub can be asked. Those under /feed are for Highwater's own clients, and change with `protocolVersion`.
namespace hw::hub {

inline constexpr int protocolVersion = 1;
inline constexpr auto protocolHeader = "highwater-protocol";

enum class Route : std::uint8_t {
    Alive,
    State,
    Metrics,
    News,
    Past,
    Recall,
    Traces,
    Omissions,
    Export,
    ExportPart,
    Annotate,
    Request,
};

struct RouteRule {
    Route route;
    const char* method;
    const char* path;
    /// Nothing if anyone may ask.
    std::optional<Access> needs;
    /// It tells of the present, and so is refused while the engine is not judging.
    bool isOfPresent = false;
};

inline constexpr auto routeRules = std::to_array<RouteRule>({
    {Route::Alive, "GET", "/healthz", std::nullopt, true},
    {Route::State, "GET", "/api/v1/state", Access::Viewer, true},
    {Route::Metrics, "GET", "/metrics", Access::Viewer, true},
    {Route::News, "POST", "/feed/news", Access::Viewer, true},
    {Route::Past, "POST", "/feed/past", Access::Viewer},
    {Route::Recall, "POST", "/feed/recall", Access::Viewer},
    {Route::Traces, "POST", "/feed/traces", Access::Viewer},
    {Route::Omissions, "POST", "/feed/omissions", Access::Viewer},
    {Route::Export, "POST", "/feed/export", Access::Viewer},
    {Route::ExportPart, "POST", "/feed/export-part", Access::Viewer},
    {Route::Annotate, "POST", "/feed/annotate", Access::Operator},
    {Route::Request, "POST", "/feed/request", Access::Operator},
});

constexpr const RouteRule& ruleOf(Route route) {
    return *std::ranges::find(routeRules, route, &RouteRule::route);
}

/// The status with which a hub says that annotations are in force, but were not stored.
inline constexpr int notStoredStatus = 507;

} // namespace hw::hub
