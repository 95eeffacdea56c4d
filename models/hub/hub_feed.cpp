#include "models/hub/hub_feed.h"

#include "models/core/logging.h"
#include "models/engine/ledger.h"
#include "models/history/stored_verdict.h"
#include "models/text/address.h"
#include "models/text/wording.h"

namespace hw::hub {
namespace {

Duration pauseAfter(const Result<News>& news) {
    if (news)
        return 50ms;
    return news.error().kind == Failure::Kind::Refused ? 3s : 500ms;
}

} // namespace

HubFeed::HubFeed(const HubAccess& access, const std::shared_ptr<Secrets>& secrets,
                 const QList<RecordReader>& systemReaders)
    : m_news(access, secrets, systemReaders),
      m_questions(access, secrets, systemReaders),
      m_traces([this](const Question& question) {
          return ask<Result<Answer>>(Route::Traces, question, std::identity());
      }) {
    m_sinceHubTime.start();
    setAbout({.hub = serverOf(access.url), .mayAct = false});
    setLost(Failure{Failure::Kind::Waiting, "the hub at " + about().hub + " has not answered yet"});
    connect(&m_ticker, &QTimer::timeout, this, &HubFeed::tick);
    m_ticker.start(1s);
    listen();
}

void HubFeed::listen() {
    // On a slow line a whole picture takes long, while a dead connection is best given up soon. So both are tried.
    const Duration deadline = 10s * (1 << (m_failures % 3));
    const bool inAHurry = m_situation.sources().isEmpty();
    whenReady(m_news.news(deadline, inAHurry), this, [this, asked = Moment()](const Result<News>& news) {
        if (news) {
            m_failures = 0;
            m_asked = asked;
            m_ageWhenAsked = std::max(0ms, news->bulletin.sinceTick);
            takeNews(*news);
        } else {
            takeFailure(news.error());
        }
        // An outline is followed by the whole picture, and a picture that took too long by news that is fresh.
        if (!m_firstTry.future().isFinished() && (!news || (!m_lost && !news->bulletin.outline)))
            m_firstTry.fulfil(news.map([](const News& /*news*/) {}));
        QTimer::singleShot(pauseAfter(news), this, &HubFeed::listen);
    });
}

void HubFeed::takeFailure(const Failure& failure) {
    ++m_failures;
    if (m_lost || m_failures > 1 || failure.kind == Failure::Kind::Refused)
        setLost(failure);
}

void HubFeed::tick() {
    if (!m_lost && isStale())
        setLost(Failure{Failure::Kind::Unreachable, "the hub at " + about().hub + " has stopped answering"});
    emit ticked(now());
}

void HubFeed::takeNews(const News& news) {
    m_hubTime = news.bulletin.now;
    m_sinceHubTime.start();
    takeStanding(news.bulletin);
    if (news.bulletin.afresh)
        beginAfresh(news);
    for (const News::Piece& piece : news.pieces) {
        if (const auto* verdict = std::get_if<Verdict>(&piece)) {
            takeVerdict(*verdict);
        } else if (const auto* annotation = std::get_if<Annotation>(&piece)) {
            // What is dated now must not lie in the front's future.
            emit ticked(now());
            emit annotated(*annotation);
        } else {
            emit announced(std::get<QList<Alert>>(piece));
        }
    }
    if (!isStale()) {
        // An answer that was missing while the hub was lost says nothing of a report that is made later.
        if (m_lost)
            m_missingAnswer.clear();
        setLost(std::nullopt);
    } else {
        setLost(
            Failure{Failure::Kind::Unreachable, "the news of the hub at " + about().hub + " is too old to show"});
    }
}

void HubFeed::takeStanding(const Bulletin& bulletin) {
    using enum Notices::Topic;
    constexpr qsizetype longestName = 200;
    constexpr qsizetype longestDetail = 2000;
    const About told{.name = plainLine(bulletin.workspace.left(longestName)),
                     .simulated = bulletin.simulated,
                     .hub = about().hub,
                     .user = plainLine(bulletin.user.left(longestName)),
                     .mayAct = bulletin.mayAct};
    if (told != about())
        setAbout(told);
    for (const Notices::Topic topic : {Workspace, Instance, History, Alerts, Users}) {
        const auto sent = std::ranges::find(bulletin.notices, topic, &Bulletin::Notice::topic);
        const Notices::Notice notice = sent == bulletin.notices.end() ? Notices::Notice() : sent->notice;
        notices().set(topic, {notice.headline.left(longestName), notice.detail.left(longestDetail)});
    }
    notices().set(Loading, bulletin.outline
                               ? Notices::Notice{"Still loading", "The pages' details are on their way."}
                               : Notices::Notice());
}

/// The front is told only the differences, so it keeps its selection and the time that it shows.
void HubFeed::beginAfresh(const News& news) {
    const Situation before = std::exchange(m_situation, {});
    for (const Verdict& whole : news.wholes)
        m_situation.apply(whole);
    emit ticked(now());
    for (auto old = before.sources().begin(); old != before.sources().end(); ++old) {
        const auto kept = m_situation.sources().constFind(old.key());
        if (kept == m_situation.sources().cend() || kept->status.type() != old->status.type())
            emit unlisted(old.key());
    }
    emit recalled(news.happenings);
    for (const Verdict& whole : news.wholes) {
        emit listed(whole.source, whole.status.listing);
        emit judged(shown(withRemovals(whole, before.sources().value(whole.source).records)));
    }
    if (!before.sources().isEmpty())
        announceMissed(before, news);
}

/// The hub announced these while it was out of reach. A newer finding's alert has yet to come.
void HubFeed::announceMissed(const Situation& before, const News& news) {
    constexpr Duration announcedWithin = 7s;
    QSet<QString> known;
    for (const Situation::Source& source : before.sources()) {
        for (const Finding& finding : source.open)
            known << finding.key();
    }
    QList<Alert> missed;
    for (const Verdict& whole : news.wholes) {
        for (const Finding& finding : whole.findings) {
            if (!known.contains(finding.key()) && now() - finding.opened > announcedWithin &&
                !news.happenings.annotations().silenceOf(finding, now()))
                missed << Alert{.finding = finding};
        }
    }
    if (!missed.isEmpty())
        emit announced(missed);
}

void HubFeed::takeVerdict(const Verdict& verdict) {
    if (!verdict.retired && m_situation.sources().contains(verdict.source))
        m_situation.apply(verdict);
    emit judged(shown(verdict));
}

Verdict HubFeed::shown(const Verdict& verdict) const {
    return m_lost ? outOfSight(verdict, m_lost->message) : verdict;
}

void HubFeed::setLost(const std::optional<Failure>& failure) {
    if (m_lost == failure)
        return;
    m_lost = failure;
    qCInfo(lcHub).noquote() << (failure ? "no data: " + failure->message : "reached the hub at " + about().hub);
    notices().set(Notices::Topic::NoData,
                  failure ? Notices::Notice{"NO DATA", sentence(failure->message)} : Notices::Notice());
    for (Verdict verdict : m_situation.verdicts()) {
        // The front has them all.
        verdict.update.records.clear();
        emit judged(shown(verdict));
    }
    emit ticked(now());
}

template <class T>
QFuture<T> HubFeed::ask(Route route, const Question& question,
                        const std::function<T(const Result<Answer>&)>& convert) {
    const Promise<T> converted;
    ++m_unanswered;
    whenReady(m_questions.ask(route, question), this,
              [this, route, convert, converted](const Result<Answer>& answer) {
                  --m_unanswered;
                  if (!answer && (route == Route::Traces || route == Route::Recall))
                      m_missingAnswer = answer.error().message;
                  converted.fulfil(convert(answer));
              });
    return converted.future();
}

void HubFeed::showOutcome(const QString& headline, const Result<Answer>& answer) {
    notices().set(Notices::Topic::Asking, {});
    if (!answer)
        notices().set(Notices::Topic::Asking, {headline, sentence(answer.error().message)});
}

QFuture<Result<QList<Verdict>>> HubFeed::stateAt(Instant time) {
    return ask<Result<QList<Verdict>>>(Route::Past, {.range = {time, time}}, [this](const Result<Answer>& answer) {
        showOutcome("That time cannot be shown", answer);
        return answer.map([](const Answer& given) { return given.verdicts; });
    });
}

QFuture<Recalled> HubFeed::recall(const Recall& wanted) {
    const Question question{.range = wanted.range, .newestFirst = wanted.order == Recall::Order::NewestFirst};
    return ask<Recalled>(Route::Recall, question, [known = wanted.known](const Result<Answer>& answer) {
        Recalled recalled = answer ? answer->recalled : Recalled();
        recalled.findings.removeIf([&known](const Finding& finding) { return known.contains(finding.key()); });
        recalled.events.removeIf([&known](const Event& event) { return known.contains(event.key()); });
        return recalled;
    });
}

QFuture<QList<Trace>> HubFeed::trace(const QList<SeriesKey>& keys, TimeRange range, int buckets) {
    return m_traces.trace(keys, range, buckets);
}

QFuture<QStringList> HubFeed::omissions(TimeRange range, Duration longestPause) {
    const Question question{.range = range, .longestPause = longestPause};
    return ask<QStringList>(Route::Omissions, question, [this](const Result<Answer>& answer) {
        QStringList omissions = answer ? answer->omissions : QStringList();
        const QString cause = answer ? m_missingAnswer : answer.error().message;
        m_missingAnswer.clear();
        if (!cause.isEmpty())
            omissions << sentence("Charts, findings or events may be missing, because " + cause);
        return omissions;
    });
}

QFuture<Result<void>> HubFeed::exportTo(const QString& path, TimeRange range) {
    return m_questions.download(range, path);
}

QFuture<Result<void>> HubFeed::annotate(const QList<Annotation>& annotations) {
    return ask<Result<void>>(Route::Annotate, {.annotations = annotations}, [](const Result<Answer>& answer) {
        return answer.map([](const Answer& /*answer*/) {});
    });
}

void HubFeed::request(const QString& source, const Request& request) {
    // Looking at a pipeline is no request of the user's own, so nobody is told if it goes unheard.
    const bool isQuiet = request.kind == Request::Kind::Focus;
    if (isQuiet && (!about().mayAct || !m_situation.sources().contains(source)))
        return;
    ask<bool>(Route::Request, {.source = source, .request = request},
              [this, isQuiet](const Result<Answer>& answer) {
                  if (!isQuiet)
                      showOutcome("That was not done", answer);
                  return answer.has_value();
              });
}

} // namespace hw::hub
