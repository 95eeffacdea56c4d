#include "models/core/situation.h"

namespace hw {

Tally& Tally::operator+=(const Tally& other) {
    std::ranges::transform(counts, other.counts, counts.begin(), std::plus());
    return *this;
}

Health Tally::worst() const {
    for (const Health health : {Health::Critical, Health::Unknown, Health::Warning}) {
        if ((*this)[health] > 0)
            return health;
    }
    return Health::Ok;
}

Verdict Situation::Source::whole() const {
    return {.source = status.source,
            .update = {.time = time, .pipelines = pipelines, .records = records.values()},
            .findings = open,
            .status = status};
}

void Situation::list(const QString& id, const SourceStatus::Listing& listing) {
    SourceStatus& status = m_sources[id].status;
    status.source = id;
    status.listing = listing;
}

void Situation::apply(const Verdict& verdict) {
    Source& source = m_sources[verdict.source];
    source.time = verdict.update.time;
    source.status = verdict.status;
    source.status.source = verdict.source;
    source.pipelines = verdict.update.pipelines;
    source.pipelineTally = {};
    for (const PipelineSummary& pipeline : verdict.update.pipelines)
        ++source.pipelineTally[pipeline.health];
    source.open = verdict.findings;
    source.open.removeIf([](const Finding& finding) { return finding.ended.has_value(); });
    for (const Record& record : verdict.update.records) {
        if (record.removed())
            source.records.remove(record.identity());
        else
            source.records.insert(record.identity(), record);
    }
}

QList<Verdict> Situation::verdicts() const {
    QList<Verdict> verdicts;
    for (const Source& source : m_sources)
        verdicts << source.whole();
    sortAsInWorkspace(verdicts);
    return verdicts;
}

Health Situation::health() const {
    return m_sources.isEmpty() ? Health::Unknown : tally().worst();
}

Tally Situation::tally(const QString& type) const {
    Tally tally;
    for (const Source& source : m_sources) {
        if (!type.isEmpty() && source.status.type() != type)
            continue;
        tally += source.pipelineTally;
        if (source.worseThanItsPipelines())
            ++tally[source.status.readable];
    }
    return tally;
}

void sortAsInWorkspace(QList<Verdict>& verdicts) {
    std::ranges::stable_sort(verdicts, {}, [](const Verdict& verdict) { return verdict.status.listing.order; });
}

} // namespace hw
