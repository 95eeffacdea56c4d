#include "ui/charts/axis.h"

#include <array>
#include <cmath>

namespace hw::ui {
namespace {

constexpr double kilobyte = 1024;

Duration roundDuration(Duration atLeast) {
    static constexpr std::array<Duration, 19> steps{1s,    2s,    5s, 10s, 15s, 30s, 1min, 2min, 5min, 10min,
                                                    15min, 30min, 1h, 2h,  3h,  6h,  12h,  24h,  48h};
    const auto* step = std::ranges::lower_bound(steps, atLeast);
    return step == steps.end() ? std::chrono::ceil<std::chrono::days>(atLeast) : *step;
}

double roundNumber(double atLeast) {
    const double power = std::pow(10, std::floor(std::log10(atLeast)));
    for (const double multiple : {1, 2, 5}) {
        if (multiple * power >= atLeast)
            return multiple * power;
    }
    return 10 * power;
}

double roundBytes(double atLeast) {
    const double unit = std::pow(kilobyte, std::max(0.0, std::floor(std::log(atLeast) / std::log(kilobyte))));
    const double multiple = roundNumber(atLeast / unit);
    return (multiple >= 1000 ? kilobyte : multiple) * unit;
}

Duration asDuration(double seconds) {
    return Duration(std::llround(std::clamp(seconds, 0.0, 1e12) * 1000));
}
Instant asInstant(double milliseconds) {
    return fromUnixMs(std::llround(std::clamp(milliseconds, 0.0, 1e14)));
}

/// "51k", but with enough digits to tell ticks `step` apart.
QString abbreviated(double value, double step, const QStringList& suffixes, double base = 1000) {
    // Four digits are all that an abbreviation has.
    if (std::abs(value) >= step * 10'000)
        return measured(value) + suffixes.first();
    int level = 0;
    for (; level + 1 < suffixes.size() && std::abs(value) >= 1000 && step >= 100; ++level) {
        value /= base;
        step /= base;
    }
    return (std::abs(value) >= 1000 ? measured(value) : QString::number(value, 'g', 4)) + suffixes[level];
}

QString tickText(double value, double step, Unit unit) {
    const QStringList counts{"", "k", "M", "G"};
    const QStringList bytes{" B", " kB", " MB", " GB"};
    switch (unit) {
    case Unit::Seconds: return value > 0 && step < 1 ? measured(value * 1000) + " ms" : spelled(asDuration(value));
    case Unit::PerSecond: return abbreviated(value, step, counts) + "/s";
    case Unit::Bytes: return abbreviated(value, step, bytes, kilobyte);
    case Unit::BytesPerSecond: return abbreviated(value, step, bytes, kilobyte) + "/s";
    case Unit::Percent: return measured(value) + " %";
    default: return abbreviated(value, step, counts);
    }
}

} // namespace

Axis timeAxis(TimeRange range, int mostTicks, Zone zone) {
    Axis axis{static_cast<double>(unixMs(range.from)),
              static_cast<double>(unixMs(std::max(range.to, range.from + 1ms)))};
    const Duration step = roundDuration(range.length() / std::max(1, mostTicks));
    const char* format = step < 1min            ? "HH:mm:ss"
                         : step >= 24h          ? "d MMM"
                         : range.length() > 24h ? "ddd HH:mm"
                                                : "HH:mm";
    const Duration past = (range.from.time_since_epoch() + zoneOffset(zone, range.from)) % step;
    for (Instant time = range.from + (step - past) % step; time <= range.to; time += step)
        axis.ticks << Axis::Tick{static_cast<double>(unixMs(time)), timeText(time, zone, format)};
    return axis;
}

Axis valueAxis(double least, double greatest, int mostTicks, Unit unit, Zone zone) {
    if (unit == Unit::Timestamp)
        return timeAxis({asInstant(least), std::max(asInstant(greatest), asInstant(least) + 10s)}, mostTicks + 1,
                        zone);

    const double extent = greatest - least > std::abs(greatest) * 1e-12 ? greatest - least : 1;
    double step = roundNumber(extent / std::max(1, mostTicks));
    if (unit == Unit::Seconds && step > 1)
        step = toSeconds(roundDuration(asDuration(extent / std::max(1, mostTicks))));
    if (unit == Unit::Bytes || unit == Unit::BytesPerSecond)
        step = std::max(1.0, roundBytes(extent / std::max(1, mostTicks)));
    if (unit == Unit::Count && least == std::floor(least) && greatest == std::floor(greatest))
        step = std::max(step, 1.0);
    Axis axis{std::floor(least / step) * step, std::ceil(greatest / step) * step};
    const int steps = std::clamp(static_cast<int>(std::lround((axis.greatest - axis.least) / step)), 1, 100);
    axis.greatest = axis.least + steps * step;
    for (int index = 0; index <= steps; ++index)
        axis.ticks << Axis::Tick{axis.least + index * step, tickText(axis.least + index * step, step, unit)};
    return axis;
}

QString valueText(double value, Unit unit, Zone zone) {
    switch (unit) {
    case Unit::Timestamp: return timeText(asInstant(value), zone);
    case Unit::Seconds:
        if (value < 1)
            return measured(value * 1000) + " ms";
        return value < 10 ? measured(value) + " s" : spelled(asDuration(value));
    case Unit::PerSecond: return measured(value) + "/s";
    case Unit::Bytes: return inBytes(value);
    case Unit::BytesPerSecond: return inBytes(value) + "/s";
    case Unit::Percent: return measured(value) + " %";
    case Unit::Count: break;
    }
    return measured(value);
}

} // namespace hw::ui
