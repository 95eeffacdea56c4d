#pragma once

#include "models/source/system.h"
#include "models/systems/couchdb/database.h"

#include <vector>

namespace hw::couchdb {

/// The servers that one source may contact: its own, its `endpoints`, and the workspace's other CouchDB sources. An
/// address that a job merely mentions is never contacted.
class Reach {
public:
    static Result<Reach> fromConfig(const WatchContext& context, HttpClient& http,
                                    const std::shared_ptr<Server::Shared>& shared);

    Server& own() const { return *m_servers.front().server; }
    /// The database that a job's source or target URL means.
    Database database(const QString& jobUrl) const;
    void tryAgainNow() const;

private:
    struct Entry {
        QUrl match;
        std::unique_ptr<Server> server;
        bool isEndpoint = false;
    };

    Server* serverFor(QUrl base) const;

    std::vector<Entry> m_servers;
};

} // namespace hw::couchdb
