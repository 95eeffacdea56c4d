#include "models/source/poll_loop.h"

#include "models/text/known_secrets.h"

#include <exception>

namespace hw {
namespace {

constexpr int mostUnacknowledged = 4;

/// The last line of defence, for a message that a parser passed on as it came or before its secret was known.
/// Ids and names stay as they are.
void maskRememberedSecrets(Update& update) {
    const auto mask = [](auto&... texts) { ((texts = withoutRememberedSecrets(texts)), ...); };
    mask(update.problem, update.remark);
    for (UnreadPart& part : update.unread)
        mask(part.summary, part.cause);
    for (PipelineSummary& pipeline : update.pipelines)
        mask(pipeline.note, pipeline.glance.headline);
    for (Event& event : update.events)
        mask(event.detail);
    for (Condition& condition : update.conditions) {
        if (condition.truth != Condition::Truth::True)
            continue;
        Diagnosis& diagnosis = condition.amendDiagnosis();
        mask(diagnosis.summary, diagnosis.evidence, diagnosis.details);
        // An instruction must keep a name that happens to be someone's password.
        diagnosis.nextStep = withoutRememberedSecrets(diagnosis.nextStep, KnownSecrets::Which::Unmistakable);
        for (Command& command : diagnosis.commands)
            command.text = withoutRememberedSecrets(command.text, KnownSecrets::Which::Unmistakable);
    }
}

} // namespace

PollLoop::PollLoop(const Clock& clock) : m_clock(clock) {
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &PollLoop::poll);
}

PollLoop::~PollLoop() = default;

Duration PollLoop::period(Duration interval, int failures) {
    const int doublings = std::clamp(failures - 1, 0, 3);
    return std::max<Duration>(interval, std::min<Duration>(interval * (1 << doublings), 30s));
}

void PollLoop::configure(Factory factory, Duration interval) {
    m_factory = std::move(factory);
    m_interval = interval;
    m_failures = 0;
    if (m_http) {
        m_http->stop();
        poll();
    }
}

void PollLoop::begin(const QByteArray& memory, std::function<void(const QByteArray&)> keep) {
    m_memory = memory;
    m_keep = std::move(keep);
    m_begun = true;
    if (m_wanted)
        poll();
}

void PollLoop::goLive(Duration firstPollIn) {
    m_live = true;
    if (!m_running)
        m_timer.start(firstPollIn);
}

void PollLoop::poll() {
    m_wanted = true;
    if (!m_running && (m_begun || m_finishing))
        run();
}

void PollLoop::handle(const Request& request) {
    if (request.kind == Request::Kind::Focus)
        m_focus = request;
    if (request.kind == Request::Kind::Follow)
        m_follow = request;
    if (m_watcher)
        m_watcher->handle(request);
    const bool waitsForNextPoll =
        request.kind == Request::Kind::Focus || (request.kind == Request::Kind::Follow && !m_live);
    if (!waitsForNextPoll)
        poll();
}

void PollLoop::acknowledge() {
    --m_unacknowledged;
    if (m_wanted)
        poll();
}

void PollLoop::finish() {
    m_finishing = true;
    if (m_http)
        m_http->stop();
    poll();
}

QCoro::Task<> PollLoop::run() {
    m_running = true;
    m_timer.stop();
    while (m_wanted && !m_finishing && m_unacknowledged < mostUnacknowledged) {
        if (m_http && m_http->isStopped()) {
            co_await retireWatcher();
            continue;
        }
        m_wanted = false;
        const Instant started = m_clock.now();
        Update update = co_await pollOnce();
        if (!m_http->isStopped())
            publish(std::move(update), started);
    }
    if (m_finishing) {
        co_await retireWatcher();
        emit finished();
        co_return;
    }
    m_running = false;
}

QCoro::Task<Update> PollLoop::pollOnce() {
    if (!m_http) {
        m_http = std::make_unique<HttpClient>();
        m_http->setClock(m_clock);
    }
    // An exception that left a detached coroutine would vanish, and the source would never be polled again.
    try {
        if (!m_watcher) {
            auto made = m_factory(*m_http);
            if (!made)
                co_return Update::unreadable(m_clock.now(), made.error());
            m_watcher = std::move(*made);
            m_watcher->restore(std::exchange(m_memory, {}));
            for (const std::optional<Request>& standing : {m_focus, m_follow}) {
                if (standing)
                    m_watcher->handle(*standing);
            }
        }
        co_return co_await m_watcher->poll();
    } catch (const std::exception& error) {
        co_return Update::unreadable(m_clock.now(), QString("the poll failed inside Highwater: ") + error.what());
    }
}

QCoro::Task<> PollLoop::retireWatcher() {
    // The pause lets the stack unwind out of the stopped client before it is destroyed.
    HttpClient farewell;
    co_await farewell.pause(0ms);
    if (m_watcher) {
        m_memory = m_watcher->save();
        if (m_keep)
            m_keep(m_memory);
        co_await m_watcher->leave(&farewell);
    }
    m_watcher.reset();
    m_http.reset();
}

void PollLoop::publish(Update update, Instant started) {
    constexpr Duration slack = 15s;
    update.afterGap = m_due && started - *m_due > slack;
    m_failures = update.health == Health::Unknown ? m_failures + 1 : 0;
    if (m_live) {
        const Duration full = period(m_interval, m_failures);
        const Duration wait = std::clamp<Duration>(started + full - m_clock.now(), m_interval / 10, full);
        m_due = m_clock.now() + wait;
        m_timer.start(wait);
    }
    maskRememberedSecrets(update);
    ++m_unacknowledged;
    emit updated(update);
    keepMemoryIfDue();
}

void PollLoop::keepMemoryIfDue() {
    // A large memory is kept less often, so that it costs the same.
    constexpr qsizetype bytesPerMillisecond = 20;
    const Instant now = m_clock.now();
    if (!m_keep || !m_watcher || m_memoryFresh.contains(now))
        return;
    const QByteArray memory = m_watcher->save();
    m_memoryFresh = {now, now + std::max<Duration>(4s, Duration(memory.size() / bytesPerMillisecond))};
    m_keep(memory);
}

} // namespace hw
