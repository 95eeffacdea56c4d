#include "models/systems/cockroach/histogram.h"

#include <algorithm>
#include <cmath>

namespace hw::cockroach {

void Histogram::setBucket(double upperBound, double cumulativeCount) {
    const bool inOrder = m_buckets.empty() || m_buckets.back().bound < upperBound;
    const auto at = inOrder ? m_buckets.end() : std::ranges::lower_bound(m_buckets, upperBound, {}, &Bucket::bound);
    if (at != m_buckets.end() && at->bound == upperBound)
        at->count = cumulativeCount;
    else
        m_buckets.insert(at, {upperBound, cumulativeCount});
}

double Histogram::countAtMost(double bound) const {
    const auto above = std::ranges::upper_bound(m_buckets, bound, {}, &Bucket::bound);
    return above == m_buckets.begin() ? 0 : std::prev(above)->count;
}

Histogram Histogram::since(const Histogram& earlier) const {
    Histogram difference = *this;
    const bool aligned = hasBoundsOf(earlier);
    double floor = 0;
    for (size_t at = 0; at < m_buckets.size(); ++at) {
        Bucket& bucket = difference.m_buckets[at];
        const double before = aligned ? earlier.m_buckets[at].count : earlier.countAtMost(bucket.bound);
        floor = bucket.count = std::max(floor, bucket.count - before);
    }
    return difference;
}

bool Histogram::hasBoundsOf(const Histogram& other) const {
    return std::ranges::equal(m_buckets, other.m_buckets, {}, &Bucket::bound, &Bucket::bound);
}

void Histogram::add(const Histogram& other) {
    if (m_buckets.empty()) {
        m_buckets = other.m_buckets;
        return;
    }
    if (hasBoundsOf(other)) {
        for (size_t at = 0; at < m_buckets.size(); ++at)
            m_buckets[at].count += other.m_buckets[at].count;
        return;
    }
    for (const Bucket& bucket : other.m_buckets)
        setBucket(bucket.bound, countAtMost(bucket.bound));
    for (Bucket& bucket : m_buckets)
        bucket.count += other.countAtMost(bucket.bound);
}

std::optional<double> Histogram::quantile(double fraction) const {
    if (total() <= 0)
        return std::nullopt;
    const double rank = fraction * total();
    const auto at = std::ranges::find_if(m_buckets, [rank](const Bucket& bucket) { return bucket.count >= rank; });
    const Bucket below = at == m_buckets.begin() ? Bucket{} : *std::prev(at);
    if (std::isinf(at->bound))
        return below.bound;
    return below.bound + (at->bound - below.bound) * (rank - below.count) / (at->count - below.count);
}

} // namespace hw::cockroach
