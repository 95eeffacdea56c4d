#include "models/core/blocking_call.h"

#include "models/core/worker.h"

#include <QCoroFuture>

namespace hw {

QCoro::Task<> runBlocking(std::function<void()> call) {
    const std::function<bool(const Progress&)> work = [call](const Progress& /*progress*/) {
        call();
        return true;
    };
    QFuture<bool> done = inBackground<bool>(work);
    co_await done;
}

} // namespace hw
