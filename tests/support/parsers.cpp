#include "tests/support/parsers.h"

#include "models/clients/prometheus/metric_sieve.h"
#include "models/clients/prometheus/prometheus_text.h"
#include "models/history/chunk.h"
#include "models/systems/cockroach/figures.h"
#include "models/systems/cockroach/hlc.h"
#include "models/systems/cockroach/log_excerpt.h"
#include "models/systems/cockroach/statement.h"
#include "models/systems/couchdb/sequence.h"
#include "models/systems/debezium/exported_beans.h"
#include "models/systems/debezium/log_clues.h"
#include "models/systems/debezium/snapshot_signal.h"
#include "models/systems/debezium/text_scanner.h"
#include "models/systems/debezium/timeline.h"
#include "models/systems/debezium/worker_metrics.h"
#include "models/systems/kafka/broker_metrics.h"
#include "models/text/address.h"
#include "models/text/configured_secrets.h"
#include "models/text/json.h"
#include "models/text/json_outline.h"
#include "models/text/known_secrets.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QBuffer>

#include <cmath>

namespace hw::test {
namespace {

using Outcome = Parser::Outcome;

Outcome unless(bool holds, const char* promise) {
    return {true, holds ? nullptr : promise};
}

Outcome metrics(const QByteArray& input) {
    const auto broker = kafka::BrokerMetrics::fromExporter(input);
    if (broker &&
        !std::ranges::all_of(broker->gauges, [](double value) { return std::isfinite(value) && value >= 0; }))
        return {true, "a broker's gauges are finite and not negative"};
    const auto worker = debezium::beansInExposition(input);
    if (worker) {
        debezium::streamingMetricsIn(worker->debeziumBeans);
        debezium::workerMetricsIn(worker->connectBeans);
    }
    const auto exported = cockroach::Scrape::parseExport(input, fromUnixMs(5000));
    const auto first = cockroach::Scrape::parse(input, fromUnixMs(5000));
    if (!first)
        return {broker || worker || exported};
    // Against itself with other digits, so that rates and percentiles are worked out.
    cockroach::FigureReducer reducer;
    reducer.reduce({{"1", *first}});
    if (const auto second = cockroach::Scrape::parse(QByteArray(input).replace(" 1", " 7"), fromUnixMs(10'000)))
        reducer.reduce({{"1", *second}});
    return unless(input.endsWith('\n') || input.endsWith("\n# EOF"), "metrics that are cut short are refused");
}

Outcome sieve(const QByteArray& input) {
    const auto prefixes = cockroach::Scrape::prefixes();
    const auto samplesIn = [prefixes](const QByteArray& text) {
        QByteArrayList samples;
        std::ignore = scanMetrics(text, prefixes, [&samples](const MetricLine& line) {
            samples << QByteArrayView(line.name).toByteArray().append(QByteArrayView(line.labels));
        });
        return samples;
    };
    const auto siftedInPiecesOf = [&](qsizetype size, const QByteArray& beginning) {
        const Sieve sift = metricSieve(prefixes);
        QByteArray kept = beginning;
        for (qsizetype at = 0; at < input.size(); at += size)
            sift(input.mid(at, size), kept);
        return samplesIn(kept);
    };
    // The sieve leaves the beginning of a reply alone.
    const QByteArray beginning = "# " + QByteArray(5000, '-') + "\nother 0\n";
    const QByteArrayList all = samplesIn(beginning + input);
    if (siftedInPiecesOf(1, beginning) != all)
        return {true, "sifting line by line loses no sample"};
    // A sample that strays among the lines of another family's histogram goes with them.
    const bool mayStray = input.contains(" histogram\n");
    for (const qsizetype size : {qsizetype{97}, input.size()}) {
        const QByteArrayList kept = siftedInPiecesOf(size, beginning);
        if (mayStray ? !std::ranges::all_of(kept, [&all](const auto& each) { return all.contains(each); })
                     : kept != all)
            return {true, "the size of the pieces changes no sample"};
    }
    return {!all.isEmpty()};
}

Outcome logLines(const QByteArray& input) {
    debezium::TextScanner scanner;
    const QStringList lines = QString::fromUtf8(input).split('\n');
    for (const QString& line : lines)
        scanner.addLine(line);
    const debezium::Harvest harvest = scanner.take(true);
    debezium::Timeline timeline;
    timeline.add(harvest.notifications, fromUnixMs(1));
    for (const debezium::Operation& operation : timeline.operations())
        operation.toJson();
    debezium::ClueScanner clues;
    for (const QByteArray& line : input.split('\n'))
        clues.addLine(line);
    const bool anyClue = !clues.take().clues.isEmpty();
    QBuffer buffer;
    buffer.setData(input);
    buffer.open(QIODevice::ReadOnly);
    const auto excerpt = cockroach::LogExcerpt::read(buffer, [] { return true; });
    const bool placed = std::ranges::all_of(harvest.unreadable, [&](const auto& record) {
        return record.line >= 1 && record.line <= lines.size() && !record.reason.isEmpty();
    });
    return {!harvest.notifications.isEmpty() || anyClue || excerpt.matching > 0,
            placed ? nullptr : "what is unreadable has its line and its cause"};
}

Outcome avro(const QByteArray& input) {
    if (!debezium::Notification::fromAvro(input))
        return {};
    return unless(!debezium::Notification::fromAvro(input + "\x80"),
                  "a record with half a number after it is refused");
}

Outcome notificationRecords(const QByteArray& input) {
    const auto notification = debezium::parseRecordValue(input);
    if (!notification)
        return {false, notification.error().message.isEmpty() ? "what is unreadable has its cause" : nullptr};
    return unless(!notification->type.isEmpty(), "a notification has a type");
}

Outcome tableLists(const QByteArray& input) {
    const QString text = QString::fromUtf8(input);
    const auto whole = debezium::TableList::shared(text);
    const QString end = text.mid(text.indexOf(',', text.size() / 2) + 1);
    return {!whole.isEmpty(), debezium::TableList::shared(end) == debezium::TableList::parse(end)
                                  ? nullptr
                                  : "a list that shares another's memory has its own names"};
}

Outcome snapshotSignals(const QByteArray& input) {
    const auto signal = debezium::Signal::parse("shop", input, fromUnixMs(1));
    if (!signal || signal->type == "unreadable")
        return {};
    debezium::copyCommands("shop", signal->collections, debezium::CopyMethod::WithoutKey, {});
    const auto matchesItself = [](const QString& name) {
        const QRegularExpression pattern = debezium::collectionPattern(debezium::patternsFor({name}, {}).first());
        return !name.isValidUtf16() || pattern.match(name).hasMatch();
    };
    return unless(std::ranges::all_of(signal->collections, matchesItself), "a table's pattern matches its name");
}

Outcome sqlOptions(const QByteArray& input) {
    const auto statement = cockroach::Statement::parse(QString::fromUtf8(input));
    statement.sinkServer();
    statement.text();
    bool sensible = true;
    for (const QString& option : statement.options.keys())
        sensible = sensible && std::chrono::abs(statement.duration(option).value_or(0ms)) < 1'000'000 * 24h;
    return {!statement.sink.isEmpty(), sensible ? nullptr : "no duration is large enough to overflow a time"};
}

Outcome sequences(const QByteArray& input) {
    const QString text = QString::fromUtf8(input);
    const auto hlc = cockroach::Hlc::parse(text);
    if (hlc && cockroach::Hlc::parse(hlc->text()) != hlc)
        return {true, "a timestamp reads back from its text"};
    const auto sequence = couchdb::Sequence::parse(parseJson('[' + input + ']').value_or(QJsonArray{text})[0]);
    if (!sequence)
        return {hlc.has_value()};
    sequence->text();
    return unless(sequence->number.value_or(0) >= 0 && sequence->samePlace(*sequence),
                  "a sequence is not negative, and is its own place");
}

Outcome chunks(const QByteArray& input) {
    const auto rewritten = [](const QByteArray& bytes) {
        chunk::Writer writer;
        for (const chunk::Entry& entry : chunk::read(bytes, 1'000'000))
            writer.append(entry);
        return writer.bytes();
    };
    const QByteArray once = rewritten(input);
    return {once.size() > 1,
            rewritten(once) == once ? nullptr : "what is read from any bytes is written and read back unchanged"};
}

Outcome durations(const QByteArray& input) {
    const QString text = QString::fromUtf8(input);
    const auto interval = cockroach::parseInterval(text);
    const auto time = parseTypedTime(text, Zone::Utc, fromUnixMs(1'790'000'000'000));
    const auto duration = parseDuration(text);
    if (!duration)
        return {interval || time};
    return unless(*duration >= 0ms && parseDuration(compactly(*duration)) == duration,
                  "a duration reads back from its text");
}

Outcome secrets(const QByteArray& input) {
    const QString text = QString::fromUtf8(input);
    const auto address = parseAddress(text);
    if (address && !address->url.userInfo().isEmpty())
        return {true, "an address keeps no login"};
    return unless(!redacted(text + " kafka://u:Pl4nted@b").contains("Pl4nted") || text.contains("Pl4nted"),
                  "no text hides a later password from the mask");
}

bool lieWithin(const QList<MaskedSpan>& spans, qsizetype size) {
    return std::ranges::all_of(spans, [size](const MaskedSpan& span) {
        return span.begin >= 0 && span.begin < span.end && span.end <= size;
    });
}

Outcome redaction(const QByteArray& input) {
    const QString text = QString::fromUtf8(input);
    const QList<MaskedSpan> spans = secretsByForm(text);
    if (!lieWithin(spans, text.size()))
        return {true, "what is masked lies within the text"};

    const QString planted = "Pl4nted#Value";
    ConfiguredSecrets configured;
    configured.addSetting("sasl.jaas.config", text);
    configured.addSecretUrl(text);
    KnownSecrets known(16);
    for (const QString& secret : std::as_const(configured.secrets))
        known.add(secret);
    for (const QString& secret : std::as_const(configured.plainSecrets))
        known.addInOtherCases(secret);
    for (const QString& name : std::as_const(configured.names))
        known.noteName(name);
    known.add(planted);
    QList<MaskedSpan> found;
    known.find(text + planted + text, KnownSecrets::Which::All, found);
    if (!lieWithin(found, 2 * text.size() + planted.size()))
        return {true, "a remembered secret lies within the text"};
    const bool covered = std::ranges::any_of(found, [&](const MaskedSpan& span) {
        return span.begin == text.size() && span.end >= text.size() + planted.size();
    });
    // A name in the same configuration is left readable.
    if (!covered && !configured.names.contains(planted))
        return {true, "no text and no other secret hides a remembered one"};
    return {redactedByForm(text) != text, known.size() <= 16 ? nullptr : "no more secrets are kept than fit"};
}

Outcome outlines(const QByteArray& input) {
    const JsonOutline outline = JsonOutline::of(QString::fromUtf8(input));
    return {!outline.lines.isEmpty(),
            std::ranges::all_of(outline.lines,
                                [lines = input.count('\n') + 1](qint64 line) { return line >= 1 && line <= lines; })
                ? nullptr
                : "every place is a line of the file"};
}

QByteArray sampleChunk() {
    chunk::Writer writer;
    for (quint32 index = 0; index < 30; ++index)
        writer.append(index < 15 ? chunk::Entry{index, false, qint64{index} * index}
                                 : chunk::Entry{index * 2, index == 20, 1.0 / index});
    return writer.bytes();
}

} // namespace

QList<Parser> allParsers() {
    using namespace Qt::Literals;
    const QList<Parser> parsers{

        {"sieve",
         sieve,
         {"# HELP sql_latency Time\n# TYPE sql_latency histogram\nsql_latency_bucket{le=\"1\"} 1\n"
          "sql_latency_count 1\n# TYPE changefeed_lag histogram\nchangefeed_lag_bucket{le=\"+Inf\"} 2\n"
          "changefeed_lag_sum 3\nsys_uptime 4\n",
          "# TYPE sys_uptime gauge\n sys_uptime{a=\"#\"} 1\r\nsql_connections 2\n{\"changefeed_a\"} 3\n# EOF"}},
        {"metrics",
         metrics,
         {"# TYPE changefeed_emitted_messages "
          "counter\nchangefeed_emitted_messages{node_id=\"1\",scope=\"a\\\"b\"} "
          "1.5e+07\nsys_uptime 12\n"
          "changefeed_commit_latency_bucket{scope=\"a\",le=\"1e+09\"} "
          "10\nchangefeed_commit_latency_bucket{scope=\"a\",le=\"+Inf\"} 12\n"
          "changefeed_commit_latency_count{scope=\"a\"} 12\nchangefeed_total_ranges "
          "1\nchangefeed_lagging_ranges "
          "1\n",
          "kafka_server_ReplicaFetcherManager_Value{clientId=\"Replica\",name=\"DeadThreadCount\",} 1.0\n"
          "kafka_server_fetcherstats_requests_total{clientId=\"ReplicaFetcherThread-0-1\"} 4 "
          "1790000000000\r\n"}},
        // NOLINTBEGIN(bugprone-suspicious-missing-comma): each seed is longer than a line.
        {"log_lines",
         logLines,
         {"[2026-09-21 10:00:00,001] INFO [Notification Service]  {id='a', aggregateType='Incremental "
          "Snapshot', "
          "type='IN_PROGRESS', "
          "additionalData={connector_name=shop, data_collections=a, b, current_collection_in_progress=a, "
          "maximum_key=9, last_processed_key=3}, timestamp=5}\n",
          "key\t{\"id\": \"a\", \"aggregate_type\": \"Initial Snapshot\",\n \"type\": "
          "\"TABLE_SCAN_COMPLETED\", "
          "\"timestamp\": 7, \"additional_data\": "
          "{\"scanned_collection\": \"t\", \"total_rows_scanned\": \"12\", \"status\": "
          "\"SUCCEEDED\"}}\n[{\"type\": 1},\n",
          "[2026-09-21 10:00:00,001] ERROR [pg|task-0] WorkerSourceTask{id=pg-0} failed to send record to "
          "t: "
          "\nCaused by: {t=UNKNOWN_TOPIC_OR_PARTITION}\n",
          "2026-09-21T10:00:00Z\t{\"pod\":\"a\"}\tINFO [\x1b[31mNotification\nService\x1b[m]  "
          "{aggregateType='Initial\n"
          "Snapshot', type='STARTED', additionalData={connector_name=shop,\ndata_collections=x.d.a}, "
          "timestamp=5}\n",
          "W260921 10:00:00.000001 77 ccl/changefeedccl/sink_kafka.go:12 [n1,job=CHANGEFEED id=7] 3  kafka: "
          "connection refused\n"}},
        // NOLINTEND(bugprone-suspicious-missing-comma)
        {"avro",
         avro,
         {"\2s\x0eSTARTED\x28Incremental Snapshot\2\2\x1c"
          "connector_name\x08shop\0\xD0\x0F"_ba}},
        {"notification_records",
         notificationRecords,
         {"\0\0\0\0\0\0\0\0\7\2s\x0eSTARTED\x20Initial Snapshot\0\xD0\x0F"_ba,
          "\0\0\0\0\7{\"type\": \"COMPLETED\", \"aggregate_type\": \"Initial Snapshot\"}"_ba}},
        {"table_lists", tableLists, {"public.a,public.b, x.dbo.c,d,e,f", "a,,b, ,c"}},
        {"signals",
         snapshotSignals,
         {R"({"id": "a", "type": "execute-snapshot", "data": {"type": "blocking", "data-collections": ["a.b+"]}})"}},
        {"sql_options",
         sqlOptions,
         {"CREATE CHANGEFEED FOR TABLE db.public.\"Or\"\"ders\", TABLE b INTO "
          "'kafka://u:p@b:9092?topic_prefix=x' "
          "WITH OPTIONS (updated, "
          "min_checkpoint_frequency = '1m30s', gc_protect_expires_after = '4 days 02:00:00', "
          "kafka_sink_config = "
          "e'{\"a\\'\": 1}')",
          "CREATE CHANGEFEED INTO 's3://b' WITH initial_scan = 'no', resolved = '10s' AS SELECT a, 'x' FROM "
          "t "
          "WHERE (b = 1)"}},
        {"sequences",
         sequences,
         {"1741616141951323000.0000000001", "\"31004-g1AAAAB\"", "[17, \"g1AA\"]", "\"[17,\\\"g1\\\"]\"", "42"}},
        {"chunks", chunks, {sampleChunk()}},
        {"durations",
         durations,
         {"1h30m", "0.5s", "500ms", "4 days 96:00:00", "2026-12-25 14:05:30+01:00", "20m ago"}},
        {"secrets",
         secrets,
         {"https://u:p@ss@host:5984/db?token=x", "{basic_auth,{\"u\",\"p\"}} password = e'x' Bearer abcDEF12"}},
        {"redaction",
         redaction,
         {"jdbc:oracle:thin:scott/tiger@db:1521/ORCL user=sa;password={ab;c}}d};encrypt=true",
          R"x({"config": "{\"jaas\": \"M required password=\\\"a b\\\";\"}", "credentials": {"a": ["}"]}})x",
          "#{<<\"password\">> => <<\"x\">>} {api_key,<<1,2>>} <password>x</password> --token y",
          R"({a=1, db.password=it's <a> b} db.password x9 Unexpected token: y pwd='A''b<c' A\u0027b\\u003cc)",
          "x\n  ssl.key.password = a b\nCookie: a=1; b=2\nAuthorization: Basic dTpw http://h:1/?sig=x&topic=t",
          R"(M.PlainLoginModule user_a="x"; https:\/\/a:b@c (db.password,x) SET PASSWORD FOR 'a' = 'b')"}},
        {"outlines", outlines, {"{\"a\": [1, {\"b\\\"\": \"x\"}],\n \"c\": {}, \"a\": null}"}}};
    return parsers + replyParsers() + hubParsers();
}

} // namespace hw::test
