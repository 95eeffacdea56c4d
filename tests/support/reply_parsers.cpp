#include "models/clients/kafka/cluster_client.h"
#include "models/history/record_budget.h"
#include "models/systems/cockroach/feed_error.h"
#include "models/systems/cockroach/feed_sql.h"
#include "models/systems/couchdb/crash_reason.h"
#include "models/systems/couchdb/shard_places.h"
#include "models/systems/debezium/committed_offsets.h"
#include "models/systems/debezium/connect_api.h"
#include "models/systems/debezium/snapshot_memory.h"
#include "models/systems/debezium/trouble.h"
#include "models/systems/debezium/worker_metrics.h"
#include "models/systems/postgres/slot_reading.h"
#include "models/text/json.h"
#include "tests/support/parsers.h"

#include <QDataStream>
#include <QIODevice>

#include <algorithm>

namespace hw::test {
namespace {

Parser::Outcome jsonSizes(const QByteArray& input) {
    constexpr qint64 limit = 2000;
    const auto bounded = parseJson(input, limit);
    if (!bounded)
        return {};
    return {true, bounded->toArray().size() * 16 <= limit ? nullptr : "no more values are parsed than fit"};
}

Parser::Outcome errorMessages(const QByteArray& input) {
    const QString text = QString::fromUtf8(input);
    const cockroach::FeedError feed = cockroach::explainError(text, "kafka://b");
    cockroach::cursorOf({.status = "failed", .error = text});
    const couchdb::CrashReason crash = couchdb::explainCrash({.error = text});
    const debezium::Trouble trouble = debezium::troubleInTrace(text);
    debezium::adviseOn(trouble, {}, true);
    const bool worded = !feed.cause.isEmpty() && !feed.what.isEmpty() && !crash.what.isEmpty();
    return {feed.cause != "unexplained" || trouble.known(), worded ? nullptr : "every error is put in words"};
}

Parser::Outcome connectReplies(const QByteArray& input) {
    const QJsonValue reply = parseJson(input).value_or(QJsonValue());
    if (const auto offsets = debezium::parseOffsets(reply)) {
        const bool plausible = !offsets->changeTime || unixMs(*offsets->changeTime) > 1'000'000'000'000;
        return {true, plausible ? nullptr : "an offset's time is after 2001"};
    }
    const auto connectors = debezium::parseConnectors(reply);
    if (!connectors)
        return {};
    const auto isSound = [](const debezium::ConnectStatus& connector) {
        return !connector.units.isEmpty() && connector.heartbeat.value_or(1ms) > 0ms;
    };
    return {true, std::ranges::all_of(*connectors, isSound) ? nullptr
                                                            : "a connector has a state, and no negative heartbeat"};
}

Parser::Outcome workerBeans(const QByteArray& input) {
    const auto beans = jolokia::parseEntry(parseJson(input).value_or(QJsonValue()).toObject());
    if (!beans)
        return {};
    const auto streaming = debezium::streamingMetricsIn(*beans);
    const debezium::WorkerMetrics workers = debezium::workerMetricsIn(*beans);
    const auto isSound = [](const debezium::StreamingMetrics& metrics) {
        const double used = metrics.queueUsed.value_or(0);
        return metrics.lag.value_or(0ms) >= 0ms && used >= 0 && used <= 100;
    };
    return {!streaming.isEmpty() || !workers.tasks.isEmpty(),
            std::ranges::all_of(streaming, isSound) ? nullptr : "no lag is negative, and no queue more than full"};
}

Parser::Outcome storedRecords(const QByteArray& input) {
    RecordBudget budget(1'000'000, {});
    const auto record = budget.read(Record::stored(Finding::kind, "key", input));
    if (!record)
        return {};
    return {true, codec::decode<Finding>(record->bytes()) ? nullptr : "a record that was read can be stored again"};
}

/// The input is one batch, before it is compressed.
Parser::Outcome snapshotMemories(const QByteArray& input) {
    QByteArray stored;
    QDataStream out(&stored, QIODevice::WriteOnly);
    out << qCompress(input.isEmpty() ? QByteArray(" ") : input, 1);
    const auto memory = debezium::SnapshotMemory::fromBytes(stored);
    const auto again = debezium::SnapshotMemory::fromBytes(memory.toBytes());
    return {!memory.notifications.isEmpty(), again.notifications.size() == memory.notifications.size()
                                                 ? nullptr
                                                 : "every notification that was read is stored again"};
}

Parser::Outcome slotLists(const QByteArray& input) {
    const Instant now = fromUnixMs(1'790'000'000'000);
    const auto reading = postgres::parseSlots(parseJson(input).value_or(QJsonValue()), {now, now});
    if (!reading)
        return {};
    return {true, reading->headTime <= now ? nullptr : "the head is not dated after the question"};
}

/// The input is the token's bytes, before base64.
Parser::Outcome shardTokens(const QByteArray& input) {
    const auto places = couchdb::shardPlacesIn({.token = "1-" + input.toBase64(QByteArray::Base64UrlEncoding)});
    if (!places)
        return {};
    const bool sound = std::ranges::all_of(*places, [](qint64 place) { return place >= 0; });
    return {true, sound ? nullptr : "no place in a shard is negative"};
}

Parser::Outcome subscriptions(const QByteArray& input) {
    const QStringList topics = topicsInSubscription(input);
    return {!topics.isEmpty(), topics.join("").size() <= input.size() ? nullptr : "the names lie within the input"};
}

QByteArray sampleMemoryBatch() {
    const auto batch =
        parseJson(R"([1, {"notifications": [{"type": "STARTED", "data": {"data_collections": "a,b"}}],
        "lists": ["public.a,public.b,public.c"], "list_uses": [{"notification": 0, "list": 0, "size": 2}]}])");
    return QCborValue::fromJsonValue(batch.value()).toCbor();
}

} // namespace

QList<Parser> replyParsers() {
    const Finding finding{.source = "s", .rule = "x.failed", .diagnosis = {.summary = "It has failed"}};
    return {
        {"json_sizes", jsonSizes, {R"([{"a": "x\"[[[[[[[[[[[[[[[[\\", "b": [1, 2, 3]}, [[]], 4])"}},
        {"error_messages",
         errorMessages,
         {"shut down due to schema change at kafka://b.example: occurred at 1741616141951323000.0000000001",
          "{http_request_failed,\"GET\",\"http://a/db/\",{error,{conn_failed,econnrefused}}} connection refused",
          "ConnectException: failed\n\tat a.B\nCaused by: RecordTooLargeException: The message is 9 bytes"}},
        {"connect_replies",
         connectReplies,
         {R"({"offsets": [{"partition": {"server": "a"}, "offset": {"ts_usec": 1790000000000000, "lsn": 5}}]})",
          R"({"a": {"info": {"config": {"topic.prefix": "a", "heartbeat.interval.ms": "10"}},
                  "status": {"tasks": [{"id": 0, "state": "FAILED", "trace": "x\n\tat y"}]}}})"}},
        {"worker_beans",
         workerBeans,
         {R"({"status": 200, "value": {"debezium.postgres:context=streaming,server=a": {
                  "QueueTotalCapacity": 8, "QueueRemainingCapacity": 2, "MilliSecondsBehindSource": 5}}})",
          R"({"status": 200, "value": {"kafka.connect:connector=a,task=0,type=task-error-metrics": {
                  "total-record-failures": 3, "last-error-timestamp": 1790000000000}}})"}},
        {"slot_lists",
         slotLists,
         {R"({"now": 1790000000000, "head": "1/A0000028", "page": 8192, "segment": 16777216, "limit": 1000,
              "standby": true, "replayed": 1789999999000, "slots": [{"slot_name": "a", "active": true,
              "restart_lsn": "1/0", "inactive_since": "2026-09-21T10:00:00+00:00", "sender": {"sent_lsn": "1/8"}}]})"}},
        {"shard_tokens",
         shardTokens,
         {QByteArray::fromHex("836c00000001680364000161"
                              "6c000000026100627fffffff6a"
                              "680361066d0000000161640001616a")}},
        {"subscriptions", subscriptions, {QByteArray::fromHex("0001000000020003616263000164ffffffff")}},
        {"stored_records", storedRecords, {codec::encode(finding)}},
        {"snapshot_memories", snapshotMemories, {sampleMemoryBatch()}}};
}

} // namespace hw::test
