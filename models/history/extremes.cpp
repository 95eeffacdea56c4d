#include "models/history/extremes.h"

#include <QVarLengthArray>

#include <algorithm>

namespace hw {
namespace {

bool below(const Point& a, const Point& b) {
    return a.value == b.value ? a.exact < b.exact : a.value < b.value;
}

/// What one pass over a bucket finds.
struct Bucket {
    const Point* first = nullptr;
    /// The first sample that is not in it.
    const Point* end = nullptr;
    /// Of equal samples, the earliest is the least and the latest is the greatest.
    const Point* least = nullptr;
    const Point* greatest = nullptr;
    /// The samples that end its first and last gap, if it has any after its first sample.
    const Point* afterFirstGap = nullptr;
    const Point* afterLastGap = nullptr;
};

/// The bucket that holds the first of `samples`.
Bucket firstBucket(std::span<const Point> samples, Duration length) {
    const Point* first = samples.data();
    const Instant next = first->time - first->time.time_since_epoch() % length + length;
    Bucket bucket{.first = first, .end = first + 1, .least = first, .greatest = first};
    for (const Point& point : samples.subspan(1)) {
        if (point.time >= next)
            break;
        ++bucket.end;
        if (below(point, *bucket.least))
            bucket.least = &point;
        if (!below(point, *bucket.greatest))
            bucket.greatest = &point;
        if (!point.afterGap)
            continue;
        if (!bucket.afterFirstGap)
            bucket.afterFirstGap = &point;
        bucket.afterLastGap = &point;
    }
    return bucket;
}

/// Appends its extremes, both sides of its first and last gap, and those of its ends that are asked for.
void keep(const Bucket& bucket, bool withFirst, bool withLast, Trace& kept) {
    QVarLengthArray<const Point*, 8> picks;
    if (withFirst)
        picks << bucket.first;
    picks << std::min(bucket.least, bucket.greatest) << std::max(bucket.least, bucket.greatest);
    if (withLast)
        picks << bucket.end - 1;
    if (bucket.afterFirstGap) {
        picks << bucket.afterFirstGap - 1 << bucket.afterFirstGap << bucket.afterLastGap - 1 << bucket.afterLastGap;
        std::ranges::sort(picks);
    }

    const Point* unseen = bucket.first;
    for (const Point* point : std::as_const(picks)) {
        if (point < unseen)
            continue;
        // A gap between two picks is carried by the later one.
        const bool passedGap = bucket.afterFirstGap && std::ranges::any_of(unseen, point, &Point::afterGap);
        kept.emplaceBack(*point).afterGap = point->afterGap || passedGap;
        unseen = point + 1;
    }
}

} // namespace

Trace keepExtremes(std::span<const Point> samples, Duration bucketLength, bool ends) {
    Trace kept;
    while (!samples.empty()) {
        const Bucket bucket = firstBucket(samples, bucketLength);
        samples = samples.subspan(bucket.end - bucket.first);
        const bool startsRun = kept.isEmpty() || bucket.first->afterGap;
        const bool endsRun = samples.empty() || samples.front().afterGap;
        keep(bucket, ends || startsRun, ends || endsRun, kept);
    }
    return kept;
}

} // namespace hw
