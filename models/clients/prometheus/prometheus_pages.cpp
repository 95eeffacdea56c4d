#include "models/clients/prometheus/prometheus_pages.h"

#include <QLocale>

namespace hw::prometheus {
namespace {

QString labelText(const QString& key, QString value) {
    return key + "=\"" + value.replace('\\', R"(\\)").replace('"', R"(\")").replace('\n', R"(\n)") + "\",";
}

/// How well a series' labels fit a target's: more that they share, then fewer that the series lacks. Nothing if one
/// differs. A series may lack some, since `metric_relabel_configs` can drop them and does not apply to `up`.
std::optional<std::pair<qsizetype, qsizetype>> labelFit(const Labels& series, const Labels& target) {
    qsizetype shared = 0;
    for (auto label = target.begin(); label != target.end(); ++label) {
        const auto own = series.constFind(label.key());
        if (own == series.cend())
            continue;
        if (*own != label.value())
            return std::nullopt;
        ++shared;
    }
    return std::pair(shared, shared - target.size());
}

} // namespace

void Exposition::add(Series series, const Labels& targetLabels) {
    const QLatin1String renamed("exported_");
    QString head = series.name + '{';
    for (auto label = series.labels.cbegin(); label != series.labels.cend(); ++label) {
        if (targetLabels.contains(label.key()))
            continue;
        // Prometheus renames a label of the target's own that clashes with one that it adds.
        const bool clashed =
            label.key().startsWith(renamed) && targetLabels.contains(label.key().mid(renamed.size()));
        const QString key = clashed ? label.key().mid(renamed.size()) : label.key();
        head += labelText(key, label.value());
        if (!m_firstValues.contains(key))
            m_firstValues.insert(key, label.value());
    }
    m_lines.push_back({(head + "} ").toUtf8().replace('\n', ' '), std::move(series.points)});
}

Page Exposition::page(Instant after, Instant time) const {
    Page page{time};
    for (const Line& line : m_lines) {
        const auto later = std::ranges::upper_bound(line.points, time, {}, &Point::time);
        if (later == line.points.begin() || std::prev(later)->time <= after)
            continue;
        page.text +=
            line.head + QByteArray::number(std::prev(later)->value, 'g', QLocale::FloatingPointShortest) + '\n';
        ++page.seriesCount;
    }
    return page;
}

QString Exposition::label(const QString& key) const {
    return m_firstValues.value(key);
}

QString keyOf(const Labels& labels) {
    QString key;
    for (auto label = labels.begin(); label != labels.end(); ++label)
        key += labelText(label.key(), label.value());
    return key;
}

QHash<QString, Exposition> byTarget(std::vector<Series> series, const QList<Labels>& targets) {
    QHash<QString, QList<std::pair<Labels, QString>>> byInstance;
    for (const Labels& target : targets)
        byInstance[target.value("instance")].emplaceBack(target, keyOf(target));

    QHash<QString, Exposition> expositions;
    for (Series& each : series) {
        const auto candidates = byInstance.value(each.labels.value("instance"));
        std::optional<std::pair<qsizetype, qsizetype>> best;
        QList<const std::pair<Labels, QString>*> owners;
        for (const auto& target : candidates) {
            const auto fit = labelFit(each.labels, target.first);
            if (fit && (!best || *fit > *best)) {
                best = fit;
                owners.clear();
            }
            if (fit && fit == best)
                owners << &target;
        }
        // Targets that differ only in a dropped label scrape one server, so the series is each one's.
        while (owners.size() > 1) {
            const auto* owner = owners.takeLast();
            expositions[owner->second].add(each, owner->first);
        }
        if (!owners.isEmpty())
            expositions[owners.first()->second].add(std::move(each), owners.first()->first);
    }
    return expositions;
}

} // namespace hw::prometheus
