#pragma once

#include "models/clients/prometheus/prometheus_api.h"

namespace hw::prometheus {

/// One scrape of one target, put back into the text that the target served. A system reads it with the parser that
/// it has for scraping, so both ways give the same Reading.
struct Page {
    Instant time;
    QByteArray text;
    qsizetype seriesCount = 0;
};

/// One target's series as it exposed them, which is without the labels that Prometheus added.
class Exposition {
public:
    void add(Series series, const Labels& targetLabels);

    /// Each series' last sample after `after` and up to `time`. Prometheus gives every sample of a scrape one time,
    /// but Thanos may take one series from each of two replicas.
    Page page(Instant after, Instant time) const;
    /// The label's value on the first series that has it.
    QString label(const QString& key) const;

private:
    struct Line {
        QByteArray head;
        std::vector<Point> points;
    };

    std::vector<Line> m_lines;
    Labels m_firstValues;
};

/// Tells one target's labels from another's.
QString keyOf(const Labels& labels);

/// Gives each series to the target whose labels it fits best, and returns the Expositions by key. Two replicas that
/// scrape one node are two targets, whatever label tells them apart.
QHash<QString, Exposition> byTarget(std::vector<Series> series, const QList<Labels>& targets);

} // namespace hw::prometheus
