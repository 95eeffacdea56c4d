#pragma once

#include "models/systems/cockroach/scrape.h"

#include <QMap>

namespace hw::cockroach {

/// Values by figure name. What is not known is absent.
using FigureSet = QHash<QString, double>;

inline std::optional<double> figure(const FigureSet& figures, const QString& name) {
    const auto found = figures.constFind(name);
    return found == figures.cend() ? std::nullopt : std::optional(*found);
}

/// One node's share of the ranges that some feeds watch.
struct NodeRanges {
    QString node;
    qint64 lagging = 0;
    qint64 total = 0;

    bool operator==(const NodeRanges&) const = default;
    void fields(auto& field) { field("node", node)("lagging", lagging)("total", total); }
};

/// One round of scrapes, reduced.
struct Figures {
    FigureSet cluster;
    QMap<QString, FigureSet> labels;
    QMap<QString, FigureSet> nodes;
    /// By label; the cluster's are under the empty one.
    QHash<QString, QList<NodeRanges>> rangesByNode;
    /// Figures of the metrics that have no chart of their own.
    QStringList others;
};

/// Combines nodes' metrics, each by its own rule. Counters and histograms are differenced per node and series
/// before they are added, since each node's restart zeroes only its own.
class FigureReducer {
public:
    /// Rates are taken from a node's scrape in `earlier`, or else from the last one that was reduced.
    Figures reduce(const QMap<QString, Scrape>& scrapes, const QMap<QString, Scrape>& earlier = {});

private:
    QHash<QString, Scrape> m_previous;
};

/// Node ids in numeric order.
QStringList inNodeOrder(QStringList ids);

} // namespace hw::cockroach
