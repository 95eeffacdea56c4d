#pragma once

#include "models/core/worker.h"

#include <QFutureWatcher>

namespace hw::ui {

/// One answer that a view waits for. Waiting for another, or destroying this, cancels the work behind it.
class Errand {
public:
    Errand() = default;
    ~Errand() { cancel(); }
    Q_DISABLE_COPY_MOVE(Errand)

    template <class T>
    void await(const QFuture<T>& future, const std::type_identity_t<std::function<void(const T&)>>& then) {
        cancel();
        m_watcher = std::make_unique<QFutureWatcher<void>>();
        m_watcher->setFuture(QFuture<void>(future));
        whenReady(future, m_watcher.get(), then);
    }
    /// Tells `show` how far the work that is awaited has got, from 0 to 1.
    void followProgress(const std::function<void(double)>& show) {
        QObject::connect(
            m_watcher.get(), &QFutureWatcherBase::progressValueChanged, m_watcher.get(),
            [this, show](int value) { show(value / std::max<double>(1, m_watcher->progressMaximum())); });
    }
    void cancel() {
        if (m_watcher)
            m_watcher->cancel();
        m_watcher.reset();
    }

private:
    std::unique_ptr<QFutureWatcher<void>> m_watcher;
};

} // namespace hw::ui
