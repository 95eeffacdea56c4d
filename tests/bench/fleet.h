#pragma once

#include "tests/bench/child.h"

#include <QJsonObject>
#include <QTemporaryDir>

namespace hw::bench {

struct FleetSize {
    int nodes = 0;
    int labels = 10;
    int feeds = 0;
    int replications = 0;
    int brokers = 0;
    /// Each is a source of its own.
    int loneBrokers = 0;
    int notifications = 0;
    /// Nodes print their other metrics too, which makes 3 MB with ten labels.
    bool wholeNodes = true;
    bool gzip = true;

    QJsonObject toJson() const;
    static FleetSize fromJson(const QJsonObject& json);
};

/// The cluster whose seven days `fillStore` writes.
constexpr FleetSize storedCluster{.nodes = 3, .feeds = 20, .wholeNodes = false};

/// Stand-in servers in a process of their own, for as long as this lives, with a workspace that watches them.
class Fleet {
public:
    explicit Fleet(const FleetSize& size);

    QString folder() const { return m_folder.path(); }
    QString workspacePath() const { return m_folder.filePath("workspace.json"); }
    QJsonObject workspace() const;
    /// How many requests its servers have answered.
    qint64 requests() const;

private:
    QTemporaryDir m_folder;
    Child m_process;
};

/// Holds the time of the stand-ins in `folder`, which otherwise follow the system's.
void holdFleetTime(const QString& folder, Instant time);

/// That process.
QJsonObject serveFleet(const QJsonObject& request);

} // namespace hw::bench
