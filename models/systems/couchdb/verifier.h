#pragma once

#include "models/systems/couchdb/changes_feed.h"
#include "models/systems/couchdb/reading.h"

namespace hw::couchdb {

/// Counts, without writing anything, the revisions that a job has passed and its target lacks. It works a page at a
/// time, so that polling goes on between pages.
///
/// It compares every change of the source with the target; then lets off the documents that the job has yet to
/// read; then, if a person asked for it, counts the target's documents that are in conflict.
class Verifier {
public:
    /// `position` is where the job stands: what comes after it is still to be copied, not missing.
    Verifier(Database source, Database target, Sequence position, std::optional<JobOptions> options, Instant now,
             bool countsConflicts);

    QCoro::Task<> step();
    void cancel();
    bool running() const { return m_progress.stage == Verification::Stage::Running; }
    const Verification& progress() const { return m_progress; }

private:
    enum class Pass : std::uint8_t { Comparing, Excusing, FindingBranches, CountingConflicts, Done };

    QCoro::Task<Result<void>> comparePage();
    QCoro::Task<Result<void>> excusePage();
    QCoro::Task<Result<void>> findBranches();
    QCoro::Task<Result<void>> countConflict();
    void finish();

    Database m_source;
    Database m_target;
    Sequence m_position;
    JobOptions m_options;
    bool m_countsConflicts;
    Verification m_progress;
    Pass m_pass = Pass::Comparing;
    Sequence m_since;
    QMap<QString, qint64> m_missing;
    /// The target's documents with several leaf revisions. A resolved conflict leaves those too.
    QStringList m_branched;
    qint64 m_conflicts = 0;
};

} // namespace hw::couchdb
