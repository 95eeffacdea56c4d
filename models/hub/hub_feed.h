#pragma once

#include "models/core/situation.h"
#include "models/feed/feed.h"
#include "models/hub/hub_client.h"
#include "models/hub/trace_batcher.h"

#include <QElapsedTimer>
#include <QTimer>

namespace hw::hub {

/// The Feed of a hub. It asks for news for as long as it lives, and goes by the hub's clock.
///
/// It is lost from the start, and again whenever the hub's last word is older than `presentLastsFor` or two
/// questions in a row have failed. While it is lost every source is out of sight, and the notice NoData says why.
/// Its Situation stays as the hub told it, so that it can be shown again.
class HubFeed : public Feed {
public:
    HubFeed(const HubAccess& access, const std::shared_ptr<Secrets>& secrets,
            const QList<RecordReader>& systemReaders);

    /// How its first try ended. If that went well, it has told all of the present by then.
    QFuture<Result<void>> firstTry() const { return m_firstTry.future(); }
    const std::optional<Failure>& lost() const { return m_lost; }
    /// No question is waiting for its answer.
    bool idle() const { return m_unanswered == 0 && m_traces.idle(); }

    Instant now() const override { return m_hubTime + Duration(m_sinceHubTime.elapsed()); }
    QFuture<Result<QList<Verdict>>> stateAt(Instant time) override;
    QFuture<Recalled> recall(const Recall& wanted) override;
    QFuture<QList<Trace>> trace(const QList<SeriesKey>& keys, TimeRange range, int buckets) override;
    QFuture<QStringList> omissions(TimeRange range, Duration longestPause) override;
    QFuture<Result<void>> exportTo(const QString& path, TimeRange range) override;
    QFuture<Result<void>> annotate(const QList<Annotation>& annotations) override;
    void request(const QString& source, const Request& request) override;

private:
    /// A moment by both clocks: the steady one stops while a laptop sleeps, and the system's can be put back.
    struct Moment {
        Moment() { steady.start(); }
        Duration age() const { return std::max(Duration(steady.elapsed()), Clock().now() - system); }

        QElapsedTimer steady;
        Instant system = Clock().now();
    };

    void listen();
    void takeNews(const News& news);
    void takeFailure(const Failure& failure);
    void takeStanding(const Bulletin& bulletin);
    void beginAfresh(const News& news);
    void announceMissed(const Situation& before, const News& news);
    void takeVerdict(const Verdict& verdict);
    void tick();
    bool isStale() const { return m_asked.age() + m_ageWhenAsked >= presentLastsFor; }
    void setLost(const std::optional<Failure>& failure);
    Verdict shown(const Verdict& verdict) const;

    template <class T>
    QFuture<T> ask(Route route, const Question& question, const std::function<T(const Result<Answer>&)>& convert);
    /// Says that something was not done, or with no failure takes that back.
    void showOutcome(const QString& headline, const Result<Answer>& answer);

    /// News has a thread to itself, so that no large answer can make the hub seem lost.
    HubClient m_news;
    HubClient m_questions;
    TraceBatcher m_traces;
    Situation m_situation;
    std::optional<Failure> m_lost;
    Promise<Result<void>> m_firstTry;
    int m_failures = 0;
    /// When the last news was asked for, and by how much at most the engine's last tick came before that.
    Moment m_asked;
    Duration m_ageWhenAsked{};
    Instant m_hubTime = Clock().now();
    QElapsedTimer m_sinceHubTime;
    QTimer m_ticker;
    int m_unanswered = 0;
    /// Why an answer about the past was last missing, until `omissions` has said so.
    QString m_missingAnswer;
};

} // namespace hw::hub
