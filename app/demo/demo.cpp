#include "app/demo/demo.h"

#include "app/demo/broker_story.h"
#include "app/demo/cluster_story.h"
#include "app/demo/connect_story.h"
#include "app/demo/couch_story.h"

namespace hw::demo {
namespace {

/// The last steps are short, so that what is healthy is current when the window opens.
constexpr Duration lastStep = 5s;
constexpr Duration lastStretch = 3 * lastStep;

} // namespace

Demo::Demo(Clock& clock, StoryClock& story, Duration pace) : m_clock(clock), m_present(clock.now()), m_pace(pace) {
    story.begin(m_present);
    m_clock.hold(m_present - 1h - m_pace - lastStretch);
    m_cluster = serve(std::make_shared<ClusterStory>(m_present));
    m_connect = serve(std::make_shared<ConnectStory>(m_present));
    m_brokers = serve(std::make_shared<BrokerStory>(m_present));
    using enum CouchStory::Site;
    for (const auto site : {Headquarters, Recovery})
        m_couches << serve(std::make_shared<CouchStory>(m_present, site, m_couches));
}

Demo::~Demo() {
    m_clock.release();
}

QString Demo::serve(const std::shared_ptr<StandIn>& standIn) {
    const auto port = m_server.listenOnLoopback([this, standIn](const HttpServer::Request& request) {
        const StandIn::Reply reply =
            standIn->answerAt({request.url.path(), QUrlQuery(request.url), request.body}, m_clock.now());
        return HttpServer::Reply{.status = reply.status, .contentType = reply.contentType, .body = reply.body};
    });
    return port ? "http://127.0.0.1:" + QString::number(*port) : QString();
}

Result<Workspace> Demo::workspace() const {
    if (m_cluster.isEmpty() || m_connect.isEmpty() || m_brokers.isEmpty() || m_couches.contains(QString()))
        return invalid("the demo's servers cannot listen on 127.0.0.1");
    const auto source = [](const char* name, const char* type, const QString& url) {
        return QJsonObject{{"name", name}, {"type", type}, {"url", url}};
    };
    QJsonArray brokers;
    for (const char* name : {"1", "2", "3"})
        brokers << QJsonObject{{"name", name}, {"jolokia_url", m_brokers + '/' + name + "/jolokia"}};
    const QJsonArray plain{
        source("crdb-prod", "cockroachdb", m_cluster),
        source("couch-hq", "couchdb", m_couches[0]),
        source("couch-dr", "couchdb", m_couches[1]),
        source("pg-main", "postgres", QString("postgres://monitor:demo-login@") + postgresAddress),
        QJsonObject{{"name", "cdc"},
                    {"type", "debezium"},
                    {"connect_url", m_connect},
                    {"jolokia_url", m_connect + "/jolokia"},
                    {"kafka", QJsonObject{{"bootstrap", kafkaAddress}, {"signal_topic", "cdc-signals"}}}},
        QJsonObject{{"name", "kafka-main"},
                    {"type", "kafka"},
                    {"bootstrap", "broker-1:9092"},
                    {"kafka", QJsonObject{{"bootstrap", kafkaAddress}}},
                    {"cleaner_threads", 2},
                    {"brokers", brokers}}};
    QJsonArray sources;
    for (const auto& each : plain) {
        QJsonObject keys = each.toObject();
        // History takes a pause of more than three timeouts for a time in which nothing was watched.
        keys["timeout"] = "40s";
        keys["labels"] = QJsonObject{{"team", keys.value("type") == "couchdb" ? "devices" : "platform"}};
        sources << keys;
    }
    return Workspace::fromJson({{"version", 1}, {"name", "demo"}, {"sources", sources}});
}

bool Demo::step() {
    if (m_clock.now() >= m_present) {
        m_clock.release();
        return false;
    }
    m_clock.advance(m_present - m_clock.now() > lastStretch ? m_pace : lastStep);
    return true;
}

} // namespace hw::demo
