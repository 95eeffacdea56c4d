#include "tests/bench/fleet.h"

#include "models/text/json.h"
#include "tests/bench/fleet_replies.h"
#include "tests/bench/loopback_server.h"
#include "tests/bench/node_metrics.h"

#include <QCoreApplication>
#include <QDir>
#include <QSet>
#include <QTimer>

#include <unistd.h>

#include <list>

namespace hw::bench {
namespace {

class StandIns {
public:
    StandIns(const FleetSize& size, const QDir& folder)
        : m_size(size),
          m_folder(folder),
          m_log(folder.filePath("connect.log")),
          m_requests(folder.filePath("requests")) {
        if (!m_requests.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
            abandon("cannot write " + m_requests.fileName());
    }

    QJsonArray start() {
        QJsonArray sources;
        if (m_size.nodes > 0)
            sources << cluster();
        if (m_size.replications > 0)
            sources << couch();
        if (m_size.brokers > 0)
            sources << brokers("kafka", 1, m_size.brokers);
        for (int broker = 1; broker <= m_size.loneBrokers; ++broker)
            sources << brokers("kafka-" + QString::number(broker), broker, broker);
        if (m_size.notifications > 0)
            sources << connectLog();
        return sources;
    }

private:
    using Reply = LoopbackServer::Reply;
    struct Printed {
        Instant time;
        QByteArray bytes;
        QSet<int> readers;
    };

    Instant now() const {
        QFile held(m_folder.filePath("time"));
        return held.open(QIODevice::ReadOnly) ? fromUnixMs(held.readAll().toLongLong()) : Clock().now();
    }
    /// Each request adds a byte to a file, whose size is then their count.
    QString listen(const LoopbackServer::Answer& answer) {
        const auto counted = [this, answer](const QByteArray& target) {
            m_requests.putChar('.');
            return answer(target);
        };
        return m_servers.emplace_back(counted).url();
    }
    QByteArray packed(const QByteArray& text) const { return m_size.gzip ? gzipped(text) : text; }

    /// Servers whose numbers are a hundred apart share a reply for a few seconds, since printing and packing a
    /// thousand would take more of the machine than the program that is measured.
    QByteArray printed(QHash<int, Printed>& kept, int server, const std::function<QByteArray(int)>& print) const {
        const int model = (server - 1) % 100 + 1;
        Printed& reply = kept[model];
        if (std::chrono::abs(now() - reply.time) >= 4s || reply.readers.contains(server))
            reply = {.time = now(), .bytes = packed(print(model))};
        reply.readers << server;
        return reply.bytes;
    }
    Reply scrape(int node) {
        const Instant time = now();
        const QByteArray own =
            printed(m_nodeReplies, node, [&](int model) { return changefeedMetrics(model, m_size.labels, time); });
        const QByteArrayList other = m_other.value(unixMs(time) / 5000 % std::max<qsizetype>(1, m_other.size()));
        return {other.isEmpty() ? QByteArrayList{own} : QByteArrayList{other[0], own, other[1]}, m_size.gzip};
    }
    QJsonObject cluster() {
        for (int turn = 0; m_size.wholeNodes && turn < 6; ++turn)
            m_other << QByteArrayList{packed(otherNodeMetrics(0, now() + 5s * turn)),
                                      packed(otherNodeMetrics(1, now() + 5s * turn))};
        QJsonArray nodes;
        for (int node = 1; node <= m_size.nodes; ++node) {
            nodes << listen([this, node](const QByteArray& target) {
                if (target.startsWith("/_admin/v1/jobs"))
                    return Reply{{changefeedJobs(m_size.feeds, m_size.labels, now())}};
                return target == "/_status/vars" ? scrape(node) : Reply();
            });
        }
        return {{"name", "crdb"}, {"type", "cockroachdb"}, {"url", nodes.first()}, {"nodes", nodes}};
    }
    QJsonObject couch() {
        m_couchUrl = listen([this](const QByteArray& target) {
                         return Reply{{couchReply(m_couchUrl, m_size.replications, target, now())}};
                     }).toLatin1();
        return {{"name", "couch"}, {"type", "couchdb"}, {"url", QString(m_couchUrl)}};
    }
    QJsonObject brokers(const QString& name, int first, int last) {
        QJsonArray list;
        for (int broker = first; broker <= last; ++broker) {
            const QString url = listen([this, broker](const QByteArray&) {
                const auto print = [this](int model) { return brokerMetrics(model, now()); };
                return Reply{{printed(m_brokerReplies, broker, print)}, m_size.gzip};
            });
            list << QJsonObject{{"name", QString::number(broker)}, {"metrics_url", url}};
        }
        return {{"name", name}, {"type", "kafka"}, {"cleaner_threads", 2}, {"brokers", list}};
    }
    /// One notification a second, in the past and from now on.
    QJsonObject connectLog() {
        if (!m_log.open(QIODevice::WriteOnly))
            qFatal("cannot write %s", qPrintable(m_log.fileName()));
        for (const Instant start = now() - 1s * m_size.notifications; m_notified < m_size.notifications;
             ++m_notified)
            m_log.write(notificationLine(m_notified, start + 1s * m_notified));
        m_log.flush();
        m_notifier.callOnTimeout([this] {
            m_log.write(notificationLine(m_notified++, now()));
            m_log.flush();
        });
        m_notifier.start(1s);
        return {{"name", "cdc"}, {"type", "debezium"}, {"log_file", m_log.fileName()}};
    }

    FleetSize m_size;
    QDir m_folder;
    std::list<LoopbackServer> m_servers;
    QList<QByteArrayList> m_other;
    QHash<int, Printed> m_nodeReplies;
    QHash<int, Printed> m_brokerReplies;
    QByteArray m_couchUrl;
    QFile m_log;
    QFile m_requests;
    QTimer m_notifier;
    qint64 m_notified = 0;
};

} // namespace

QJsonObject FleetSize::toJson() const {
    return {{"nodes", nodes},      {"labels", labels},
            {"feeds", feeds},      {"replications", replications},
            {"brokers", brokers},  {"notifications", notifications},
            {"lone", loneBrokers}, {"whole", wholeNodes},
            {"gzip", gzip}};
}

FleetSize FleetSize::fromJson(const QJsonObject& json) {
    return {json["nodes"].toInt(),         json["labels"].toInt(),  json["feeds"].toInt(),
            json["replications"].toInt(),  json["brokers"].toInt(), json["lone"].toInt(),
            json["notifications"].toInt(), json["whole"].toBool(),  json["gzip"].toBool()};
}

Fleet::Fleet(const FleetSize& size)
    : m_process(Child::role("fleet", {{"size", size.toJson()}, {"folder", folder()}})) {
    m_process.line();
}

QJsonObject Fleet::workspace() const {
    return readJsonFile(workspacePath()).value();
}

qint64 Fleet::requests() const {
    return QFile(m_folder.filePath("requests")).size();
}

void holdFleetTime(const QString& folder, Instant time) {
    writeFile(folder + "/time", QByteArray::number(qint64{unixMs(time)}));
}

QJsonObject serveFleet(const QJsonObject& request) {
    // Real servers are on other machines, so these give way to what is being measured.
    std::ignore = nice(15);
    const QDir folder(request["folder"].toString());
    StandIns standIns(FleetSize::fromJson(request["size"].toObject()), folder);
    writeFile(folder.filePath("workspace.json"),
              compactJson(QJsonObject{{"version", 1}, {"name", "bench"}, {"sources", standIns.start()}}));
    say("ready");
    QCoreApplication::exec();
    return {};
}

} // namespace hw::bench
