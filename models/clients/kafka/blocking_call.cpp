#include "models/clients/kafka/blocking_call.h"

#include <QCoroTimer>
#include <QThread>
#include <QTimer>

#include <memory>

namespace hw {

QCoro::Task<> runBlocking(std::function<void()> call) {
    // The timer only runs so that it can be awaited: the thread makes it fire.
    QTimer done;
    done.setSingleShot(true);
    done.start(std::chrono::hours(24));
    const std::unique_ptr<QThread> thread(QThread::create([&call, &done] {
        call();
        QMetaObject::invokeMethod(&done, [&done] { done.start(0); });
    }));
    thread->start();
    co_await done;
    thread->wait();
}

} // namespace hw
