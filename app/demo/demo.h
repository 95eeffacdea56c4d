#pragma once

#include "app/demo/flow_story.h"
#include "app/demo/stand_in.h"
#include "models/hub/http_server.h"
#include "models/workspace/workspace.h"

namespace hw::demo {

/// Stand-in servers on loopback that act out an incident, for the ordinary pollers to read. It holds `clock` an
/// hour back until `step` has brought it to the present.
class Demo {
public:
    /// `pace` is the time between two rounds of the first hour. A live poll's would take too long to play.
    Demo(Clock& clock, StoryClock& story, Duration pace = 100s);
    ~Demo();
    Q_DISABLE_COPY_MOVE(Demo)

    /// Fails if the servers could not listen.
    Result<Workspace> workspace() const;
    /// Moves the clock on to the next poll round. False once it has been let go.
    bool step();

private:
    /// Returns the address, or nothing.
    QString serve(const std::shared_ptr<StandIn>& standIn);

    Clock& m_clock;
    Instant m_present;
    Duration m_pace;
    QString m_cluster;
    QStringList m_couches;
    QString m_connect;
    QString m_brokers;
    /// Last, so that it has stopped answering before the rest goes.
    HttpServer m_server{HttpServer::Limits()};
};

} // namespace hw::demo
