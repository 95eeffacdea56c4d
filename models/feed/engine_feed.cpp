#include "models/feed/engine_feed.h"

#include "models/engine/engine.h"

#include <QDeadlineTimer>

namespace hw {

EngineFeed::EngineFeed(Engine& engine, History& history, const Clock& clock)
    : HistoryFeed(history), m_engine(engine), m_clock(clock) {
    // The Engine is the context, so each of these runs on its thread.
    connect(&engine, &Engine::judged, &engine, [this](const Verdict& verdict) { sendVerdict(verdict); });
    connect(&engine, &Engine::ticked, &engine, [this](Instant now) { wakeIf(m_outbox.putTick(now)); });
    connect(&engine, &Engine::ownFindingAdded, &engine, [this](const Finding& finding) {
        sendVerdict({.update = {.time = m_clock.now()}, .findings = {finding}});
    });
    connect(&engine, &Engine::startedOver, &engine,
            [this](Instant now) { send([this, now] { emit startedOver(now); }); });
    connect(&engine, &Engine::recalled, &engine,
            [this] { send([this, all = m_engine.happenings()] { emit recalled(all); }); });
    connect(&engine, &Engine::annotated, &engine, [this](const Annotation& annotation) {
        // What is dated now must not lie in the front's future.
        wakeIf(m_outbox.putTick(m_clock.now()));
        send([this, annotation] { emit annotated(annotation); });
    });
    connect(&engine.supervisor(), &Supervisor::listed, &engine,
            [this](const QString& id, const SourceStatus::Listing& listing) {
                send([this, id, listing] { emit listed(id, listing); });
            });
    connect(&engine.supervisor(), &Supervisor::stopped, &engine,
            [this](const QString& id) { send([this, id] { emit unlisted(id); }); });
}

QFuture<Result<void>> EngineFeed::annotate(const QList<Annotation>& annotations) {
    const Promise<Result<void>> answer;
    postTo(&m_engine, [this, annotations, answer] {
        const auto isTaken = [this](const Annotation& annotation) { return m_engine.annotate(annotation); };
        if (std::ranges::count_if(annotations, isTaken) == annotations.size())
            confirmOnceStored(answer);
        else
            answer.fulfil(invalid("that finding is no longer open, or cannot be dismissed"));
    });
    return answer.future();
}

void EngineFeed::confirmOnceStored(const Promise<Result<void>>& answer) {
    constexpr Duration longestWait = 5s;
    auto* wait = new QTimer(&m_engine);
    const auto settle = [wait, answer](const Result<void>& stored) {
        if (!answer.future().isFinished())
            answer.fulfil(stored);
        wait->deleteLater();
    };
    wait->callOnTimeout(wait, [settle] { settle(fail(Failure::Kind::Storage, "the disk is not answering")); });
    wait->start(longestWait);
    whenReady(history().committed(), wait, settle);
}

void EngineFeed::request(const QString& source, const Request& request) {
    postTo(&m_engine, [engine = &m_engine, source, request] { engine->supervisor().request(source, request); });
}

void EngineFeed::sendNotice(Notices::Topic topic, const Notices::Notice& notice) {
    send([this, topic, notice] { notices().set(topic, notice); });
}

void EngineFeed::sendAnnounced(const QList<Alert>& alerts) {
    send([this, alerts] { emit announced(alerts); });
}

void EngineFeed::send(const Outbox::Delivery& delivery) {
    wakeIf(m_outbox.put(delivery));
}

void EngineFeed::sendVerdict(Verdict verdict) {
    verdict.update.samples = {};
    verdict.update.past = {};
    verdict.update.conditions = {};
    wakeIf(m_outbox.putVerdict(std::move(verdict)));
}

void EngineFeed::wakeIf(bool needed) {
    if (needed)
        postTo(this, [this] { deliverSome(); });
}

void EngineFeed::deliverSome() {
    const QDeadlineTimer turn(2ms);
    while (deliverNext()) {
        if (turn.hasExpired()) {
            wakeIf(true);
            return;
        }
    }
}

void EngineFeed::deliverAll() {
    while (deliverNext()) {
    }
}

bool EngineFeed::deliverNext() {
    const std::optional<Outbox::Item> item = m_outbox.take();
    if (!item)
        return false;
    if (const auto* verdict = std::get_if<Verdict>(&*item))
        emit judged(*verdict);
    else if (const auto* time = std::get_if<Instant>(&*item))
        emit ticked(*time);
    else
        std::get<Outbox::Delivery> (*item)();
    return true;
}

} // namespace hw
