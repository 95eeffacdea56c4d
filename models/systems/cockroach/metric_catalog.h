#pragma once

#include <QStringList>

#include <cstdint>

namespace hw::cockroach {

/// How one metric's values on several nodes make one figure.
struct MetricRule {
    enum class Type : std::uint8_t { Gauge, Counter, Histogram };
    enum class Combine : std::uint8_t {
        Sum,
        Max,
        /// For these two, 0 means that no feed is active on the node: never "caught up", nor 1970.
        MaxOfNonZero,
        MinOfNonZero,
    };

    Type type = Type::Gauge;
    Combine combine = Combine::Sum;
    /// Brings nanoseconds to seconds, or to milliseconds for a timestamp.
    double scale = 1;
    /// It has a chart of its own; the rest can be added as custom charts.
    bool charted = false;
};

/// The rule for a metric by its exposed name. `declared` is the server's TYPE, used for those not known here.
MetricRule ruleFor(const QString& name, MetricRule::Type declared);

/// The exposed names of the charted metrics' series, sorted. A histogram's is that of its buckets.
QStringList chartedSeriesNames();

/// A figure's series name: the exposed name without `changefeed_`. Counters are stored as rates per second, and
/// histograms as NAME.p50, NAME.p90 and NAME.p99.
QString figureName(const QString& exposedName);

/// The pipelines under which a metrics label's and a node's series are stored. The cluster's go under none.
inline QString labelPipeline(const QString& scope) {
    return "label:" + scope;
}
inline QString nodePipeline(const QString& node) {
    return "node:" + node;
}

} // namespace hw::cockroach
