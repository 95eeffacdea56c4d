#include "models/engine/source_runner.h"

#include "models/text/redaction.h"
#include "models/workspace/unread_keys.h"

#include <algorithm>
#include <array>

namespace hw {
namespace {

Failure unknownType(const QString& type, const Systems& systems) {
    QStringList types;
    for (const System& system : systems)
        types << system.type;
    const QString nearest = nearestWord(type, types);
    return {Failure::Kind::Invalid, QString("this version does not read sources of type \"%1\". %2")
                                        .arg(type, nearest.isEmpty() ? "It reads " + types.join(", ")
                                                                     : "Did you mean \"" + nearest + "\"?")};
}

/// The worker that the fewest sources hold. It runs until the last of them lets go.
std::shared_ptr<QThread> leastBusyWorker() {
    // Qt adds one or two network threads to each.
    constexpr size_t mostWorkers = 6;
    thread_local std::array<std::weak_ptr<QThread>, mostWorkers> workers;
    auto& place = *std::ranges::min_element(workers, {}, [](const auto& worker) { return worker.use_count(); });
    if (auto running = place.lock())
        return running;
    std::shared_ptr<QThread> worker(new QThread, [](QThread* thread) {
        thread->quit();
        thread->wait();
        delete thread;
    });
    worker->setObjectName("sources");
    worker->start();
    place = worker;
    return worker;
}

} // namespace

SourceRunner::SourceRunner(const Clock& clock, QObject* parent)
    : QObject(parent), m_worker(leastBusyWorker()), m_loop(new PollLoop(clock)) {
    m_loop->moveToThread(m_worker.get());
    // A call rather than a queued signal, since ThreadSanitizer can be shown a call.
    connect(m_loop, &PollLoop::updated, m_loop, [this](const Update& update) {
        QMetaObject::invokeMethod(this, [this, update] {
            if (!m_retired)
                emit updated(update);
        });
    });
    connect(m_loop, &PollLoop::finished, m_loop, [this, loop = m_loop, ended = m_ended] {
        loop->deleteLater();
        QMetaObject::invokeMethod(this, [this] { deleteLater(); });
        ended->release();
    });
}

SourceRunner::~SourceRunner() {
    retire();
    m_ended->acquire();
}

void SourceRunner::onWorker(std::function<void(PollLoop&)> call) {
    if (!m_retired)
        QMetaObject::invokeMethod(m_loop, [loop = m_loop, call = std::move(call)] { call(*loop); });
}

void SourceRunner::configure(const Systems& systems, const WatchContext& context) {
    const PollLoop::Factory factory = [systems, context](HttpClient& http) -> Result<std::unique_ptr<Watcher>> {
        rememberSecrets(context.source.keys);
        if (const System* system = findSystem(systems, context.source.type()))
            return system->watch(context, http);
        return fail(unknownType(context.source.type(), systems));
    };
    onWorker(
        [factory, interval = context.source.pollInterval](PollLoop& loop) { loop.configure(factory, interval); });
}

void SourceRunner::begin(const QByteArray& memory, const std::function<void(const QByteArray&)>& keep) {
    onWorker([memory, keep](PollLoop& loop) { loop.begin(memory, keep); });
}

void SourceRunner::goLive(Duration firstPollIn) {
    onWorker([firstPollIn](PollLoop& loop) { loop.goLive(firstPollIn); });
}

void SourceRunner::poll() {
    onWorker(&PollLoop::poll);
}

void SourceRunner::handle(const Request& request) {
    onWorker([request](PollLoop& loop) { loop.handle(request); });
}

void SourceRunner::acknowledge() {
    onWorker(&PollLoop::acknowledge);
}

void SourceRunner::retire() {
    if (m_retired)
        return;
    onWorker(&PollLoop::finish);
    m_retired = true;
}

} // namespace hw
