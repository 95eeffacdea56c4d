#include "models/text/json.h"
#include "models/text/wording.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/child.h"
#include "tests/bench/loopback_server.h"
#include "tests/support/flood_server.h"

#include <QJsonArray>
#include <QTemporaryDir>

namespace hw::bench {
namespace {

using test::FloodServer;

struct Flood {
    QString what;
    FloodServer::Plan plan;
    QJsonObject (*sourceAt)(const QString& url) = nullptr;
    /// What `check` must say of every source, so that a reply that was not read cannot pass. Empty for no error.
    QString error;
    double mostMegabytes = 0;
};

QJsonObject couchAt(const QString& url) {
    return {{"type", "couchdb"}, {"url", url}};
}

/// Its first request is a POST.
QJsonObject couchWithLoginAt(const QString& url) {
    return couchAt(QString(url).replace("//", "//me:pw@"));
}

QJsonObject exporterAt(const QString& url) {
    return {{"type", "kafka"}, {"brokers", QJsonArray{QJsonObject{{"metrics_url", url}}}}};
}

void checkUnder(const Flood& flood) {
    const FloodServer servers(flood.plan);
    QJsonArray sources;
    for (int index = 0; index < flood.plan.ports; ++index) {
        QJsonObject source = flood.sourceAt(servers.url(index));
        source["name"] = QString::number(index);
        source["timeout"] = "100s";
        source["poll_interval"] = "1s";
        sources << source;
    }
    const QTemporaryDir folder;
    const QString workspace = folder.filePath("workspace.json");
    writeFile(workspace, compactJson(QJsonObject{{"version", 1}, {"sources", sources}}));

    const auto [output, peak] =
        Child({HIGHWATER_PROGRAM, {"check", "--json", "--workspace", workspace}}).outputAndPeakMegabytes();
    const QJsonArray checked = parseJson(output).value_or(QJsonValue())["sources"].toArray();
    if (checked.size() != sources.size())
        abandon(flood.what + ": check gave no verdict");
    for (const auto& source : checked) {
        const QString error = source.toObject()["error"].toString();
        if (flood.error.isEmpty() ? !error.isEmpty() : !error.contains(flood.error))
            abandon(QString("%1: check said \"%2\"").arg(flood.what, error));
    }
    judge(flood.what, measured(peak) + " MB", QString("under %1 MB").arg(flood.mostMegabytes),
          peak < flood.mostMegabytes);
}

} // namespace

void benchFloods() {
    constexpr qint64 endless = 2'000'000'000;
    const QString tooLarge = "larger than 128 MB";
    checkUnder({"An endless reply to a GET", {.size = endless}, couchAt, tooLarge, 400});
    checkUnder({"An endless reply to a POST", {.size = endless}, couchWithLoginAt, tooLarge, 400});
    checkUnder({"An endless 401", {.status = 401, .size = endless}, couchAt, tooLarge, 400});

    constexpr int servers = 100;
    constexpr qint64 each = 100'000'000;
    const QString readWhole = "answered, but not with";
    const QByteArray item = '"' + QByteArray(200, 'x') + "\",";
    checkUnder({"100 x 100 MB of JSON",
                {.opening = "[", .unit = item, .size = each, .ending = "1]", .ports = servers},
                couchAt,
                readWhole,
                600});
    const QByteArray packed = gzipped('[' + item.repeated(each / item.size()) + "1]");
    checkUnder({"100 x 100 MB of JSON, gzip",
                {.gzip = true, .unit = packed, .size = 1, .ports = servers},
                couchAt,
                readWhole,
                600});
    checkUnder({"100 x 100 MB of tiny JSON values",
                {.opening = "[", .unit = "1,", .size = each, .ending = "1]", .ports = servers},
                couchAt,
                "needs more than 128 MB of memory",
                600});

    const QByteArray wanted = "kafka_server_replicafetchermanager_deadthreadcount 0\n";
    const QByteArray bulk =
        "kafka_server_brokertopicmetrics_bytesin_total{topic=\"" + QByteArray(200, 't') + "\"} 1\n";
    checkUnder({"100 x 100 MB of metrics",
                {.opening = wanted, .unit = bulk, .size = each, .ports = servers},
                exporterAt,
                {},
                600});
}

} // namespace hw::bench
