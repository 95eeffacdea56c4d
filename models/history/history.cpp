#include "models/history/history.h"

#include "models/history/excerpt.h"

#include <QFileInfo>
#include <QTimer>

namespace hw {
namespace {

Duration steadyTime() {
    return std::chrono::floor<Duration>(std::chrono::steady_clock::now().time_since_epoch());
}

} // namespace

History::History(const QList<RecordReader>& readers) : m_worker(new QObject) {
    constexpr Duration commitEvery = 2s;
    m_worker->moveToThread(&m_thread);
    connect(&m_thread, &QThread::finished, m_worker, &QObject::deleteLater);
    m_thread.setObjectName("archive");
    m_thread.start();
    QMetaObject::invokeMethod(m_worker, [this, readers, commitEvery] {
        m_recorder = std::make_unique<Recorder>(readers);
        auto* timer = new QTimer(m_worker);
        connect(timer, &QTimer::timeout, m_worker, [this] {
            if (m_recorder)
                perform(&Recorder::flush);
        });
        timer->start(commitEvery);
    });
}

History::~History() {
    QMetaObject::invokeMethod(m_worker, [this] {
        m_excerpt.reset();
        m_recorder.reset();
        m_thread.quit();
    });
    m_thread.wait();
}

void History::tell(std::function<void(Recorder&)> work) {
    QMetaObject::invokeMethod(m_worker, [this, work = std::move(work)] { perform(work); });
}

void History::tell(const std::function<void(Recorder&)>& work, QObject* receiver,
                   const std::function<void()>& then) {
    const auto answered = [work](Recorder& recorder) {
        work(recorder);
        return true;
    };
    ask(answered, receiver, [then](bool /*done*/) { then(); });
}

void History::perform(const std::function<void(Recorder&)>& work) {
    m_workBegan = steadyTime().count();
    work(*m_recorder);
    m_recorder->setTidying(!m_excerpt);
    m_workBegan = 0;
    report();
}

void History::report() {
    if (m_recorder->takeWantsAll())
        QMetaObject::invokeMethod(this, [this] { emit wantsAll(); });
    const HistoryTrouble trouble = m_recorder->trouble();
    if (trouble == m_reported)
        return;
    m_reported = trouble;
    QMetaObject::invokeMethod(this, [this, trouble] {
        m_trouble = trouble;
        emit troubleChanged();
    });
}

Duration History::busyFor() const {
    const Duration::rep began = m_workBegan;
    return began == 0 ? 0ms : steadyTime() - Duration(began);
}

void History::trace(const QList<SeriesKey>& keys, TimeRange range, int buckets, QObject* receiver,
                    std::function<void(const QList<Trace>&)> then) {
    ask([=](Recorder& recorder) { return recorder.history().series().trace(keys, range, buckets); }, receiver,
        std::move(then));
}

void History::excerpt(TimeRange range, const QString& path, QObject* receiver,
                      std::function<void(const Result<void>&)> then) {
    const auto begin = [this, range, path](Recorder& recorder) -> Result<void> {
        if (m_excerpt)
            return invalid("another export is still being written");
        if (QFileInfo::exists(realPath(path) + ".lock"))
            return invalid(path + " is being recorded onto");
        return Excerpt::begin(recorder.history(), range, path).map([this](auto excerpt) {
            m_excerpt = std::move(excerpt);
        });
    };
    ask(begin, this, [this, receiver = QPointer(receiver), then = std::move(then)](const Result<void>& begun) {
        if (begun)
            continueExcerpt(receiver, then);
        else if (receiver)
            then(begun);
    });
}

void History::continueExcerpt(QObject* receiver, const std::function<void(const Result<void>&)>& then) {
    const auto step = [this](Recorder& recorder) {
        auto done = m_excerpt->step(recorder.history());
        if (!done || *done)
            m_excerpt.reset();
        return done;
    };
    ask(step, this, [this, receiver = QPointer(receiver), then](const Result<bool>& done) {
        if (done && !*done)
            continueExcerpt(receiver, then);
        else if (receiver)
            then(done.map([](bool /*finished*/) {}));
    });
}

} // namespace hw
