#pragma once

#include "app/wiring/assembly.h"
#include "app/wiring/waiting.h"

namespace hw::test {

/// The whole model layer without a window, polled round by round.
class Rig {
public:
    /// On a clock that moves only when told to, unless `realTime`.
    explicit Rig(bool realTime = false, app::Assembly::Purpose purpose = {});

    void watch(const QJsonArray& sources, QJsonObject settings = {});
    /// Moves a held clock on by `step`, then polls every source once.
    void round(Duration step = 5s);
    /// Polls until `done`, in real time; false if that takes longer than `limit`.
    bool until(const std::function<bool()>& done, Duration limit = 60s);

    /// Each of these returns when the engine has done it, and the Board shows that.
    void tick() { assembly.waitFor(service().tick()); }
    void annotate(const Annotation& annotation);
    void dismissAll();
    void request(const QString& source, const Request& request);
    void catchUp() { assembly.waitFor(service().engineThread().caughtUp()); }
    /// Shows that time, or the present.
    void goTo(std::optional<Instant> time) { assembly.waitFor(assembly.replay().goTo(time)); }

    app::Service& service() { return assembly.service(); }
    Feed& feed() { return assembly.feed(); }
    Board& board() { return assembly.board(); }
    SourceRow source(int index = 0) { return board().sources().rows().value(index); }
    PipelineSummary pipeline(const QString& id);
    /// The rules of the pipeline's open findings, sorted, without their system's prefix, joined by spaces.
    QString rules(const QString& id);
    Diagnosis finding(const QString& id, const QString& rule);
    Trace trace(const QString& pipeline, const QString& name);
    /// NaN if the series has no sample at the last poll.
    double latest(const QString& pipeline, const QString& name);

    app::Assembly assembly;
    Clock& clock = assembly.clock();

private:
    bool m_realTime;
};

/// A Rig on an incident file, at its end or at `time`.
class FileRig : public Rig {
public:
    explicit FileRig(const QString& file, std::optional<Instant> time = {})
        : Rig(true, {.incidentFile = file}), opened(assembly.openIncident(time)) {}

    Result<void> opened;
};

/// How many sources are running, or have yet to unwind.
qsizetype runningSources(app::Assembly& assembly);

} // namespace hw::test
