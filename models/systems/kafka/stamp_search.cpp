#include "models/systems/kafka/stamp_search.h"

#include <cmath>

namespace hw::kafka {

QHash<PartitionId, Stamp> searchStamps(ClusterClient& client, const Offsets& offsets, Instant now) {
    constexpr int rounds = 11;
    constexpr double youngestMs = 500;
    constexpr auto oldestMs = static_cast<double>(Duration(24h * 400).count());
    struct Ages {
        double atLeast = youngestMs;
        double atMost = oldestMs;

        double middle() const { return std::sqrt(atLeast * atMost); }
    };
    const auto ago = [now](double age) { return now - Duration(std::llround(age)); };

    QHash<PartitionId, Ages> searches;
    for (auto each = offsets.begin(); each != offsets.end(); ++each)
        searches.insert(each.key(), {});
    for (int round = 0; round < rounds && !searches.isEmpty(); ++round) {
        Offsets times;
        for (auto search = searches.cbegin(); search != searches.cend(); ++search)
            times.insert(search.key(), unixMs(ago(search->middle())));
        const Offsets firstSince = client.offsetsAt(times);
        searches.removeIf([&](const auto& search) { return !firstSince.contains(search.key()); });
        for (auto search = searches.begin(); search != searches.end(); ++search) {
            const qint64 first = firstSince[search.key()];
            const bool isThatYoung = first != ClusterClient::atEnd && first <= offsets[search.key()];
            (isThatYoung ? search->atMost : search->atLeast) = search->middle();
        }
    }

    QHash<PartitionId, Stamp> stamps;
    for (auto search = searches.cbegin(); search != searches.cend(); ++search) {
        Stamp& stamp = stamps[search.key()];
        stamp.before = ago(search->atLeast);
        if (search->atMost < oldestMs)
            stamp.notBefore = ago(search->atMost);
    }
    return stamps;
}

} // namespace hw::kafka
