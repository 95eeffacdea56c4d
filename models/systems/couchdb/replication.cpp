#include "models/systems/couchdb/replication.h"

namespace hw::couchdb {
namespace {

bool endChanged(const CheckpointEnd& before, const CheckpointEnd& after) {
    return before.outcome != after.outcome || before.checkpoint.sessionIds() != after.checkpoint.sessionIds() ||
           distance(after.checkpoint.last, before.checkpoint.last) > 0;
}

/// A checkpoint that merely advanced within its session replaces the one before.
bool changeMatters(const CheckpointPair& before, const CheckpointPair& after) {
    return before.id != after.id || before.since != after.since || before.disagrees() != after.disagrees() ||
           endChanged(before.source, after.source) || endChanged(before.target, after.target);
}

} // namespace

void CheckpointLog::add(const CheckpointPair& pair) {
    constexpr int mostVersions = 16;
    followRecovery(pair);
    if (!versions.isEmpty() && !changeMatters(versions.last(), pair))
        versions.removeLast();
    versions << pair;
    if (versions.size() > mostVersions) {
        // Evidence of drift is the last to go.
        const auto dull =
            std::find_if_not(versions.begin(), versions.end() - 1, std::mem_fn(&CheckpointPair::disagrees));
        versions.erase(dull == versions.end() - 1 ? versions.begin() : dull);
    }
}

void CheckpointLog::followRecovery(const CheckpointPair& pair) {
    if (!pair.restart() || pair.neverCheckpointed())
        return;
    const auto enter = [&](Recovery stage) {
        if (recovery != stage)
            recoveryAt = pair.readAt;
        recovery = stage;
    };
    if (pair.disagrees()) {
        enter(Recovery::Drifted);
        return;
    }
    if (recovery == Recovery::Drifted) {
        enter(Recovery::Converged);
        return;
    }
    const auto before =
        std::find_if(versions.crbegin(), versions.crend(), [](const auto& each) { return each.restart(); });
    if (before == versions.crend() || before->id != pair.id ||
        before->source.checkpoint.sessionId == pair.source.checkpoint.sessionId)
        return;
    // A new session that began below the old checkpoint was a reset or a drift that came and went between two
    // reads.
    if (pair.source.checkpoint.history.value(0).startedFrom < before->source.checkpoint.last.number)
        enter(Recovery::Converged);
    else if (recovery == Recovery::Converged)
        enter(Recovery::SurvivedRestart);
}

} // namespace hw::couchdb
