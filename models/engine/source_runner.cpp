#include "models/engine/source_runner.h"

#include "models/clients/http/http_client.h"
#include "models/source/poll_loop.h"
#include "models/text/redaction.h"
#include "models/workspace/unread_keys.h"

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

} // namespace

SourceRunner::SourceRunner(std::shared_ptr<Worker> worker, const Clock& clock, QObject* parent)
    : QObject(parent), m_worker(std::move(worker)), m_loop(new PollLoop(clock)) {
    const Promise<void> ended;
    m_ended = ended.future();
    m_loop->moveToThread(m_worker->context()->thread());
    connect(m_loop, &PollLoop::updated, m_loop,
            [this](const Update& update) { postTo(this, [this, update] { receive(update); }); });
    connect(m_loop, &PollLoop::finished, m_loop, [loop = m_loop, ended] {
        loop->deleteLater();
        ended.fulfil();
    });
    whenFinished(m_ended, this, [this] { deleteLater(); });
}

SourceRunner::~SourceRunner() {
    retire();
    m_ended.waitForFinished();
}

void SourceRunner::onWorker(const std::function<void(PollLoop&)>& call) {
    if (!m_retired)
        postTo(m_loop, [loop = m_loop, call] { call(*loop); });
}

void SourceRunner::receive(const Update& update) {
    if (m_retired)
        return;
    onWorker(&PollLoop::acknowledge);
    emit updated(update);
}

void SourceRunner::configure(const Systems& systems, const WatchContext& context) {
    const PollLoop::Factory factory = [systems, context](HttpClient& http) -> Result<std::unique_ptr<Watcher>> {
        rememberSecrets(context.source.keys);
        http.setObserver(context.observer);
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

void SourceRunner::retire() {
    if (m_retired)
        return;
    onWorker(&PollLoop::finish);
    m_retired = true;
}

} // namespace hw
