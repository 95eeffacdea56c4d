#pragma once

#include "app/demo/stand_in.h"

namespace hw::demo {

/// One of two CouchDB servers. The checkpoint of `sensor-sync` is twice put back from a backup on its target, so
/// the job rewinds. Two jobs are healthy.
class CouchStory : public StandIn {
public:
    enum class Site : std::uint8_t { Headquarters, Recovery };

    /// `urls` has each Site's address by the time that the first request comes.
    CouchStory(Instant present, Site site, const QStringList& urls)
        : StandIn(present), m_site(site), m_urls(urls) {}

protected:
    Reply answer(const Request& request, Seconds now) override;

private:
    struct Job;

    QList<Job> allJobs(Seconds now) const;
    Job sensorSync(Seconds now) const;
    QJsonObject session(const char* id, qint64 from, qint64 recorded, qint64 written, Seconds ended) const;
    QJsonObject listing(const Job& job) const;
    Reply database(const Request& request, const Job& job) const;

    Site m_site;
    const QStringList& m_urls;
};

} // namespace hw::demo
