#pragma once

#include "models/core/update.h"

#include <QMap>

#include <array>

namespace hw {

/// How many things have each health.
struct Tally {
    std::array<int, 4> counts{};

    int& operator[](Health health) { return counts.at(static_cast<size_t>(health)); }
    int operator[](Health health) const { return counts.at(static_cast<size_t>(health)); }
    /// Ok if it counts nothing.
    Health worst() const;
    Tally& operator+=(const Tally& other);
    bool operator==(const Tally&) const = default;
};

/// All that a stream of Verdicts adds up to at one moment. It alone works out the overall health.
class Situation {
public:
    struct Source {
        Instant time;
        SourceStatus status;
        QList<PipelineSummary> pipelines;
        QList<Finding> open;
        /// By kind and key.
        QHash<std::pair<QString, QString>, Record> records;
        Tally pipelineTally;

        /// The source then needs a mention of its own, since none of its pipelines says how bad things are.
        bool worseThanItsPipelines() const { return status.readable > pipelineTally.worst(); }
        /// A Verdict with every record and every open finding.
        Verdict whole() const;
    };

    /// Adds the source if it is new, as one that has not been read.
    void list(const QString& id, const SourceStatus::Listing& listing);
    void apply(const Verdict& verdict);
    void remove(const QString& id) { m_sources.remove(id); }

    const QMap<QString, Source>& sources() const { return m_sources; }
    /// Each source's `whole`, in the workspace's order.
    QList<Verdict> verdicts() const;
    /// The worst of every source and pipeline; unknown if nothing is watched.
    Health health() const;
    /// The pipelines of one type of source, or with no type of all. A source that is worse than all of its
    /// pipelines counts too.
    Tally tally(const QString& type = {}) const;

private:
    QMap<QString, Source> m_sources;
};

void sortAsInWorkspace(QList<Verdict>& verdicts);

} // namespace hw
