#include "models/clients/http/lanes.h"

#include "models/core/clock.h"

#include <QTimer>

#include <deque>

namespace hw {
namespace {

struct Lanes {
    qsizetype count = 0;
    std::function<QCoro::Task<>(qsizetype)> task;
    qsizetype next = 0;
    std::deque<QCoro::Task<>> open;
    /// It fires when no task has begun for a moment.
    QTimer opener;
};

QCoro::Task<> runLane(Lanes* lanes) {
    while (lanes->next < lanes->count) {
        lanes->opener.start();
        co_await lanes->task(lanes->next++);
    }
}

} // namespace

QCoro::Task<> forEachInLanes(qsizetype count, int lanes, std::function<QCoro::Task<>(qsizetype)> task) {
    Lanes all;
    all.count = count;
    all.task = std::move(task);
    all.opener.setSingleShot(true);
    all.opener.setInterval(std::min<Duration>(10ms, 200ms / std::max<qsizetype>(1, count)));
    const auto openAnother = [&all, lanes] {
        if (std::ssize(all.open) < lanes)
            all.open.push_back(runLane(&all));
    };
    all.opener.callOnTimeout(&all.opener, openAnother);
    openAnother();
    // More may open meanwhile, which would spoil an iterator.
    for (size_t lane = 0; lane != all.open.size(); ++lane) // NOLINT(modernize-loop-convert)
        co_await all.open[lane];
}

} // namespace hw
