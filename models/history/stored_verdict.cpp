#include "models/history/stored_verdict.h"

#include "models/core/annotation.h"
#include "models/core/shared_catalogue.h"
#include "models/core/topic_state.h"

#include <QSet>

namespace hw {

QList<Record> changesIn(const Verdict& verdict, const StateLog::Records& held) {
    QList<Record> changes;
    QSet<std::pair<QString, QString>> present;
    present.reserve(verdict.update.pipelines.size() + verdict.findings.size());
    const auto compare = [&]<class T>(const QString& key, const T& value) {
        const auto before = held.constFind(*present.insert({Record::kindOf<T>(), key}));
        const T* known = before == held.cend() ? nullptr : before->template as<T>();
        if (!known || !(*known == value))
            changes << Record::of(key, value);
    };
    if (!verdict.retired) {
        changes << Record::of(QString(), verdict.status);
        for (const PipelineSummary& summary : verdict.update.pipelines)
            compare(summary.id, summary);
        for (const Finding& finding : verdict.findings) {
            if (!finding.ended)
                compare(finding.key(), finding);
        }
        changes << verdict.update.records;
    }
    for (const Record& record : held) {
        if (verdict.retired ||
            ((record.is<PipelineSummary>() || record.is<Finding>()) && !present.contains(record.identity())))
            changes << Record::stored(record.kind(), record.key(), {});
    }
    return changes;
}

Verdict verdictFrom(const QString& source, const QList<Record>& records) {
    Verdict verdict{source};
    for (const Record& record : records) {
        if (const auto* status = record.as<SourceStatus>())
            verdict.status = *status;
        else if (const auto* summary = record.as<PipelineSummary>())
            verdict.update.pipelines << *summary;
        else if (const auto* finding = record.as<Finding>())
            verdict.findings.emplaceBack(*finding).source = source;
        else
            verdict.update.records << record;
    }
    verdict.status.source = source;
    std::ranges::sort(verdict.update.pipelines, {}, &PipelineSummary::id);
    return verdict;
}

Verdict withRemovals(Verdict whole, const StateLog::Records& held) {
    QSet<std::pair<QString, QString>> present;
    for (const Record& record : std::as_const(whole.update.records))
        present.insert(record.identity());
    for (const Record& record : held) {
        const bool isShared = record.is<SourceStatus>() || record.is<PipelineSummary>() || record.is<Finding>();
        if (!isShared && !present.contains(record.identity()))
            whole.update.records << Record::stored(record.kind(), record.key(), {});
    }
    return whole;
}

std::optional<Record> withType(const Record& stored, const QList<RecordReader>& systemReaders) {
    static const QList<RecordReader> sharedReaders{
        readRecord<PipelineSummary>, readFindingOf<shared_rules::catalogue>,
        readRecord<Finding>,         readRecord<Event>,
        readRecord<SourceStatus>,    readRecord<Annotation>,
        readRecord<TopicState>};
    // The systems come first, since each adds its own titles to the shared records of older files.
    for (const QList<RecordReader>* readers : {&systemReaders, &sharedReaders}) {
        for (const RecordReader reader : *readers) {
            if (auto typed = reader(stored))
                return typed;
        }
    }
    return std::nullopt;
}

} // namespace hw
