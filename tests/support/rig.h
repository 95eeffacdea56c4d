#pragma once

#include "models/engine/monitor.h"
#include "models/workspace/workspace.h"

namespace hw::test {

/// The whole model layer without a window, polled round by round.
class Rig {
public:
    /// On a clock that moves only when told to, unless `realTime`.
    explicit Rig(bool realTime = false);

    void watch(const QJsonArray& sources, QJsonObject settings = {});
    /// Moves a held clock on by `step`, then polls every source once.
    void round(Duration step = 5s);
    /// Polls until `done`, in real time; false if that takes longer than `limit`.
    bool until(const std::function<bool()>& done, Duration limit = 60s);

    Board& board() { return monitor.board(); }
    SourceRow source(int index = 0) { return board().sources().rows().value(index); }
    PipelineSummary pipeline(const QString& id);
    /// The rules of the pipeline's open findings, sorted, without their system's prefix, joined by spaces.
    QString rules(const QString& id);
    Diagnosis finding(const QString& id, const QString& rule);
    Trace trace(const QString& pipeline, const QString& name);
    /// NaN if the series has no sample at the last poll.
    double latest(const QString& pipeline, const QString& name);

    Clock clock;
    Monitor monitor;

private:
    bool m_realTime;
};

} // namespace hw::test
