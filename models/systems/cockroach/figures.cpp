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

void noteRanges(const Tallies& tallies, const QString& node, QList<NodeRanges>& ranges) {
    const auto total = tallies.value("total_ranges").value;
    const auto lagging = tallies.value("lagging_ranges").value;
    if (total && lagging)
        ranges << NodeRanges{node, qRound64(std::clamp(*lagging, 0.0, 1e15)),
                             qRound64(std::clamp(*total, 0.0, 1e15))};
}

/// One node's tallies by label, with its own total under the empty one.
QHash<QString, Tallies> tallyNode(const Scrape& scrape, const Scrape* previous) {
    const double seconds = previous ? toSeconds(scrape.time - previous->time) : 0;
    const bool restarted = previous && scrape.uptime && scrape.uptime < previous->uptime;
    QHash<QString, Tallies> byLabel;
    for (auto family = scrape.families.begin(); family != scrape.families.end(); ++family) {
        const auto earlier = previous && seconds > 0 ? previous->families.value(family.key()).series
                                                     : QMap<QByteArray, Scrape::Series>();
        // The aggregate row can be switched off, and then the labelled ones stand in for it.
        const bool hasAggregate =
            std::ranges::any_of(family->series, [](const auto& series) { return series.scope.isEmpty(); });
        for (auto series = family->series.begin(); series != family->series.end(); ++series) {
            const auto before = earlier.constFind(series.key());
            const Tally part = contribution(family->rule, *series, before == earlier.cend() ? nullptr : &*before,
                                            seconds, restarted);
            byLabel[series->scope][family.key()].add(part);
            if (!hasAggregate)
                byLabel[QString()][family.key()].add(part);
        }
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
    QHash<QString, Tallies> byLabel;
    for (const QString& node : inNodeOrder(scrapes.keys())) {
        const Scrape scrape = scrapes[node];
        m_previous.removeIf([&](const auto& entry) { return scrape.time - entry.value().time > longestBridged; });
        if (earlier.contains(node))
            m_previous.insert(node, earlier[node]);
        const auto previous = m_previous.constFind(node);
        const QHash<QString, Tallies> own = tallyNode(scrape, previous == m_previous.cend() ? nullptr : &*previous);
        for (auto label = own.begin(); label != own.end(); ++label) {
            Tallies& combined = byLabel[label.key()];
            for (auto tally = label->begin(); tally != label->end(); ++tally)
                combined[tally.key()].add(*tally);
            noteRanges(*label, node, figures.rangesByNode[label.key()]);
        }
        figures.nodes.insert(node, finished(own[QString()]));
        m_previous.insert(node, scrape);
    }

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
