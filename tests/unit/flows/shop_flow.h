#pragma once

#include "tests/support/fake_connect.h"
#include "tests/support/flow_site.h"

namespace hw::test {

/// A flow that knows the truth about each of its rows: the slot `s`, the connector `shop`, its topic and the group
/// `g`. Each stage takes, once a poll, what the one before it had by the last.
struct ShopFlow : FlowSite {
    const PartitionId orders{"shop.public.orders", 0};
    FakeConnect connect;
    /// When each row was committed. A row's number is its offset in the topic.
    QList<Instant> rows;
    bool writing = true;

    ShopFlow() {
        connect.connectors = {
            {"pg",
             {.config = object("{'database.hostname': 'db.invalid', 'slot.name': 's', "
                               "'plugin.name': 'pgoutput', 'table.include.list': 'public.orders'}")}}};
        connect.answer = [this](const FakeServer::Request& request) {
            if (request.path() == "/")
                return FakeServer::json(QJsonObject{{"kafka_cluster_id", FakeFlowServers::clusterId}});
            return connect.healthy(request);
        };
        postgres.catchUp("s");
        kafka.readAll("g", orders);
    }

    FakeConnect::Connector& connector() { return connect.connectors["pg"]; }
    QJsonObject connectSource() const {
        return {{"name", "cdc"},
                {"type", "debezium"},
                {"connect_url", connect.url()},
                {"jolokia_url", connect.url() + "/one"}};
    }
    QJsonArray sources() const { return {postgresSource(), connectSource(), kafkaSource()}; }

    void move() {
        if (kafka.groups["g"].members > 0)
            kafka.readAll("g", orders);
        const bool runs = connector().taskState == "RUNNING";
        postgres.slotsByName["s"].active = connector().beans = runs;
        if (runs)
            deliver();
        if (writing) {
            rows << now() - pollEvery / 2;
            postgres.head += 100'000;
        }
    }
    void run(Duration duration, const Step& check = {}) {
        play(duration, [this] { move(); }, check);
    }
    /// The commit time of the oldest row that the group has not read, or now.
    Instant truth() { return rows.value(kafka.groups["g"].commits[orders], now()); }
    Flow flow() { return rig.board().flows().rows().value(0).flow; }
    void dismissAll() {
        for (const Finding& finding : rig.board().openFindings())
            rig.annotate({.type = Annotation::Type::Dismissal, .time = now(), .finding = finding.key()});
    }

private:
    void deliver() {
        FakeConnect::Connector& shop = connector();
        const qsizetype count = rows.size() - kafka.logs[orders].stamps.size();
        postgres.catchUp("s");
        shop.sinceEventMs += pollEvery.count();
        if (count == 0)
            return;
        kafka.write(orders, count, now());
        shop.changes = shop.written = shop.sent = rows.size();
        ++shop.responses;
        shop.sinceEventMs = 0;
        shop.lagMs = (now() - rows.last()).count();
        shop.offset = {{"lsn", postgres.head}, {"ts_usec", qint64{unixMs(rows.last())} * 1000}};
    }
};

} // namespace hw::test
