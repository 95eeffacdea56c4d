#pragma once

#include "tests/support/rig.h"

namespace hw::test {

/// A Rig on a workspace file, so with a store on disk and with alerts. Making another after destroying one is a
/// restart.
class Station : public Rig {
public:
    /// The clock is held at `start`, or runs if there is none. `prepare` comes before the history is opened.
    explicit Station(const QString& file, std::optional<Instant> start = fromUnixMs(1'790'000'000'000),
                     DiskTolerance tolerance = {}, const std::function<void(Rig&)>& prepare = {});

    /// Polls, and waits until the alerts that are due have been tried.
    void step(Duration by = 5s);
    /// Whether this is the instance that sends alerts.
    bool alerts();
    void flush();
    QString notice(Notices::Topic topic);

    OpenWorkspace& workspace = assembly.workspace();
};

/// A workspace file's bytes.
QByteArray workspaceOf(const QJsonArray& sources, QJsonObject settings = {});

} // namespace hw::test
