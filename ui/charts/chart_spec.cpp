#include "ui/charts/chart_spec.h"

namespace hw::ui {

std::optional<double> sampleAt(const Trace& trace, Instant time, Duration reach) {
    const auto after = std::ranges::upper_bound(trace, time, {}, &Point::time);
    if (after != trace.begin()) {
        const Point& before = *std::prev(after);
        if ((after != trace.end() && !after->afterGap) || time - before.time <= reach)
            return before.value;
    }
    return after != trace.end() && after->time - time <= reach ? std::optional(after->value) : std::nullopt;
}

} // namespace hw::ui
