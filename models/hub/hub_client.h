#pragma once

#include "models/clients/http/http_thread.h"
#include "models/hub/news_reader.h"
#include "models/hub/routes.h"
#include "models/source/secrets.h"
#include "models/workspace/hub_access.h"

namespace hw::hub {

/// Talks to a hub, and reads its replies, on a thread of its own. Each failure is a clause that names the hub.
class HubClient {
public:
    HubClient(HubAccess access, std::shared_ptr<Secrets> secrets, const QList<RecordReader>& systemReaders);

    /// What has happened since the last call, which must have ended.
    QFuture<Result<News>> news(Duration deadline, bool inAHurry);
    QFuture<Result<Answer>> ask(Route route, const Question& question);
    /// Has the hub export that range, and writes the file here, whole or not at all.
    QFuture<Result<void>> download(TimeRange range, const QString& path);

private:
    QCoro::Task<Result<QByteArray>> token(HttpClient* http);
    QCoro::Task<Result<QByteArray>> exchange(HttpClient* http, Route route, Question question, Duration deadline);
    QCoro::Task<Result<News>> fetchNews(HttpClient* http, Duration deadline, bool inAHurry);
    QCoro::Task<Result<Answer>> fetchAnswer(HttpClient* http, Route route, Question question);
    QCoro::Task<Result<void>> fetchExport(HttpClient* http, TimeRange range, QString path);
    Failure unreadable() const;

    const HubAccess m_access;
    const std::shared_ptr<Secrets> m_secrets;
    const QList<RecordReader> m_readers;
    /// These two belong to the thread.
    std::optional<QSslConfiguration> m_tls;
    NewsReader m_news;
    HttpThread m_thread{"hub client"};
};

} // namespace hw::hub
