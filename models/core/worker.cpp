#include "models/core/worker.h"

#include <QCoreApplication>
#include <QFutureWatcher>
#include <QSemaphore>
#include <QThread>
#include <QThreadPool>

#include <mutex>

#ifdef Q_OS_LINUX
#include <unistd.h>
#endif

namespace hw {
namespace {

Duration steadyTime() {
    return std::chrono::floor<Duration>(std::chrono::steady_clock::now().time_since_epoch());
}

} // namespace

void postTo(QObject* context, const std::function<void()>& work) {
    QMetaObject::invokeMethod(context, work, Qt::QueuedConnection);
}

void whenFinished(const QFuture<void>& future, QObject* receiver, const std::function<void()>& then) {
    auto* watcher = new QFutureWatcher<void>(receiver);
    QObject::connect(watcher, &QFutureWatcherBase::finished, watcher, [watcher, then] {
        watcher->deleteLater();
        if (!watcher->isCanceled())
            then();
    });
    watcher->setFuture(future);
}

Worker::Worker(const QString& name) : m_thread(std::make_unique<QThread>()), m_context(new QObject) {
    m_context->moveToThread(m_thread.get());
    QObject::connect(m_thread.get(), &QThread::finished, m_context, &QObject::deleteLater);
    m_thread->setObjectName(name);
    m_thread->start();
}

Worker::~Worker() {
    // A thread that ended itself could be gone before the call that posted that had finished waking it.
    const auto drained = std::make_shared<QSemaphore>();
    postTo(m_context, [drained] { drained->release(); });
    drained->acquire();
    m_thread->quit();
    m_thread->wait();
}

void Worker::giveWayToTheWindow() {
    // On Linux this sets one thread's share of a busy core, here to a third. Other systems favour a window by
    // themselves, and would let any busy program starve a thread of lower priority.
#ifdef Q_OS_LINUX
    if (QCoreApplication::instance() && QCoreApplication::instance()->inherits("QGuiApplication"))
        post([] { std::ignore = nice(5); });
#endif
}

void Worker::post(const std::function<void()>& work) {
    postTo(m_context, [this, work] {
        m_workBegan = steadyTime().count();
        work();
        m_workBegan = 0;
    });
}

QFuture<void> Worker::caughtUp() {
    const Promise<void> done;
    postTo(m_context, [done] { done.fulfil(); });
    return done.future();
}

Duration Worker::busyFor() const {
    const Duration::rep began = m_workBegan;
    return began == 0 ? 0ms : steadyTime() - Duration(began);
}

void startInBackground(const std::function<void()>& work) {
    // Qt paints with its global pool, which has a thread for each core and so must never hold work that blocks.
    constexpr int mostThreads = 256;
    static QThreadPool pool;
    // Its threads keep fonts, so they must end with the application.
    static std::once_flag once;
    std::call_once(once, qAddPostRoutine, [] { pool.waitForDone(); });
    pool.setMaxThreadCount(mostThreads);
    pool.start(work);
}

} // namespace hw
