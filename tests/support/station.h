#pragma once

#include "models/workspace/open_workspace.h"
#include "tests/support/rig.h"

namespace hw::test {

/// A Rig on a workspace file, so with a store on disk and with alerts. Making another after destroying one is a
/// restart.
class Station : public Rig {
public:
    /// The clock is held at `start`, or runs if there is none. `prepare` comes before the store is opened.
    explicit Station(const QString& file, std::optional<Instant> start = fromUnixMs(1'790'000'000'000),
                     const std::function<void(Monitor&)>& prepare = {});

    /// Polls, and waits until the alerts that are due have been tried.
    void step(Duration by = 5s);
    /// Shows that time, or the present.
    void goTo(std::optional<Instant> time);
    void flush();
    QString notice(Notices::Topic topic);

    Keychain keychain;
    OpenWorkspace workspace{monitor, keychain};
};

/// A workspace file's bytes.
QByteArray workspaceOf(const QJsonArray& sources, QJsonObject settings = {});

} // namespace hw::test
