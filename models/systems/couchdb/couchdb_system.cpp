#include "models/systems/couchdb/couchdb_system.h"

#include "models/source/connection_keys.h"
#include "models/systems/couchdb/job_state.h"
#include "models/systems/couchdb/key_names.h"
#include "models/systems/couchdb/poller.h"
#include "models/systems/couchdb/replication_table.h"
#include "models/systems/couchdb/rule_catalogue.h"
#include "models/systems/couchdb/tracker.h"
#include "models/text/address.h"
#include "models/text/json.h"
#include "models/text/redaction.h"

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

/// Summaries in older files lack the state's title.
std::optional<Record> readTitledSummary(const Record& stored) {
    if (!stored.is<PipelineSummary>())
        return std::nullopt;
    std::optional<PipelineSummary> summary = codec::decode<PipelineSummary>(stored.bytes());
    if (!summary)
        return std::nullopt;
    if (summary->stateTitle.isEmpty())
        summary->stateTitle = stateTitleOf(summary->state);
    return Record::of(stored.key(), std::move(*summary));
}

QList<Field> keyTable() {
    QList<Field> fields;
    fields << Field{
        .key = key::url, .label = "Address", .kind = Field::Kind::Url, .hint = "http://couch.example.com:5984"};
    fields << httpLoginFields({key::url});
    fields << Field{.key = key::requestsPerSecond, .label = "Requests a second", .hint = "20", .advanced = true};
    fields << jsonField({.key = key::endpoints,
                         .label = "Other ends",
                         .hint = R"([{"match": "http://inner:5984", "url": "https://outer"}])",
                         .advanced = true});
    fields << entryFields(key::endpoints, {key::match, key::url});
    return fields;
}

} // namespace

System system() {
    System system{.type = "couchdb", .title = "CouchDB", .pipelineKind = "replication", .usesPeers = true};
    system.sourceInWords = "a CouchDB server";
    system.fields = keyTable();
    system.rules = rule::catalogue;
    system.recordReaders = {readRecord<Replication>, readRecord<CheckpointLog>, readFindingOf<rule::catalogue>,
                            readTitledSummary};
    system.writes = Endpoint::Kind::Database;
    system.servers = [](const SourceConfig& source) {
        const auto address = parseAddress(source.keys[key::url].toString());
        return address ? QStringList{serverOf(address->url)} : QStringList();
    };
    system.draftFor = [](const Endpoint& endpoint) -> std::optional<QJsonObject> {
        if (endpoint.kind != Endpoint::Kind::Database)
            return std::nullopt;
        const QString server = endpoint.addresses.value(0);
        const bool usesTls = server.endsWith(":443") || server.endsWith(":6984");
        return QJsonObject{{key::url, (usesTls ? "https://" : "http://") + server}};
    };
    system.recognise = [](const Glimpse& seen) -> std::optional<Recognition> {
        const QJsonValue welcome = parseJson(seen.page).value_or(QJsonValue());
        const bool isLocked =
            seen.status == 401 && seen.software.startsWith("CouchDB/") && seen.url.path().isEmpty();
        if (!welcome["couchdb"].isString() && !isLocked)
            return std::nullopt;
        return Recognition{.what = excerpt("CouchDB " + welcome["version"].toString(), 40).trimmed(),
                           .keys = {{key::url, seen.url.toString()}},
                           .needsLogin = true};
    };
    system.versionIn = [](const Exchange& exchange) {
        return exchange.software.startsWith("CouchDB/") ? exchange.software.section(' ', 0, 0).replace('/', ' ')
                                                        : QString();
    };
    system.testedWith = "CouchDB 3.3";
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
