#pragma once

#include "models/core/clock.h"

#include <QStringList>

#include <cstdint>
#include <optional>

namespace hw::couchdb {

/// The progress and result of comparing the two databases revision by revision.
struct Verification {
    enum class Stage : std::uint8_t { Running, Finished, Cancelled, Failed };

    Stage stage = Stage::Running;
    Instant started;
    qint64 examined = 0;
    std::optional<qint64> remaining;
    /// Revisions that the job has passed and the target lacks.
    qint64 missing = 0;
    bool missingIsLowerBound = false;
    QStringList examples;
    /// Documents that the target lacks because the job has yet to reach them.
    qint64 toCopy = 0;
    /// The job's filter is not known, so documents that it leaves out count as missing.
    bool filterUnknown = false;
    /// Why it failed; or, if it finished, why conflicts could not be counted.
    QString error;
    /// The target's documents that are in conflict. They are counted only when a person asks for the verification.
    std::optional<qint64> conflicts;
    bool conflictsIsLowerBound = false;

    bool clean() const { return stage == Stage::Finished && missing == 0; }
    /// More is still to be copied than the few changes that a busy job always has in hand.
    bool farFromCopied() const { return toCopy * 100 > examined; }
    QString text() const;

    bool operator==(const Verification&) const = default;
    void fields(auto& field) {
        field("stage", stage)("started", started)("examined", examined)("remaining", remaining)("missing", missing);
        field("lower_bound", missingIsLowerBound)("examples", examples)("filter_unknown", filterUnknown);
        field("error", error)("conflicts", conflicts)("conflicts_lower_bound", conflictsIsLowerBound);
        field("to_copy", toCopy);
    }
};

} // namespace hw::couchdb
