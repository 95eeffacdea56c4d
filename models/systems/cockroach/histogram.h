#pragma once

#include <optional>
#include <vector>

namespace hw::cockroach {

/// Cumulative counts by upper bound, as Prometheus exposes them. Servers of different versions use different
/// bounds, and old ones leave out empty buckets, so everything here goes by bound rather than by position.
class Histogram {
public:
    void setBucket(double upperBound, double cumulativeCount);
    void reserve(size_t buckets) { m_buckets.reserve(buckets); }

    double total() const { return m_buckets.empty() ? 0 : m_buckets.back().count; }
    /// What was observed since `earlier`.
    Histogram since(const Histogram& earlier) const;
    void add(const Histogram& other);
    /// Interpolated within its bucket, as Prometheus does; nothing if the histogram is empty.
    std::optional<double> quantile(double fraction) const;

private:
    struct Bucket {
        double bound = 0;
        double count = 0;
    };

    double countAtMost(double bound) const;
    bool hasBoundsOf(const Histogram& other) const;

    std::vector<Bucket> m_buckets;
};

} // namespace hw::cockroach
