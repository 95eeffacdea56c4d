#include "models/hub/past_service.h"

#include "models/hub/replies.h"

#include <QFile>
#include <QFileInfo>
#include <QTimer>
#include <QUuid>

namespace hw::hub {
namespace {

constexpr Duration exportKeptFor = 1min;

TimeRange orderly(TimeRange range) {
    const Instant from = std::clamp(range.from, Instant(), endOfTime);
    return {from, std::clamp(range.to, from, endOfTime)};
}

Result<Answer> partOfFile(const QString& path, qint64 offset) {
    constexpr qint64 partBytes = qint64{2} * 1024 * 1024;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly) || !file.seek(offset))
        return invalid("the export cannot be read back: " + file.errorString());
    return Answer{.exportPart = file.read(partBytes)};
}

} // namespace

void PastService::answer(Route route, const Question& question, const QString& user,
                         const HttpServer::Respond& respond) {
    if (m_waiting.value(user) >= mostOfOneName || m_allWaiting >= mostWaiting) {
        respond(refusal(429, "too many questions are waiting for its disk"));
        return;
    }
    ++m_waiting[user];
    ++m_allWaiting;
    const Finish finish = [this, user, respond](const Result<Answer>& answer) {
        m_packer.post([this, user, respond, answer] {
            respond(answer ? feedReply(encodeAnswer(*answer)) : refusal(422, answer.error().message));
            postTo(this, [this, user] {
                --m_waiting[user];
                --m_allWaiting;
            });
        });
    };

    const TimeRange range = orderly(question.range);
    const auto order = question.newestFirst ? Recall::Order::NewestFirst : Recall::Order::OldestFirst;
    switch (route) {
    case Route::Past:
        whenReady(m_feed.stateAt(range.to), this, [finish](const Result<QList<Verdict>>& state) {
            finish(state.map([](const QList<Verdict>& verdicts) { return Answer{.verdicts = verdicts}; }));
        });
        break;
    case Route::Recall:
        whenReady(m_feed.recall({.range = range, .order = order}), this,
                  [finish](const Recalled& recalled) { finish(Answer{.recalled = recalled}); });
        break;
    case Route::Omissions:
        whenReady(m_feed.omissions(range, std::max(0ms, question.longestPause)), this,
                  [finish](const QStringList& omissions) { finish(Answer{.omissions = omissions}); });
        break;
    case Route::Export: beginExport(range, user, finish); break;
    case Route::ExportPart: sendPart(question, user, finish); break;
    default: trace(question.traces, finish);
    }
}

void PastService::trace(const QList<TraceQuery>& queries, const Finish& finish) {
    qsizetype keys = 0;
    for (const TraceQuery& query : queries)
        keys += std::max<qsizetype>(1, query.keys.size());
    if (keys == 0 || keys > Question::mostKeys) {
        finish(invalid(QString("ask for 1 to %1 series at once").arg(Question::mostKeys)));
        return;
    }
    QList<QFuture<QList<Trace>>> answers;
    for (const TraceQuery& query : queries) {
        const int buckets = std::clamp(query.buckets, 1, mostBuckets / static_cast<int>(keys));
        answers << m_feed.trace({query.keys.begin(), query.keys.end()}, orderly(query.range), buckets);
    }
    const auto left = std::make_shared<qsizetype>(answers.size());
    for (const QFuture<QList<Trace>>& each : std::as_const(answers)) {
        whenFinished(QFuture<void>(each), this, [answers, left, finish] {
            if (--*left > 0)
                return;
            Answer all;
            for (const QFuture<QList<Trace>>& answer : answers)
                all.traces << answer.result();
            finish(all);
        });
    }
}

void PastService::beginExport(TimeRange range, const QString& user, const Finish& finish) {
    constexpr qsizetype mostExports = 3;
    if (!m_exportFolder.isValid()) {
        finish(invalid("it has no temporary folder: " + m_exportFolder.errorString()));
        return;
    }
    if (m_exports.size() >= mostExports) {
        finish(invalid("other exports are still being fetched: try again in a minute"));
        return;
    }
    const QString id = QUuid::createUuid().toString(QUuid::Id128);
    const QString path = m_exportFolder.filePath(id);
    whenReady(m_feed.exportTo(path, range), this, [this, id, path, user, finish](const Result<void>& written) {
        if (!written) {
            finish(fail(written.error()));
            return;
        }
        const Export made{.user = user, .bytes = QFileInfo(path).size(), .expiry = new QTimer(this)};
        made.expiry->callOnTimeout(this, [this, id] { dropExport(id); });
        made.expiry->start(exportKeptFor);
        m_exports.insert(id, made);
        finish(Answer{.exportId = id, .exportBytes = made.bytes});
    });
}

void PastService::sendPart(const Question& question, const QString& user, const Finish& finish) {
    // Only an id that this made becomes part of a path.
    const auto found = m_exports.constFind(question.exportId);
    if (found == m_exports.cend() || found->user != user || question.offset < 0 ||
        question.offset >= found->bytes) {
        finish(invalid("it has no such export"));
        return;
    }
    found->expiry->start();
    const QString path = m_exportFolder.filePath(found.key());
    const auto read =
        m_packer.ask<Result<Answer>>([path, offset = question.offset] { return partOfFile(path, offset); });
    whenReady(read, this, [this, question, bytes = found->bytes, finish](const Result<Answer>& part) {
        if (!part || question.offset + part->exportPart.size() >= bytes)
            dropExport(question.exportId);
        finish(part);
    });
}

void PastService::dropExport(const QString& id) {
    if (!m_exports.contains(id))
        return;
    m_exports.take(id).expiry->deleteLater();
    m_packer.post([path = m_exportFolder.filePath(id)] { QFile::remove(path); });
}

} // namespace hw::hub
