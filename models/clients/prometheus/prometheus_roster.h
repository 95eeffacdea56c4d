#pragma once

#include "models/clients/prometheus/prometheus_pages.h"

namespace hw::prometheus {

/// What a system wants from Prometheus.
struct Subject {
    /// A regular expression for the names of the metrics that it reads.
    QString metrics;
    /// The label that names a node or a broker, where there is one; otherwise its `instance` does.
    QString nameLabel;
    QString noun; ///< "node"
};

/// One node or broker, however many replicas or jobs scrape it.
struct Member {
    QString name;
    QString instance;
    Result<Page> page;
    /// The scrape to take rates from.
    std::optional<Page> earlier;
};

/// What Prometheus knew of a source at one time.
struct Round {
    QList<Member> members;
    /// Why the members, or their pages, may not be whole or may not be one cluster's.
    QStringList problems;
    /// Prometheus's clock, by which pages are timed, less this workstation's.
    Duration skew{};
};

/// One `up` series, and what has been fetched of the scrapes that it stands for.
struct Target {
    Labels labels;
    /// The first and the last scrape that are known of, whether they worked or not.
    TimeRange seen;
    bool up = false;
    Duration interval = 1min;
    /// The last scrape whose series were asked for.
    std::optional<Instant> fetched;
    /// Empty until it has shown some of the subject's metrics.
    QString name;
    std::optional<Page> page;
    std::optional<Page> earlier;
    QStringList warnings;
    /// Why its last scrape could not be fetched.
    std::optional<Failure> failure;

    QString instance() const { return labels.value("instance"); }
    /// The label's value, from its own series or else from Prometheus; or failing both its instance.
    QString nameBy(const QString& label, const Exposition& exposition) const;
    /// Takes `next` as its page if that is newer. A page with no series is none.
    void turnTo(Page next);
};

/// Works out the members from the targets that a selector matches, among which may be replicas of each other, and
/// strangers that serve other metrics.
class Roster {
public:
    explicit Roster(Subject subject) : m_subject(std::move(subject)) {}

    /// By key.
    QMap<QString, Target> targets;

    Round round(Instant now);

    /// A target that has not been scraped for this long has left `up`.
    static constexpr Duration window = 5min;

private:
    QMap<QString, QStringList> keysByMember() const;
    Result<Page> pageOf(const Target& target, Instant now) const;
    void choose(const QString& name, const QStringList& keys, Instant now, Round& round);

    Subject m_subject;
    /// By member, the key of the target that it is read from. Replicas scrape at different moments, so changing
    /// between them without need would make figures step back and forth.
    QHash<QString, QString> m_chosen;
};

/// The instances in lists that are each worth one query: `weights` adds up to about `most` in each.
QList<QStringList> inBatches(const QList<std::pair<QString, qsizetype>>& weights, qsizetype most);

} // namespace hw::prometheus
