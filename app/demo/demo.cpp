#include "app/demo/demo.h"

#include "app/demo/broker_story.h"
#include "app/demo/cluster_story.h"
#include "app/demo/connect_story.h"
#include "app/demo/couch_story.h"

#include <QHttpServer>
#include <QTcpServer>
#include <QTcpSocket>

namespace hw::demo {
namespace {

/// Longer than a live poll's, so that the hour takes a moment.
constexpr Duration storyStep = 36s;

/// Qt's server writes a reply in pieces, and without this the last can wait 40 ms for an acknowledgement.
class PromptListener : public QTcpServer {
public:
    using QTcpServer::QTcpServer;

    QTcpSocket* nextPendingConnection() override {
        QTcpSocket* socket = QTcpServer::nextPendingConnection();
        if (socket)
            socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        return socket;
    }
};

} // namespace

Demo::Demo(Clock& clock) : m_clock(clock), m_present(clock.now()) {
    m_clock.hold(m_present - 1h - storyStep);
    const auto startServers = [this] {
        using enum CouchStory::Site;
        m_cluster = serve(std::make_shared<ClusterStory>(m_present));
        m_connect = serve(std::make_shared<ConnectStory>(m_present));
        m_brokers = serve(std::make_shared<BrokerStory>(m_present));
        for (const auto site : {Headquarters, Recovery, Edge})
            m_couches << serve(std::make_shared<CouchStory>(m_present, site, m_couches));
        return true;
    };
    m_servers.ask<bool>(startServers).result();
}

Demo::~Demo() {
    m_clock.release();
}

QString Demo::serve(const std::shared_ptr<StandIn>& standIn) {
    auto* server = new QHttpServer(m_servers.context());
    const auto answer = [this, standIn](const QHttpServerRequest& request) {
        const StandIn::Reply reply =
            standIn->answerAt({request.url().path(), request.query(), request.body()}, m_clock.now());
        return QHttpServerResponse(reply.contentType, reply.body,
                                   static_cast<QHttpServerResponse::StatusCode>(reply.status));
    };
    server->route("/", [answer](const QHttpServerRequest& request) { return answer(request); });
    server->route("/<arg>",
                  [answer](const QUrl& /*rest*/, const QHttpServerRequest& request) { return answer(request); });
    auto* listener = new PromptListener(server);
    if (!listener->listen(QHostAddress::LocalHost))
        return {};
    server->bind(listener);
    return "http://127.0.0.1:" + QString::number(listener->serverPort());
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
    const QJsonArray sources{source("crdb-prod", "cockroachdb", m_cluster),
                             source("couch-hq", "couchdb", m_couches[0]),
                             source("couch-dr", "couchdb", m_couches[1]),
                             source("couch-edge", "couchdb", m_couches[2]),
                             QJsonObject{{"name", "cdc"},
                                         {"type", "debezium"},
                                         {"connect_url", m_connect},
                                         {"jolokia_url", m_connect + "/jolokia"}},
                             QJsonObject{{"name", "kafka-main"},
                                         {"type", "kafka"},
                                         {"bootstrap", "broker-1:9092"},
                                         {"cleaner_threads", 2},
                                         {"brokers", brokers}}};
    return Workspace::fromJson({{"version", 1}, {"name", "demo"}, {"sources", sources}});
}

bool Demo::step() {
    if (m_clock.now() >= m_present) {
        m_clock.release();
        return false;
    }
    m_clock.advance(storyStep);
    return true;
}

} // namespace hw::demo
