#pragma once

#include "models/clients/prometheus/prometheus_reader.h"

namespace hw::prometheus {

/// Fetches the time before a source was first read, a little at each poll, and plays it as Rounds.
class Past {
public:
    /// Covers the settings' `backfill` up to now. `reader` has read once, which shows how large the source is.
    explicit Past(Reader& reader);

    /// Fetches for about a second. True once it has everything; after a failure it can be called again.
    QCoro::Task<Result<bool>> advance();
    /// Oldest first, timed by this workstation's clock.
    void play(const std::function<void(Instant, const Round&)>& visit) const;

private:
    /// One target's `up` at each step, and the time of the scrape that each step saw.
    struct Scrapes {
        Labels labels;
        QMap<Instant, double> up;
        QMap<Instant, Instant> times;
    };

    QCoro::Task<Result<Answer>> whole(QString expression);
    QCoro::Task<Result<void>> fetchScrapes();
    void plan();

    Reader& m_reader;
    Steps m_steps;
    Duration m_interval{};
    QMap<QString, Scrapes> m_scrapes;
    /// Nothing until the scrapes are known.
    std::optional<QList<QStringList>> m_batches;
    QHash<QString, Exposition> m_expositions;
};

} // namespace hw::prometheus
