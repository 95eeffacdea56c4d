#pragma once

#include "models/core/clock.h"

#include <QFuture>
#include <QPromise>

#include <functional>
#include <memory>

class QThread;

/// The one way that work passes between threads: it is posted to a Worker or to an object, and its answer is a
/// QFuture. Signals never cross threads.
namespace hw {

/// Runs `work` on the thread of `context`, after all that was posted before it, unless `context` has gone by then.
void postTo(QObject* context, const std::function<void()>& work);

/// Calls `then` on the thread of `receiver`, which must be this one, and never before this function has returned.
/// It is not called if the future is cancelled or `receiver` is destroyed first.
void whenFinished(const QFuture<void>& future, QObject* receiver, const std::function<void()>& then);

/// The same, with the future's result.
template <class T>
void whenReady(const QFuture<T>& future, QObject* receiver,
               const std::type_identity_t<std::function<void(const T&)>>& then) {
    whenFinished(QFuture<void>(future), receiver, [future, then] { then(future.result()); });
}

/// A QPromise that can be copied into a lambda. If its last copy goes unfulfilled, the future is cancelled.
template <class T>
class Promise {
public:
    Promise() { m_promise->start(); }

    QFuture<T> future() const { return m_promise->future(); }
    /// With a value, or with none if T is void.
    template <class... Value>
    void fulfil(Value&&... value) const {
        (m_promise->addResult(T(std::forward<Value>(value))), ...);
        m_promise->finish();
    }
    QPromise<T>* operator->() const { return m_promise.get(); }

private:
    std::shared_ptr<QPromise<T>> m_promise = std::make_shared<QPromise<T>>();
};

template <class T>
QFuture<T> readyFuture(const T& value) {
    const Promise<T> answer;
    answer.fulfil(value);
    return answer.future();
}

/// A thread with an event loop, which does what is posted to it in order.
class Worker {
public:
    explicit Worker(const QString& name);
    /// Waits for all that has been posted.
    ~Worker();
    Q_DISABLE_COPY_MOVE(Worker)

    /// It lives on the thread, and its children are destroyed there at the end.
    QObject* context() const { return m_context; }

    /// For a thread whose work comes in long bursts: where cores are few, the window's thread then goes first.
    void giveWayToTheWindow();

    /// Any thread may call these.
    void post(const std::function<void()>& work);
    template <class T>
    QFuture<T> ask(const std::function<T()>& work) {
        const Promise<T> answer;
        post([work, answer] { answer.fulfil(work()); });
        return answer.future();
    }
    /// Finishes once all that has been posted so far is done.
    QFuture<void> caughtUp();
    /// For how long it has been at one piece of work, by a clock that never jumps.
    Duration busyFor() const;

private:
    std::unique_ptr<QThread> m_thread;
    QObject* m_context;
    /// The steady clock's milliseconds when the present piece began; 0 between two pieces.
    std::atomic<Duration::rep> m_workBegan = 0;
};

/// How long work tells how far it has got, from 0 to 1. False means that it was cancelled and should return.
using Progress = std::function<bool(double)>;

/// Starts `work` on a thread of its own, since it may block.
void startInBackground(const std::function<void()>& work);

/// The same, for work that has an answer. It must hold copies of all that it uses.
template <class T>
QFuture<T> inBackground(const std::function<T(const Progress&)>& work) {
    const Promise<T> answer;
    answer->setProgressRange(0, 1000);
    startInBackground([work, answer] {
        answer.fulfil(work([&answer](double fraction) {
            answer->setProgressValue(static_cast<int>(fraction * 1000));
            return !answer->isCanceled();
        }));
    });
    return answer.future();
}

} // namespace hw
