#pragma once

#include <QString>

#include <cstdint>

namespace hw::cockroach {

/// The least that it takes to get a feed's changes flowing again.
enum class Recovery : std::uint8_t {
    Resume,      ///< The job can carry on once the cause is removed.
    FromCursor,  ///< A new job can carry on where this one stopped.
    FromScratch, ///< A new job must scan the tables again.
    WithoutTable ///< The same statement can never run again.
};

/// A job's error in plain words.
struct FeedError {
    /// A fixed word for what is to blame.
    QString cause;
    QString what;
    /// How to remove the cause; empty if nothing can.
    QString remedy;
    Recovery recovery = Recovery::Resume;
};

/// Terminal errors have no common prefix, so whether one is terminal comes from the job's status, not from its
/// text. `sink` is the job's sink.
FeedError explainError(const QString& error, const QString& sink = {});

} // namespace hw::cockroach
