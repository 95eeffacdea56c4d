#include "app/wiring/waiting.h"
#include "app/wiring/window/desk.h"
#include "models/clients/http/connection.h"
#include "models/hub/protocol.h"
#include "models/hub/routes.h"
#include "models/text/address.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/fleet.h"
#include "tests/bench/screen.h"
#include "tests/support/certificate.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QNetworkAccessManager>
#include <QNetworkReply>
#include <QTimer>

#include <list>

namespace hw::bench {
namespace {

constexpr int hubClients = 50;
constexpr Duration hubSpan = 30s;

/// Costs the hub what a window does, without the window's own work, for which two cores have no room. It follows
/// the news, and at each poll asks for an hour of 30 sparklines and of 18 chart lines.
class BareClient : public QObject {
public:
    BareClient(const HubAccess& access, const QList<SeriesKey>& series, Duration firstCharts)
        : m_access(access), m_tls(loadTls(access.caFile, {}, {}).value()), m_series(series) {
        listen({});
        QTimer::singleShot(firstCharts, this, &BareClient::askForCharts);
    }

    qint64 bytesTaken = 0;
    int failures = 0;

private:
    void ask(hub::Route route, const hub::Question& question, const std::function<void(const QByteArray&)>& then) {
        QNetworkRequest request(below(m_access.url, hub::ruleOf(route).path));
        request.setSslConfiguration(m_tls);
        request.setRawHeader("Content-Type", "application/cbor");
        request.setRawHeader("Authorization", "Bearer " + m_access.token.toLatin1());
        request.setRawHeader(hub::protocolHeader, QByteArray::number(hub::protocolVersion));
        QNetworkReply* reply = m_network.post(request, codec::encode(question));
        connect(reply, &QNetworkReply::finished, this, [this, reply, then] {
            // For its header, and for TLS.
            constexpr int overhead = 200;
            reply->deleteLater();
            const QByteArray body = reply->readAll();
            bytesTaken += body.size() + overhead;
            failures += reply->error() == QNetworkReply::NoError ? 0 : 1;
            then(body);
        });
    }
    void listen(const hub::Cursor& cursor) {
        ask(hub::Route::News, {.cursor = cursor}, [this](const QByteArray& body) {
            const hub::Cursor next = codec::decode<hub::Bulletin>(body).value_or(hub::Bulletin()).cursor;
            QTimer::singleShot(50ms, this, [this, next] { listen(next); });
        });
    }
    void askForCharts() {
        const TimeRange hour{Clock().now() - 1h, Clock().now()};
        hub::Question question;
        for (const auto& [lines, buckets] : {std::pair(30, 40), std::pair(18, 600)}) {
            hub::TraceQuery& query =
                question.traces.emplaceBack(hub::TraceQuery{.range = hour, .buckets = buckets});
            for (int line = 0; line < lines; ++line)
                query.keys << hub::TraceQuery::Key{m_series.at(line % m_series.size())};
        }
        ask(hub::Route::Traces, question, [](const QByteArray& /*body*/) {});
        QTimer::singleShot(5s, this, &BareClient::askForCharts);
    }

    HubAccess m_access;
    QSslConfiguration m_tls;
    QList<SeriesKey> m_series;
    QNetworkAccessManager m_network;
};

struct HubLoad {
    double cores = 0;
    double megabytes = 0;
    qint64 requests = 0;
};

struct HubFigures {
    HubLoad alone;
    HubLoad attended;
    double kilobytesEachSecond = 0;
    double attachSeconds = 0;
};

HubLoad loadOf(Child& hub, const Fleet& fleet) {
    const Usage before = hub.usage();
    const qint64 requestsBefore = fleet.requests();
    app::runFor(hubSpan);
    const Usage after = hub.usage();
    return {.cores = (after.cpuSeconds - before.cpuSeconds) / toSeconds(hubSpan),
            .megabytes = after.peakMegabytes,
            .requests = fleet.requests() - requestsBefore};
}

/// Series that have samples, which also shows that the hub has read all of its pipelines.
QList<SeriesKey> seriesOn(const HubAccess& access, int pipelines) {
    app::Assembly assembly({.hub = access});
    if (const Result<void> attached = assembly.attach(); !attached)
        abandon(attached.error().message);
    if (assembly.board().pipelines().rowCount() < pipelines)
        abandon(QString("the hub has only %1 pipelines").arg(assembly.board().pipelines().rowCount()));
    QList<SeriesKey> series;
    for (const AnyPipelineRow& row : assembly.board().pipelines().rows().mid(0, 30))
        series << row.series();
    if (app::resultOf(assembly.feed().trace(series, {Clock().now() - 1h, Clock().now()}, 10)).first().isEmpty())
        abandon("the hub has no samples to chart");
    return series;
}

HubFigures measureHub(const Fleet& fleet, const QString& recording, int pipelines) {
    const QString stem = fleet.folder() + "/hub";
    test::writeCertificate(stem, "IP:127.0.0.1");
    QStringList tokens;
    for (int client = 0; client < hubClients; ++client)
        tokens << hub::issueToken(stem + ".users", QString::number(client), hub::Access::Operator).value();
    Child hub({HIGHWATER_PROGRAM,
               {"serve", "--workspace", fleet.workspacePath(), "--output", recording, "--users", stem + ".users",
                "--listen", "127.0.0.1:0", "--cert-file", stem + ".crt", "--key-file", stem + ".key"}});
    hub.line();
    const QUrl url(QString(hub.line()).section(' ', -1));
    const auto accessFor = [&](int client) { return HubAccess{url, stem + ".crt", tokens.at(client)}; };
    // Half a poll later, so that each poll is wholly inside or outside what is measured.
    app::runFor(22500ms);
    HubFigures figures{.alone = loadOf(hub, fleet)};

    const QDeadlineTimer settled(15s);
    const QList<SeriesKey> series = seriesOn(accessFor(0), pipelines);
    std::list<BareClient> clients;
    for (int client = 1; client < hubClients; ++client)
        clients.emplace_back(accessFor(client), series, 100ms * client);
    app::runFor(5s);

    const Screen screen;
    QElapsedTimer timer;
    timer.start();
    const QJsonObject request{{"url", url.toString()}, {"ca_file", stem + ".crt"}, {"token", tokens.first()}};
    Child window(Child::role("attach", request, screen.environment()));
    window.line();
    figures.attachSeconds = static_cast<double>(timer.elapsed()) / 1000;

    app::runFor(Duration(settled.remainingTime()));
    for (BareClient& client : clients)
        client.bytesTaken = 0;
    figures.attended = loadOf(hub, fleet);
    for (const BareClient& client : clients) {
        if (client.failures > 0)
            abandon("the hub did not answer a client");
        const double rate = static_cast<double>(client.bytesTaken) / 1000 / toSeconds(hubSpan);
        figures.kilobytesEachSecond = std::max(figures.kilobytesEachSecond, rate);
    }
    return figures;
}

} // namespace

/// Says a line once a window on the hub has painted its verdict, and then stays.
QJsonObject attachWindow(const QJsonObject& request) {
    app::Desk desk(
        {}, HubAccess{QUrl(request["url"].toString()), request["ca_file"].toString(), request["token"].toString()});
    desk.window().setGeometry({{}, Screen::size});
    desk.window().show();
    const QDeadlineTimer patience(30s);
    while (desk.assembly().hubLost() && !patience.hasExpired())
        app::runFor(10ms);
    if (desk.board().tally()[Health::Ok] == 0)
        abandon("the window has no verdict");
    QCoreApplication::processEvents();
    desk.window().repaint();
    say("shown");
    desk.window().showPage("changefeeds");
    QCoreApplication::exec();
    return {};
}

void benchHub() {
    // The fleet's history is only a minute long, so what full charts cost is measured on a store of seven days.
    HubFigures large;
    {
        const Fleet fleet(
            {.nodes = 100, .feeds = 1000, .replications = 1000, .brokers = 100, .notifications = 100'000});
        large = measureHub(fleet, fleet.folder() + "/hub.highwater", 2100);
    }
    const Fleet stored(storedCluster);
    const QJsonObject store = Child(Child::role("fill", {{"workspace", stored.workspacePath()}})).result();
    const HubFigures charted = measureHub(stored, store["path"].toString(), storedCluster.feeds);

    const auto judgeSum = [](const char* what, double ofFleet, double ofCharts, double limit, const QString& unit) {
        judge(what,
              QString("%1 %2 (fleet %3, charts %4)")
                  .arg(measured(ofFleet + ofCharts), unit, measured(ofFleet), measured(ofCharts)),
              QString("under %1 %2").arg(limit).arg(unit), ofFleet + ofCharts < limit);
    };
    // A request or two falls on either side of the span's ends.
    judge("Requests to the servers in 30 s",
          QString("%1, against %2 with no client")
              .arg(grouped(large.attended.requests), grouped(large.alone.requests)),
          "no more, within 1%", large.attended.requests <= large.alone.requests * 101 / 100);
    judgeSum("CPU that 50 clients add", large.attended.cores - large.alone.cores,
             charted.attended.cores - charted.alone.cores, 0.5, "cores");
    judgeSum("Peak memory that they add", large.attended.megabytes - large.alone.megabytes,
             charted.attended.megabytes - charted.alone.megabytes, 200, "MB");
    remark(QString("the whole hub on the fleet, with its clients: %1 cores, %2 MB")
               .arg(measured(large.attended.cores), measured(large.attended.megabytes)));
    judgeSum("Sent to each client", large.kilobytesEachSecond, charted.kilobytesEachSecond, 50, "kB/s");
    judge("From a window's start to its verdict", measured(large.attachSeconds) + " s", "under 2 s",
          large.attachSeconds < 2);
}

} // namespace hw::bench
