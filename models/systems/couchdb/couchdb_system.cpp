#include "models/systems/couchdb/couchdb_system.h"

#include "models/source/connection_keys.h"
#include "models/systems/couchdb/poller.h"
#include "models/systems/couchdb/replication_table.h"
#include "models/systems/couchdb/tracker.h"

namespace hw::couchdb {
namespace {

class CouchWatcher : public PollingWatcher<Poller, Tracker> {
public:
    using PollingWatcher::PollingWatcher;

    QCoro::Task<Update> poll() override {
        poller().setSuspects(tracker().suspects());
        poller().setToConfirm(tracker().toConfirm());
        return PollingWatcher::poll();
    }
};

} // namespace

System system() {
    System system{.type = "couchdb", .title = "CouchDB", .pipelineKind = "replication", .usesPeers = true};
    system.fields
        << Field{"url", "Address", Field::Kind::Url, "http://couch.example.com:5984"} << httpLoginFields({"url"})
        << Field{.key = "requests_per_second", .label = "Requests a second", .hint = "20", .advanced = true};
    system.otherKeys = otherHttpKeys() << entryKeys("endpoints", {"match", "url"});
    system.recordReaders = {readRecord<Replication>, readRecord<CheckpointLog>};
    system.makeModels = [] { return std::make_unique<ReplicationTable>(); };
    system.watch = [shared = std::make_shared<Server::Shared>()](
                       const WatchContext& context, HttpClient& http) -> Result<std::unique_ptr<Watcher>> {
        auto reach = Reach::fromConfig(context, http, shared);
        if (!reach)
            return fail(reach.error());
        return std::make_unique<CouchWatcher>(std::make_unique<Poller>(std::move(*reach), http, context),
                                              Tracker(context.source.rules), *context.clock);
    };
    return system;
}

} // namespace hw::couchdb
