#pragma once

#include "models/feed/feed.h"
#include "models/hub/http_server.h"
#include "models/hub/protocol.h"
#include "models/hub/routes.h"

#include <QTemporaryDir>

class QTimer;

namespace hw::hub {

/// Answers clients' questions about the past, from the hub's Feed. Answers are packed on a thread of their own, so
/// that news does not wait for them.
class PastService : public QObject {
public:
    /// Questions that may wait for the disk at once: those of one name, and those of all.
    static constexpr int mostOfOneName = 32;
    static constexpr int mostWaiting = 256;
    /// Shared among all the series of one question.
    static constexpr int mostBuckets = 500'000;

    explicit PastService(Feed& feed) : m_feed(feed) {}

    void answer(Route route, const Question& question, const QString& user, const HttpServer::Respond& respond);

private:
    using Finish = std::function<void(const Result<Answer>&)>;

    /// Its file waits in `m_exportFolder` until it has been fetched, or has not been asked for in a minute.
    struct Export {
        QString user;
        qint64 bytes = 0;
        QTimer* expiry = nullptr;
    };

    void trace(const QList<TraceQuery>& queries, const Finish& finish);
    void beginExport(TimeRange range, const QString& user, const Finish& finish);
    void sendPart(const Question& question, const QString& user, const Finish& finish);
    void dropExport(const QString& id);

    Feed& m_feed;
    /// By name.
    QHash<QString, int> m_waiting;
    int m_allWaiting = 0;
    QTemporaryDir m_exportFolder;
    QHash<QString, Export> m_exports;
    Worker m_packer{"hub answers"};
};

} // namespace hw::hub
