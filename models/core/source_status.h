#pragma once

#include "models/core/clock.h"
#include "models/core/endpoint.h"
#include "models/core/health.h"

#include <QMap>
#include <QStringList>

#include <optional>

namespace hw {

/// What a source is, and whether it can be read. Nothing in it is secret.
struct SourceStatus {
    static constexpr auto kind = "source";
    static constexpr int version = 1;

    /// From the workspace.
    struct Listing {
        QString name;
        QString type;
        /// Its place in the workspace.
        int order = 0;
        /// A digest of its addresses. With another, the source is another server.
        QString place;
        /// The longest that it can take between two polls before what is known of it counts as stale.
        Duration freshFor = 1min;
        /// The servers that it is, and those that all its pipelines deliver to, as "host" or "host:port".
        QStringList servers;
        QStringList reliesOn;
        /// A digest of each address, by the key that gives it. Empty in files that have only `place`.
        QMap<QString, QStringList> addresses;
        /// By the id or name of one of its pipelines, the "source/pipeline" of each that is stated to come before.
        QMap<QString, QStringList> links;
        /// What its pipelines may write for others to read.
        std::optional<Endpoint::Kind> writes;
        /// It wants to be told which of its server's endpoints are in use.
        bool follows = false;

        bool operator==(const Listing&) const = default;
        void fields(auto& field) {
            field("name", name)("type", type)("order", order)("place", place)("fresh_for", freshFor);
            field("servers", servers)("relies_on", reliesOn)("addresses", addresses)("links", links);
            field("writes", writes)("follows", follows);
        }
    };

    /// A finding that a person dismissed, whose rule has not been seen to clear since.
    struct Dismissed {
        QString pipeline;
        QString rule;
        QString cause;
        /// How many were accepted. A file may lack the count, and then the next poll's stands in.
        qint64 losses = 0;

        bool covers(const Condition& condition) const {
            const Diagnosis& diagnosis = *condition.diagnosis;
            return condition.truth == Condition::Truth::True && condition.pipeline == pipeline &&
                   condition.rule == rule && diagnosis.dismissible && diagnosis.cause == cause &&
                   (losses == 0 || diagnosis.losses <= losses);
        }
        bool operator==(const Dismissed&) const = default;
        void fields(auto& field) { field("pipeline", pipeline)("rule", rule)("cause", cause)("losses", losses); }
    };

    QString source;
    Listing listing;
    Health readable = Health::Unknown;
    QString problem;
    QString remark;
    /// Nothing until the first poll has ended.
    std::optional<Instant> lastPoll;
    std::optional<Instant> lastGood;
    /// What the configuration gives no way to check, for the source as a whole.
    QStringList blindSpots;
    QList<Dismissed> dismissed;
    /// As in the last Update that had them.
    QString identity;
    QStringList addresses;
    bool provisional = false;

    const QString& name() const { return listing.name; }
    const QString& type() const { return listing.type; }

    bool operator==(const SourceStatus&) const = default;
    void fields(auto& field) {
        field("source", source)("listing", listing)("readable", readable)("problem", problem)("remark", remark);
        field("last_poll", lastPoll)("last_good", lastGood)("blind_spots", blindSpots)("dismissed", dismissed);
        field("identity", identity)("addresses", addresses)("provisional", provisional);
    }
};

} // namespace hw
