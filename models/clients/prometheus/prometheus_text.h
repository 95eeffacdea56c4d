#pragma once

#include "models/core/result.h"

#include <functional>
#include <span>
#include <string_view>

namespace hw {

/// One sample of Prometheus' text format or of OpenMetrics. It points into the text that was parsed.
struct MetricLine {
    std::string_view name;
    std::string_view labels; ///< What stands between the braces.
    double value = 0;
    /// From the family's TYPE line: "counter", "gauge", "histogram"; empty if there was none.
    std::string_view type;

    /// The label's value, still escaped; empty if the line has no such label.
    std::string_view rawLabel(std::string_view key) const;
    QString label(std::string_view key) const;
};

/// Calls `visit` for each sample whose name begins with one of `prefixes`, and skips the other lines unread. Fails
/// if the text is not metrics, or was cut short.
Result<void> scanMetrics(const QByteArray& text, std::span<const std::string_view> prefixes,
                         const std::function<void(const MetricLine&)>& visit);

/// A Prometheus float: "9.4e+07", "+Inf", "NaN".
std::optional<double> parseMetricValue(std::string_view text);

} // namespace hw
