#include "models/history/history.h"

#include "models/history/excerpt.h"
#include "models/history/recorder.h"

#include <QFileInfo>
#include <QTimer>

namespace hw {

History::History(const QList<RecordReader>& readers) {
    m_disk.giveWayToTheWindow();
    m_disk.post([this, readers] {
        constexpr Duration commitEvery = 2s;
        m_recorder = std::make_unique<Recorder>(readers);
        auto* timer = new QTimer(m_disk.context());
        timer->callOnTimeout(timer, [this] { flush(); });
        timer->start(commitEvery);
    });
}

History::~History() {
    m_disk.post([this] {
        m_excerpt.reset();
        m_recorder.reset();
    });
}

QFuture<void> History::perform(const std::function<void(Recorder&)>& work) {
    const Promise<void> done;
    ++m_calls;
    m_disk.post([this, work, done] {
        // The timer and an export post work by themselves, which may come after the end.
        if (!m_recorder)
            return;
        work(*m_recorder);
        m_recorder->setTidying(!m_excerpt);
        report();
        done.fulfil();
    });
    return done.future();
}

template <class T>
QFuture<T> History::ask(const std::function<T(Recorder&)>& work) {
    const Promise<T> answer;
    perform([this, work, answer](Recorder& recorder) {
        T result = work(recorder);
        // Whoever has the answer must know of the trouble that came with it.
        report();
        answer.fulfil(std::move(result));
    });
    return answer.future();
}

void History::report() {
    if (const QByteArray memory = m_recorder->takeFoundAlerts(); !memory.isEmpty())
        postTo(this, [this, memory] { emit foundAlerts(memory); });
    if (m_recorder->takeWantsAll())
        postTo(this, [this] { emit wantsAll(); });
    const HistoryTrouble trouble = m_recorder->trouble();
    if (trouble == m_reported)
        return;
    m_reported = trouble;
    postTo(this, [this, trouble] { emit troubleChanged(trouble); });
}

QFuture<Result<OpenedHistory>> History::open(const HistoryPlan& plan) {
    return ask<Result<OpenedHistory>>([this, plan](Recorder& recorder) {
        m_excerpt.reset();
        return recorder.open(plan);
    });
}

void History::setLimits(HistoryLimits limits) {
    perform([limits](Recorder& recorder) { recorder.setLimits(limits); });
}

QFuture<bool> History::couldBeFirst() {
    return ask<bool>(&Recorder::couldBeFirst);
}

void History::flush() {
    perform(&Recorder::flush);
}

QFuture<Result<void>> History::committed() {
    return ask<Result<void>>(&Recorder::committed);
}

QFuture<Result<void>> History::finish() {
    return ask<Result<void>>(&Recorder::finish);
}

QFuture<void> History::recordPoll(const Verdict& verdict) {
    return perform([verdict](Recorder& recorder) { recorder.recordPoll(verdict); });
}

QFuture<void> History::record(const Verdict& verdict) {
    return perform([verdict](Recorder& recorder) { recorder.record(verdict); });
}

QFuture<void> History::record(const Finding& finding) {
    return perform([finding](Recorder& recorder) { recorder.record(finding); });
}

QFuture<void> History::annotate(const Annotation& annotation) {
    return perform([annotation](Recorder& recorder) { recorder.annotate(annotation); });
}

QFuture<void> History::remember(const QString& source, const QByteArray& memory) {
    return perform([source, memory](Recorder& recorder) { recorder.remember(source, memory); });
}

QFuture<void> History::rememberAlerts(const QByteArray& memory) {
    return perform([memory](Recorder& recorder) { recorder.rememberAlerts(memory); });
}

QFuture<void> History::catchUp(const QList<Verdict>& present, const Happenings& missed, Instant now) {
    return perform([present, missed, now](Recorder& recorder) { recorder.catchUp(present, missed, now); });
}

QFuture<Result<QList<Verdict>>> History::stateAt(Instant time) {
    return ask<Result<QList<Verdict>>>([time](Recorder& recorder) { return recorder.stateAt(time); });
}

QFuture<Recalled> History::recall(const Recall& wanted) {
    return ask<Recalled>([wanted](Recorder& recorder) { return recorder.past().recall(wanted); });
}

QFuture<QList<Trace>> History::trace(const QList<SeriesKey>& keys, TimeRange range, int buckets) {
    return ask<QList<Trace>>([keys, range, buckets](Recorder& recorder) {
        return recorder.file().series().trace(keys, range, buckets);
    });
}

QFuture<QStringList> History::omissions(TimeRange range, Duration longestPause) {
    return ask<QStringList>(
        [range, longestPause](Recorder& recorder) { return recorder.omissions(range, longestPause); });
}

QFuture<Happenings> History::happenings() {
    return ask<Happenings>([](Recorder& recorder) { return recorder.past().happenings(); });
}

QFuture<Result<void>> History::exportTo(const QString& path, TimeRange range) {
    const Promise<Result<void>> answer;
    perform([this, path, range, answer](Recorder& recorder) {
        if (m_excerpt) {
            answer.fulfil(invalid("another export is still being written"));
        } else if (QFileInfo::exists(realPath(path) + ".lock")) {
            answer.fulfil(invalid(path + " is being recorded onto"));
        } else if (auto begun = Excerpt::begin(recorder.file(), range, path)) {
            m_excerpt = std::move(*begun);
            continueExport(answer);
        } else {
            answer.fulfil(fail(begun.error()));
        }
    });
    return answer.future();
}

/// Each step goes to the back of the queue, so that polls are stored and charts answered meanwhile.
void History::continueExport(const Promise<Result<void>>& answer) {
    perform([this, answer](Recorder& recorder) {
        if (!m_excerpt) {
            answer.fulfil(invalid("another history was opened before the export was complete"));
            return;
        }
        const Result<bool> complete = m_excerpt->step(recorder.file());
        if (complete && !*complete) {
            continueExport(answer);
            return;
        }
        m_excerpt.reset();
        answer.fulfil(complete.map([](bool /*complete*/) {}));
    });
}

} // namespace hw
