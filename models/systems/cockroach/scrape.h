#pragma once

#include "models/core/clock.h"
#include "models/core/result.h"
#include "models/systems/cockroach/histogram.h"
#include "models/systems/cockroach/metric_catalog.h"

#include <QHash>
#include <QMap>

#include <span>
#include <string_view>

namespace hw::cockroach {

/// The changefeed metrics of one node at one time.
struct Scrape {
    struct Series {
        /// Empty in the aggregate row, which repeats what the labelled rows add up to.
        QString scope;
        double value = 0;
        Histogram histogram;
    };
    struct Family {
        MetricRule rule;
        /// By all labels but `le`: a series is also split by tenant, and by message type. A QHash would take
        /// room for 48 at the least.
        QMap<QByteArray, Series> series;
    };

    /// From the `node_id` label, which servers before v23.1 lack.
    QString nodeId;
    Instant time;
    std::optional<double> uptime;
    /// By figure name.
    QHash<QString, Family> families;

    /// With a `cluster`, the series of other virtual clusters are left out.
    static Result<Scrape> parse(const QByteArray& text, Instant time, const QString& cluster = {});
    /// A reply of CockroachDB Cloud's export, by node.
    static Result<QMap<QString, Scrape>> parseExport(const QByteArray& text, Instant time);
    /// How the lines that these two read begin.
    static std::span<const std::string_view> prefixes();
    static std::span<const std::string_view> exportPrefixes();
};

} // namespace hw::cockroach
