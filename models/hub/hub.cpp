#include "models/hub/hub.h"

#include "models/board/annotating.h"
#include "models/core/logging.h"
#include "models/hub/metrics.h"
#include "models/hub/replies.h"
#include "models/report/board_report.h"
#include "models/text/json.h"
#include "models/text/wording.h"

namespace hw::hub {
namespace {

/// A file that cannot be read lets nobody in, since someone may have been taken out of it.
Users usersOrNobody(const QString& path) {
    const Result<Users> users = Users::read(path);
    return users ? *users : Users{.flaws = {sentence(users.error().message)}};
}

} // namespace

Hub::Hub(Feed& feed, const Board& board) : m_feed(feed), m_board(board), m_log(feed, board), m_past(feed) {
    m_soon.setSingleShot(true);
    m_soon.setInterval(100ms);
    m_atLatest.setInterval(2s);
    connect(&m_soon, &QTimer::timeout, this, &Hub::sendAllNews);
    connect(&m_atLatest, &QTimer::timeout, this, &Hub::sendAllNews);
    const auto sendSoon = [this] {
        if (!m_soon.isActive())
            m_soon.start();
    };
    connect(&m_log, &NewsLog::grew, this, sendSoon);
    connect(&feed, &Feed::ticked, this, [this, sendSoon] {
        m_doorman.noteTick();
        sendSoon();
    });
    connect(&feed, &Feed::annotated, this, [this] { m_kept.clear(); });
    m_atLatest.start();
}

Result<QUrl> Hub::listen(const HttpServer::Place& place, const QString& usersFile) {
    const Result<Users> users = Users::read(usersFile);
    if (!users || users->list.isEmpty())
        return invalid((users ? usersFile + " holds no token" : users.error().message) +
                       ". Make one with: highwater token NAME --role operator --users " + usersFile);
    m_doorman.setUsers(*users);

    const auto screen = [this](const HttpServer::Request& request) { return m_doorman.screen(request); };
    const auto take = [this](const HttpServer::Request& request, const HttpServer::Respond& respond) {
        if (const auto who = m_doorman.identify(request))
            postTo(this, [this, who, body = request.body, respond] { answer(*who, body, respond); });
        else
            respond(refusal(401, "the token has been revoked"));
    };
    return m_server.listen(place, {.screen = screen, .answer = take}).map([&](quint16 port) {
        followUsers(usersFile, *users);
        QUrl url;
        url.setScheme(place.certFile.isEmpty() ? "http" : "https");
        url.setHost(place.host);
        url.setPort(port);
        return url;
    });
}

void Hub::followUsers(const QString& path, const Users& first) {
    showFlaws(first);
    const auto look = [this, path, seen = first, inForce = first]() mutable {
        const Users users = usersOrNobody(path);
        // A file that is being written is left until it has stood still.
        const bool standsStill = users == seen;
        seen = users;
        if (!standsStill || users == inForce)
            return;
        inForce = users;
        m_doorman.setUsers(users);
        qCInfo(lcHub).noquote() << "now lets in" << counted(users.list.size(), "token");
        postTo(this, [this, users] { showFlaws(users); });
    };
    m_usersWatch.post([context = m_usersWatch.context(), look] {
        auto* timer = new QTimer(context);
        timer->callOnTimeout(timer, look);
        timer->start(250ms);
    });
}

void Hub::showFlaws(const Users& users) {
    const QString headline = users.flaws.isEmpty() ? QString() : "The hub's file of users needs mending";
    m_feed.notices().set(Notices::Topic::Users, {headline, users.flaws.join(' ')});
}

void Hub::answer(const Doorman::Admitted& who, const QByteArray& body, const HttpServer::Respond& respond) {
    constexpr qint64 largestQuestion = qint64{4} * 1024 * 1024;
    if (who.route == Route::State || who.route == Route::Metrics) {
        respond(reportFor(who.route));
        return;
    }
    const std::optional<Question> question = Intake(largestQuestion).question(body);
    if (!question)
        respond(refusal(400, "the question is damaged, or too large"));
    else if (who.route == Route::News)
        awaitNews(
            {.cursor = question->cursor, .inAHurry = question->inAHurry, .user = who.user, .respond = respond});
    else if (who.route == Route::Annotate)
        annotate(question->annotations, who.user, respond);
    else if (who.route == Route::Request)
        respond(passOn(*question, who.user));
    else
        m_past.answer(who.route, *question, who.user.name, respond);
}

HttpServer::Reply Hub::reportFor(Route route) {
    Kept& kept = m_kept[route];
    if (!kept.expiry.hasExpired())
        return kept.reply;
    if (route == Route::State)
        kept.reply =
            replyWith("application/json", compactJson(reportAsJson(m_board, m_feed.about().simulated)) + '\n');
    else
        kept.reply = replyWith("text/plain; version=0.0.4; charset=utf-8",
                               metricsText(m_board, m_feed.notices(), m_server.figures()));
    kept.expiry.setRemainingTime(1s);
    return kept.reply;
}

void Hub::awaitNews(const Waiting& client) {
    // While news is being gathered, even a client that is behind waits for it. That bounds how often it asks.
    const bool isNewcomer = client.cursor.run.isEmpty();
    if (isNewcomer || (m_log.hasNewsAfter(client.cursor) && !m_soon.isActive()))
        sendNews(client);
    else
        m_waiting << client;
}

void Hub::sendAllNews() {
    for (const Waiting& client : std::exchange(m_waiting, {}))
        sendNews(client);
    m_atLatest.start();
}

void Hub::sendNews(const Waiting& client) {
    const bool takesOutline = client.inAHurry && client.cursor.run.isEmpty();
    const std::optional<Bulletin> outline = takesOutline ? m_log.outline() : std::nullopt;
    Bulletin bulletin = outline ? *outline : m_log.after(client.cursor);
    bulletin.now = m_feed.now();
    bulletin.sinceTick = m_doorman.sinceTick();
    bulletin.workspace = m_feed.about().name;
    bulletin.simulated = m_feed.about().simulated;
    bulletin.user = client.user.name;
    bulletin.mayAct = client.user.access == Access::Operator;
    const QMap<Notices::Topic, Notices::Notice>& standing = m_feed.notices().standing();
    for (auto notice = standing.begin(); notice != standing.end(); ++notice)
        bulletin.notices << Bulletin::Notice{.topic = notice.key(), .notice = *notice};
    client.respond(feedReply(codec::encode(bulletin)));
}

void Hub::annotate(const QList<Annotation>& asked, const User& user, const HttpServer::Respond& respond) {
    const Result<QList<Annotation>> annotations = signedBy(user.name, asked, m_board, m_feed.now());
    if (!annotations) {
        respond(refusal(422, annotations.error().message));
        return;
    }
    qCInfo(lcHub).noquote() << user.name << "adds" << counted(annotations->size(), "annotation");
    whenReady(m_feed.annotate(*annotations), this, [respond](const Result<void>& stored) {
        if (stored)
            respond(feedReply(encodeAnswer({})));
        else
            respond(refusal(stored.error().kind == Failure::Kind::Storage ? notStoredStatus : 422,
                            stored.error().message));
    });
}

HttpServer::Reply Hub::passOn(const Question& question, const User& user) {
    using enum Request::Kind;
    const Request& request = question.request;
    const auto source = m_board.situation().sources().constFind(question.source);
    if (source == m_board.situation().sources().cend())
        return refusal(422, "it has no such source");
    if (!QList{Refresh, Focus, Verify, CancelVerify}.contains(request.kind))
        return refusal(422, "it takes no such request");
    if (!request.pipeline.isEmpty() &&
        std::ranges::find(source->pipelines, request.pipeline, &PipelineSummary::id) == source->pipelines.end())
        return refusal(422, "it has no such pipeline");
    qCInfo(lcHub).noquote() << user.name << "sends a request to" << question.source;
    m_feed.request(question.source, {.kind = request.kind, .pipeline = request.pipeline});
    return feedReply(encodeAnswer({}));
}

} // namespace hw::hub
