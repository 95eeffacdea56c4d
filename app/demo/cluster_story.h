#pragma once

#include "app/demo/stand_in.h"

#include <array>
#include <map>

namespace hw::demo {

/// A three-node CockroachDB cluster. The `orders` feed stalls while its broker is down. Two feeds keep up, and a
/// fourth is in its initial scan.
class ClusterStory : public StandIn {
public:
    using StandIn::StandIn;

protected:
    Reply answer(const Request& request, Seconds now) override;

private:
    static constexpr size_t bucketCount = 12;
    /// What one node has counted so far.
    struct Counts {
        Seconds upTo = -3700;
        std::map<QByteArray, double> counters;
        std::map<QByteArray, std::array<double, bucketCount>> histograms;
    };

    QJsonArray jobs(Seconds now) const;
    QJsonArray sqlRows(const QString& sql, Seconds now) const;
    QByteArray metrics(int node, Seconds now);

    std::array<Counts, 3> m_counts;
};

} // namespace hw::demo
