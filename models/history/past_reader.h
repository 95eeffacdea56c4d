#pragma once

#include "models/core/happenings.h"
#include "models/core/recall.h"
#include "models/history/history_file.h"

namespace hw {

/// Reads Verdicts, findings, events and annotations back from a HistoryFile, within bounds on their memory. It runs
/// no rule. It holds nothing of its own, so one is made for each read.
class PastReader {
public:
    /// A `foreign` file may have been written by anyone, so its records are held to a budget too.
    PastReader(HistoryFile& file, const QList<RecordReader>& readers, bool foreign)
        : m_file(file), m_readers(readers), m_foreign(foreign) {}

    /// Each source's last Verdict, as it was written.
    QList<Verdict> lastVerdicts();
    /// What was known of each source at `time`, in the workspace's order. A source whose state cannot be read, or
    /// that was not being watched then, is unknown. With `lastWritten`, the states are the last that were written,
    /// whatever a wrong clock dated them.
    Result<QList<Verdict>> stateAt(Instant time, bool lastWritten);
    Recalled recall(const Recall& wanted);
    /// The newest of all that has happened, and every annotation.
    Happenings happenings();

private:
    Result<QList<Verdict>> verdictsOf(QList<StateLog::State> states);

    HistoryFile& m_file;
    const QList<RecordReader>& m_readers;
    bool m_foreign;
};

} // namespace hw
