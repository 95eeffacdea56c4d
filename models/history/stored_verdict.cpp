#include "models/history/stored_verdict.h"

#include "models/core/annotation.h"
#include "models/core/shared_catalogue.h"
#include "models/core/topic_state.h"

#include <QSet>

namespace hw {

namespace {

bool isPipelineOrFinding(const Record& record) {
    return record.is<PipelineSummary>() || record.is<Finding>();
}

/// Of the pipelines and the findings that are held, and that the Verdict no longer has.
QList<Record> removalsFrom(const StateLog::Records& held, const Verdict& verdict) {
    QSet<std::pair<QString, QString>> present;
    for (const PipelineSummary& summary : verdict.update.pipelines)
        present.insert({Record::kindOf<PipelineSummary>(), summary.id});
    for (const Finding& finding : verdict.findings) {
        if (!finding.ended)
            present.insert({Record::kindOf<Finding>(), finding.key()});
    }
    QList<Record> removals;
    for (const Record& record : held) {
        if (isPipelineOrFinding(record) && !present.contains(record.identity()))
            removals << Record::stored(record.kind(), record.key(), {});
    }
    return removals;
}

} // namespace

QList<Record> changesIn(const Verdict& verdict, const StateLog::Records& held) {
    QList<Record> changes;
    if (verdict.retired) {
        for (const Record& record : held)
            changes << Record::stored(record.kind(), record.key(), {});
        return changes;
    }
    qsizetype stillPresent = 0;
    const auto compare = [&]<class T>(const QString& key, const T& value) {
        const auto before = held.constFind({Record::kindOf<T>(), key});
        const T* known = before == held.cend() ? nullptr : before->template as<T>();
        stillPresent += before == held.cend() ? 0 : 1;
        if (!known || !(*known == value))
            changes << Record::of(key, value);
    };
    changes << Record::of(QString(), verdict.status);
    for (const PipelineSummary& summary : verdict.update.pipelines)
        compare(summary.id, summary);
    for (const Finding& finding : verdict.findings) {
        if (!finding.ended)
            compare(finding.key(), finding);
    }
    changes << verdict.update.records;
    // A Verdict names each of them once, so if the counts agree then none has gone.
    if (stillPresent != std::ranges::count_if(held, isPipelineOrFinding))
        changes << removalsFrom(held, verdict);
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
