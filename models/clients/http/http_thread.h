#pragma once

#include "models/clients/http/http_client.h"
#include "models/core/worker.h"

namespace hw {

/// A thread with an HttpClient, for requests that belong to no source.
class HttpThread {
public:
    /// Without a clock, the system's is used.
    explicit HttpThread(const QString& name, const Clock* clock = nullptr) : m_clock(clock), m_worker(name) {}
    /// Abandons what is under way, and waits until it has unwound.
    ~HttpThread();
    Q_DISABLE_COPY_MOVE(HttpThread)

    /// `begin` is called on the thread, and the future has its task's result.
    template <class T>
    QFuture<T> run(const std::function<QCoro::Task<T>(HttpClient*)>& begin) {
        const Promise<T> answer;
        m_worker.post([this, begin, answer] {
            QCoro::connect(begin(beginTask()), m_worker.context(), [this, answer](const T& result) {
                answer.fulfil(result);
                endTask();
            });
        });
        return answer.future();
    }

private:
    HttpClient* beginTask();
    void endTask();

    const Clock* m_clock;
    /// These three belong to the thread.
    HttpClient* m_http = nullptr;
    int m_underWay = 0;
    std::optional<Promise<void>> m_allUnwound;
    Worker m_worker;
};

} // namespace hw
