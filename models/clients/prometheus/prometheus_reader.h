#pragma once

#include "models/clients/prometheus/prometheus_roster.h"

namespace hw::prometheus {

/// Follows a source's present in Prometheus. Each read asks for `up`, which tells of every scrape and whether it
/// worked, and then for the subject's series from only those targets that have been scraped again.
class Reader {
public:
    Reader(HttpClient& http, Settings settings, Subject subject, const Clock& clock)
        : m_api(http, std::move(settings), clock), m_subject(subject), m_roster(std::move(subject)) {}

    /// A Round always has a member: finding none is a failure.
    QCoro::Task<Result<Round>> read();

    Api& api() { return m_api; }
    const Subject& subject() const { return m_subject; }
    const Roster& roster() const { return m_roster; }

private:
    /// The last scrape of a target that worked, and the two before it.
    struct Due {
        QString key;
        Instant newest;
        Instant previous;
        Instant before;
    };
    /// By instance.
    using DueTargets = QMap<QString, QList<Due>>;

    DueTargets noteScrapes(const Answer& up);
    QList<QStringList> plan(const DueTargets& due) const;
    QCoro::Task<> fetch(QStringList instances, const DueTargets* due, std::optional<Failure>* outage);
    void take(const Due& due, const Exposition& exposition, const QStringList& warnings);

    Api m_api;
    Subject m_subject;
    Roster m_roster;
};

} // namespace hw::prometheus
