#include "models/systems/postgres/postgres_system.h"

#include "models/source/sql_keys.h"
#include "models/systems/postgres/rule_catalogue.h"
#include "models/systems/postgres/slot_poller.h"
#include "models/systems/postgres/slot_table.h"
#include "models/systems/postgres/slot_tracker.h"
#include "models/text/address.h"

namespace hw::postgres {

System system(const Connector& connect) {
    System system{.type = "postgres", .title = "PostgreSQL", .pipelineKind = "slot"};
    system.sourceInWords = "a PostgreSQL server";
    system.fields << Field{.key = key::url,
                           .label = "Address",
                           .kind = Field::Kind::Url,
                           .hint = "postgres://pg.example.com:5432/shop"};
    system.fields << sqlLoginFields(key::url) << aliasesField("pg.internal:5432, as connectors name it");
    system.rules = rule::catalogue;
    system.recordReaders = {readFindingOf<rule::catalogue>};
    system.makeModels = [] { return std::make_unique<SlotTable>(); };
    system.servers = [](const SourceConfig& source) {
        const auto address = parseAnyAddress(source.keys[key::url].toString());
        return address ? QStringList{serverOf(address->url)} : QStringList();
    };
    system.draftFor = [](const Endpoint& endpoint) -> std::optional<QJsonObject> {
        if (endpoint.kind != Endpoint::Kind::Slot)
            return std::nullopt;
        return QJsonObject{{key::url, "postgres://" + endpoint.addresses.value(0)}};
    };
    system.recognise = [](const Glimpse& seen) -> std::optional<Recognition> {
        if (!isPostgres(seen.url))
            return std::nullopt;
        return Recognition{.what = "PostgreSQL", .keys = {{key::url, seen.url.toString()}}, .needsLogin = true};
    };
    system.versionIn = [](const Exchange& exchange) { return exchange.software.section(' ', 0, 1); };
    system.testedWith = "PostgreSQL 15";
    system.watch = [connect](const WatchContext& context, HttpClient& http) -> Result<std::unique_ptr<Watcher>> {
        const auto connection = readSqlConnection(context.source, key::url, context.secrets);
        if (!connection)
            return fail(connection.error());
        auto poller = std::make_unique<Poller>(connect(http, *connection), connection->server(), *context.clock,
                                               context.source.pollInterval);
        return std::make_unique<PollingWatcher<Poller, Tracker>>(std::move(poller), Tracker(context.source.rules),
                                                                 *context.clock);
    };
    return system;
}

} // namespace hw::postgres
