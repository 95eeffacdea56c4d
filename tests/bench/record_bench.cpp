#include "app/wiring/waiting.h"
#include "models/clients/prometheus/prometheus_api.h"
#include "models/text/json.h"
#include "models/text/wording.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/fleet.h"

#include <QTcpServer>

namespace hw::bench {
namespace {

constexpr int recordedNodes = 20;

QString freeAddress() {
    QTcpServer probe;
    if (!probe.listen(QHostAddress::LocalHost))
        abandon("cannot listen on loopback");
    return "127.0.0.1:" + QString::number(probe.serverPort());
}

Child::Command prometheusBeside(const Fleet& fleet, const QString& address) {
    QJsonArray targets;
    for (const auto& node : fleet.workspace().value("sources")[0]["nodes"].toArray())
        targets << node.toString().section("//", 1);
    const QJsonObject keep{
        {"source_labels", QJsonArray{"__name__"}}, {"regex", "(jobs_)?changefeed_.*"}, {"action", "keep"}};
    const QJsonObject job{{"job_name", "crdb"},
                          {"scrape_interval", "5s"},
                          {"metrics_path", "/_status/vars"},
                          {"static_configs", QJsonArray{QJsonObject{{"targets", targets}}}},
                          {"metric_relabel_configs", QJsonArray{keep}}};
    const QString config = fleet.folder() + "/prometheus.yml";
    writeFile(config, compactJson(QJsonObject{{"scrape_configs", QJsonArray{job}}}));
    return {prometheusProgram("prometheus"),
            {"--config.file", config, "--storage.tsdb.path", fleet.folder() + "/prometheus", "--web.listen-address",
             address, "--log.level", "error"}};
}

qsizetype scrapesMade(const QString& address, Duration within) {
    const Clock clock;
    HttpClient http;
    prometheus::Api api(http, {.connection = {QUrl("http://" + address)}}, clock);
    const auto up = QCoro::waitFor(api.samples("up", within, std::nullopt));
    if (!up)
        abandon(up.error().message);
    qsizetype count = 0;
    for (const prometheus::Series& series : up->series)
        count += std::ranges::count(series.points, 1.0, &prometheus::Point::value);
    return count;
}

/// The same work must have been done, so the recording has to end with every node read and a rate known.
void checkRecording(const QString& path) {
    Child report({HIGHWATER_PROGRAM, {"report", path, "--format", "json"}});
    const QJsonValue json = parseJson(report.output()).value_or(QJsonValue());
    if (json["sources"][0]["health"] != "ok" ||
        json["pipelines"][0]["values"]["emitted_messages_per_second"].toDouble() <= 0)
        abandon("the recording is incomplete: " + compactJson(json["sources"]));
}

void compareWithPrometheus(bool gzip) {
    constexpr Duration warmUp = 20s;
    constexpr Duration length = 40s;
    const Fleet fleet({.nodes = recordedNodes, .feeds = 20, .gzip = gzip});
    const QString address = freeAddress();
    const QString recording = fleet.folder() + "/bench.highwater";
    Child theirs(prometheusBeside(fleet, address));
    Child ours({HIGHWATER_PROGRAM,
                {"record", "--workspace", fleet.workspacePath(), "--output", recording, "--for", "63s"}});

    // Half a poll later, so that each poll is wholly inside or outside what is measured.
    app::runFor(warmUp + 2500ms);
    const Usage oursBefore = ours.usage();
    const Usage theirsBefore = theirs.usage();
    app::runFor(length);
    const Usage oursAfter = ours.usage();
    const Usage theirsAfter = theirs.usage();
    const qsizetype scrapes = scrapesMade(address, length);
    if (scrapes < recordedNodes * (length / 5s - 1))
        abandon(QString("Prometheus made only %1 scrapes").arg(scrapes));
    ours.finish();
    checkRecording(recording);

    const auto compare = [gzip](const char* what, double own, double peer, const char* unit) {
        judge(what + QString(gzip ? ", gzip" : ", uncompressed"),
              QString("1/%1 (%2 against %3 %4)").arg(measured(peer / own), measured(own), measured(peer), unit),
              "at most 1/10", own <= peer / 10);
    };
    compare("CPU time", oursAfter.cpuSeconds - oursBefore.cpuSeconds,
            theirsAfter.cpuSeconds - theirsBefore.cpuSeconds, "s");
    compare("Peak memory", oursAfter.peakMegabytes, theirsAfter.peakMegabytes, "MB");
}

} // namespace

void benchRecord() {
    compareWithPrometheus(false);
    compareWithPrometheus(true);
}

} // namespace hw::bench
