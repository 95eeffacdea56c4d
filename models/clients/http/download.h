#pragma once

#include "models/clients/http/growth_watch.h"
#include "models/clients/http/http_message.h"
#include "models/clients/http/reply_budget.h"

#include <QElapsedTimer>
#include <QNetworkReply>
#include <QTimer>

#include <memory>

namespace hw {

/// Takes in one reply, within its size limit, its deadline and its claim on the budget.
///
/// The deadline is the server's. It stands still while the reply waits for the budget and while other sources keep
/// this thread busy, so that no source fails because of another.
class Download : public QObject {
public:
    /// All that it is given must outlive it, except `reply`, which it owns.
    Download(QNetworkReply* reply, const HttpRequest& request, ReplyBudget::Claim& claim, Duration& timeLeft);

    QNetworkReply* reply() const { return m_reply.get(); }
    /// Qt reports every abort alike, so the reason is kept here.
    void abort(const Failure& reason);
    /// Once the reply has finished. Its body is still encoded.
    Result<HttpReply> result();
    /// Empty if the body comes as it is.
    QByteArray encoding() const;
    /// It was given up because the process grew while nothing of its body had shown. That may not be its fault.
    bool isSuspected() const { return m_suspected; }

private:
    void limitBuffer();
    void readHeaders();
    void read();
    void countTime();
    void tick();
    void scheduleTick();

    std::unique_ptr<QNetworkReply, QScopedPointerDeleteLater> m_reply;
    const HttpRequest& m_request;
    ReplyBudget::Claim& m_claim;
    Duration& m_timeLeft;
    HttpReply m_answer;
    std::optional<Failure> m_problem;
    qint64 m_received = 0;
    bool m_bodyHasBegun = false;
    bool m_waitsForBudget = false;
    GrowthWatch m_growth;
    bool m_suspected = false;
    QTimer m_ticker;
    QElapsedTimer m_uncounted;
};

/// How soon a request that has to wait for memory or a connection asks again.
constexpr Duration retryWaitAfter = 20ms;

Failure replyTooLarge(const QString& server, const HttpLimits& limits);

} // namespace hw
