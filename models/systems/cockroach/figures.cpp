#include "models/systems/cockroach/figures.h"

#include <array>

namespace hw::cockroach {
namespace {

constexpr std::array<std::pair<const char*, double>, 3> percentiles{{{".p50", 0.5}, {".p90", 0.9}, {".p99", 0.99}}};

/// One metric, being combined.
struct Tally {
    MetricRule rule;
    std::optional<double> value;
    Histogram histogram;

    void add(const Tally& part) {
        using enum MetricRule::Combine;
        rule = part.rule;
        if (part.histogram.total() > 0)
            histogram.add(part.histogram);
        if (!part.value || (*part.value == 0 && (rule.combine == MaxOfNonZero || rule.combine == MinOfNonZero)))
            return;
        if (!value)
            value = part.value;
        else if (rule.combine == Sum)
            *value += *part.value;
        else
            value = rule.combine == MinOfNonZero ? std::min(*value, *part.value) : std::max(*value, *part.value);
    }
};

using Tallies = QHash<QString, Tally>;

/// What one series says about the time since `before`, which is null if the series is new.
Tally contribution(const MetricRule& rule, const Scrape::Series& now, const Scrape::Series* before, double seconds,
                   bool restarted) {
    Tally tally{rule};
    if (rule.type == MetricRule::Type::Gauge)
        tally.value = now.value;
    else if (before && rule.type == MetricRule::Type::Counter)
        tally.value = (restarted || now.value < before->value ? now.value : now.value - before->value) / seconds;
    else if (before && (restarted || now.histogram.total() < before->histogram.total()))
        tally.histogram = now.histogram;
    else if (before && now.histogram.total() > before->histogram.total())
        tally.histogram = now.histogram.since(before->histogram);
    return tally;
}

FigureSet finished(const Tallies& tallies) {
    FigureSet figures;
    for (auto tally = tallies.begin(); tally != tallies.end(); ++tally) {
        if (tally->value)
            figures.insert(tally.key(), *tally->value * tally->rule.scale);
        for (const auto& [suffix, fraction] : percentiles) {
            if (const auto quantile = tally->histogram.quantile(fraction))
                figures.insert(tally.key() + suffix, *quantile * tally->rule.scale);
        }
    }
    for (const auto& [suffix, fraction] : percentiles) {
        const auto commit = figure(figures, QString("commit_latency") + suffix);
        const auto admit = figure(figures, QString("admit_latency") + suffix);
        if (commit && admit)
            figures.insert(QString("admit_to_commit") + suffix, std::max(0.0, *commit - *admit));
    }
    return figures;
}

/// One metric's tallies by label, with the total under the empty one.
using LabelTallies = QHash<QString, Tally>;

/// Calls `take` with each label of one node's family, and a series' part in it.
void forEachPart(const Scrape& scrape, const QString& name, const Scrape* previous, const auto& take) {
    const Scrape::Family& family = *scrape.families.constFind(name);
    const double seconds = previous ? toSeconds(scrape.time - previous->time) : 0;
    const bool restarted = previous && scrape.uptime && scrape.uptime < previous->uptime;
    const auto earlier =
        previous && seconds > 0 ? previous->families.value(name).series : QMap<QByteArray, Scrape::Series>();
    // The aggregate row can be switched off, and then the labelled ones stand in for it.
    const bool hasAggregate =
        std::ranges::any_of(family.series, [](const auto& series) { return series.scope.isEmpty(); });
    // Both are in the order of their keys.
    auto before = earlier.begin();
    for (auto series = family.series.begin(); series != family.series.end(); ++series) {
        while (before != earlier.end() && before.key() < series.key())
            ++before;
        const bool isKnown = before != earlier.end() && before.key() == series.key();
        const Tally part = contribution(family.rule, *series, isKnown ? &*before : nullptr, seconds, restarted);
        take(series->scope, part);
        if (!hasAggregate)
            take(QString(), part);
    }
}

void noteRanges(const Scrape& scrape, const Scrape* previous, const QString& node, Figures& figures) {
    const auto talliesOf = [&](const QString& name) {
        LabelTallies tallies;
        if (scrape.families.contains(name))
            forEachPart(scrape, name, previous,
                        [&](const QString& label, const Tally& part) { tallies[label].add(part); });
        return tallies;
    };
    const LabelTallies totals = talliesOf("total_ranges");
    const LabelTallies laggards = talliesOf("lagging_ranges");
    for (auto total = totals.begin(); total != totals.end(); ++total) {
        const std::optional<double> all = total->value;
        const std::optional<double> lagging = laggards.value(total.key()).value;
        if (all && lagging)
            figures.rangesByNode[total.key()] << NodeRanges{node, qRound64(std::clamp(*lagging, 0.0, 1e15)),
                                                            qRound64(std::clamp(*all, 0.0, 1e15))};
    }
}

/// Adds one node's series to the cluster's, which are by metric. Returns the node's own totals.
Tallies tallyNode(const Scrape& scrape, const Scrape* previous, QHash<QString, LabelTallies>& cluster) {
    Tallies own;
    for (auto name = scrape.families.keyBegin(); name != scrape.families.keyEnd(); ++name) {
        LabelTallies& combined = cluster[*name];
        forEachPart(scrape, *name, previous, [&](const QString& label, const Tally& part) {
            combined[label].add(part);
            if (label.isEmpty())
                own[*name].add(part);
        });
    }
    return own;
}

QHash<QString, Tallies> byLabelFirst(QHash<QString, LabelTallies> byMetric) {
    QHash<QString, Tallies> byLabel;
    for (auto metric = byMetric.begin(); metric != byMetric.end(); ++metric) {
        for (auto tally = metric->begin(); tally != metric->end(); ++tally)
            byLabel[tally.key()][metric.key()] = std::move(*tally);
    }
    return byLabel;
}

} // namespace

QStringList inNodeOrder(QStringList ids) {
    std::ranges::sort(ids, {}, [](const QString& id) { return std::pair(id.toLongLong(), id); });
    return ids;
}

Figures FigureReducer::reduce(const QMap<QString, Scrape>& scrapes, const QMap<QString, Scrape>& earlier) {
    constexpr Duration longestBridged = 5min;
    Figures figures;
    QHash<QString, LabelTallies> byMetric;
    for (const QString& node : inNodeOrder(scrapes.keys())) {
        const Scrape scrape = scrapes[node];
        m_previous.removeIf([&](const auto& entry) { return scrape.time - entry.value().time > longestBridged; });
        if (earlier.contains(node))
            m_previous.insert(node, earlier[node]);
        const auto known = m_previous.constFind(node);
        const Scrape* previous = known == m_previous.cend() ? nullptr : &*known;
        figures.nodes.insert(node, finished(tallyNode(scrape, previous, byMetric)));
        noteRanges(scrape, previous, node, figures);
        m_previous.insert(node, scrape);
    }

    QHash<QString, Tallies> byLabel = byLabelFirst(std::move(byMetric));
    const Tallies cluster = byLabel.take(QString());
    figures.cluster = finished(cluster);
    for (auto label = byLabel.cbegin(); label != byLabel.cend(); ++label) {
        // `changefeed_checkpoint_lag` has a scope even when child metrics are off, so only a known metric counts.
        if (std::ranges::any_of(*label, [](const Tally& tally) { return tally.rule.charted; }))
            figures.labels.insert(label.key(), finished(*label));
    }
    for (auto tally = cluster.begin(); tally != cluster.end(); ++tally) {
        if (!tally->rule.charted)
            figures.others << tally.key() + (tally->rule.type == MetricRule::Type::Histogram ? ".p99" : "");
    }
    figures.others.sort();
    return figures;
}

} // namespace hw::cockroach
