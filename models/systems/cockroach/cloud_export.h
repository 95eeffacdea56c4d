#pragma once

#include "models/systems/cockroach/node_scraper.h"

#include <vector>

namespace hw::cockroach {

/// Reads CockroachDB Cloud's export of metrics, where one reply has all the nodes of a region. That API limits
/// its callers, so it is asked twice a minute.
class CloudExport {
public:
    CloudExport(HttpClient& http, const QList<Connection>& regions, const Clock& clock);

    bool isEmpty() const { return m_regions.empty(); }
    QCoro::Task<Scrapes> read();
    void retryRefusedPassword();

private:
    std::vector<std::unique_ptr<Session>> m_regions;
    const Clock& m_clock;
    Scrapes m_last;
};

} // namespace hw::cockroach
