#pragma once

#include "models/systems/couchdb/reading.h"

namespace hw::couchdb {

/// A sign that a replication has passed, or will pass, changes that its target does not have.
struct Loss {
    enum class Cause : std::uint8_t {
        TargetBehindInSession,
        JobBeyondSourceHead,
        SourceRecreated,
        TargetRecreated,
        SourceWentBack,
        TargetWentBack,
        Verified,
        StartedFromNow,
        StartedFurtherOn,
    };

    Cause cause = Cause::Verified;
    Instant since;
    /// The sequence that the database should have reached, and the one that it had.
    qint64 expected = 0;
    qint64 found = 0;
    /// The revisions that a verification found missing; nothing if none could be run.
    std::optional<qint64> missing;
    /// Counts from 1, for a job that loses data again before the first loss is repaired.
    int occurrence = 1;

    void fields(auto& field) {
        field("cause", cause)("since", since)("expected", expected)("found", found);
        field("missing", missing)("occurrence", occurrence);
    }
};

/// Watches one job for silent loss.
///
/// A sign in the sequences or the checkpoints is only a suspicion: a cluster's shard copies count differently, and
/// a job can die between its two checkpoint writes. A verification turns it into a loss, or excuses it. CouchDB
/// soon erases the signs, so a loss is remembered until a full re-scan has finished with no write refused, or a
/// verification finds nothing missing.
class LossWatch {
public:
    /// `hurry` is for a one-off check, which has no third poll in which to read the checkpoints again.
    void observe(const Job& job, const Probe& probe, bool hurry);
    void observe(const Verification& verification, Instant now);
    /// The job now means other databases, so they cannot be compared with the earlier ones.
    void forgetDatabases();

    const std::optional<Loss>& loss() const { return m_loss; }
    bool wantsVerification(Instant now) const;
    /// Something looks like a loss, and has been neither confirmed nor excused.
    bool inDoubt() const { return (m_doubtedTarget || m_suspicion) && !m_loss; }
    /// The job is beyond its source's head, so it will skip the source's next changes.
    const std::optional<Loss>& overrun() const { return m_overrun; }
    bool rescanning() const { return m_rescanTo.has_value(); }

    void fields(auto& field) {
        field("loss", m_loss)("source", m_source)("target", m_target)("sessions", m_sessions);
        field("old_sessions", m_oldSessions)("loss_run", m_lossRun)("rescan_to", m_rescanTo);
        field("pair", m_pairMark)("excused", m_excusedMark)("doubted", m_doubtedTarget)("last_target",
                                                                                        m_lastTarget);
        field("suspicion", m_suspicion)("verify_from", m_verifyFrom)("missed_once", m_missedOnce);
        field("overrun", m_overrun)("last_sign", m_lastSign)("session_from_now", m_sessionFromNow);
        field("suspected_since_seq", m_suspectedSinceSeq)("recount", m_needsRecount);
    }

private:
    /// A database when it was last readable, and what the job was doing then.
    struct Sighting {
        std::optional<DatabaseInfo> info;
        QString run;
        std::optional<qint64> checkpointed;
        /// A head that a verification showed to be only a shard copy's lower count.
        std::optional<qint64> harmlessHead;

        void fields(auto& field) {
            field("info", info)("run", run)("checkpointed", checkpointed)("harmless_head", harmlessHead);
        }
    };

    std::optional<Loss> inCheckpoints(const Job& job, const Probe& probe, bool hurry);
    std::optional<Loss> inSourceHead(const Job& job, const Probe& probe);
    std::optional<Loss> inStartFromNow(const CheckpointPair& pair);
    std::optional<Loss> inStartFurtherOn(const CheckpointPair& pair);
    static std::optional<Loss> inChange(const Sighting& before, const std::optional<DatabaseInfo>& now,
                                        bool atSource, const Job& job, const Probe& probe);
    void suspect(const Loss& sign, const Probe& probe);
    void confirm(Loss loss);
    void excuse();
    void followRescan(const Job& job, const Probe& probe);
    /// The end whose sequence gave the sign, if that end has several copies of each shard.
    Sighting* replicatedEndOf(const Loss& sign);

    std::optional<Loss> m_loss;
    std::optional<Loss> m_suspicion;
    std::optional<Loss> m_overrun;
    /// When the next verification is due; and the newest sign, which one that began earlier cannot excuse.
    Instant m_verifyFrom;
    Instant m_lastSign;
    bool m_missedOnce = false;
    Sighting m_source;
    Sighting m_target;
    QStringList m_sessions;
    /// The last session that was suspected for having begun at since_seq "now".
    QString m_sessionFromNow;
    /// The last since_seq that was suspected for lying beyond the checkpoint.
    QString m_suspectedSinceSeq;
    /// The sessions and the run from before the loss; a re-scan that repairs it must be none of them.
    QStringList m_oldSessions;
    QString m_lossRun;
    std::optional<qint64> m_rescanTo;
    /// A re-scan has ended with refused writes, so only a verification can tell what is still missing.
    bool m_needsRecount = false;
    /// Identifies the state that was last seen, and the one that a verification showed to be harmless.
    QString m_pairMark;
    QString m_excusedMark;
    /// The target checkpoint's sequence at the last probe, and the same again if it was behind then.
    std::optional<Sequence> m_lastTarget;
    std::optional<Sequence> m_doubtedTarget;
};

} // namespace hw::couchdb
