#include "models/board/board.h"

#include "models/engine/source_identity.h"
#include "models/text/wording.h"

namespace hw {

Board::Board(Systems systems) : m_systems(std::move(systems)) {
    for (const System& system : std::as_const(m_systems))
        m_models[system.type] = system.makeModels();
}

void Board::list(const QString& id, const SourceStatus::Listing& listing) {
    if (m_past)
        return;
    SourceRow row = source(id) ? *source(id) : SourceRow{{id}};
    row.listing = listing;
    m_sources.replace(id, {row});
    emit changed(id);
}

void Board::forget(const QString& source) {
    if (!m_past)
        remove(source);
}

void Board::remove(const QString& source) {
    for (auto& [type, models] : m_models)
        models->forget(source);
    displayFindings(source, {});
    m_pipelines.replace(source, {});
    m_sources.replace(source, {});
    m_recordsShown.remove(source);
    emit changed(source);
}

void Board::apply(const Verdict& verdict) {
    m_happenings.add(verdict.findings, verdict.update.events);
    m_present = std::max(m_present, verdict.update.time);
    const SourceRow* listed = source(verdict.source);
    if (m_past)
        return;
    if (verdict.retired) {
        displayFindings(verdict.source, {});
        emit changed(verdict.source);
    } else if (listed && sameServers(listed->listing, verdict.status.listing)) {
        display(verdict);
    }
}

void Board::display(const Verdict& verdict) {
    const SourceStatus& status = verdict.status;
    m_sources.replace(verdict.source, {SourceRow{status}});
    displayFindings(verdict.source, verdict.findings);
    if (const System* system = findSystem(m_systems, status.type())) {
        QList<AnyPipelineRow> pipelines;
        for (const PipelineSummary& summary : verdict.update.pipelines)
            pipelines << AnyPipelineRow{
                {verdict.source, summary}, summary.values["kind"].toString(system->pipelineKind), status.name()};
        m_pipelines.replace(verdict.source, pipelines);
        m_models.at(system->type)->apply(verdict);
    }
    auto& shown = m_recordsShown[verdict.source];
    for (const Record& record : verdict.update.records) {
        if (record.removed())
            shown.remove(record.identity());
        else
            shown.insert(record.identity());
    }
    emit changed(verdict.source);
}

void Board::displayFindings(const QString& source, const QList<Finding>& open) {
    constexpr qsizetype mostEnded = 1'000;
    const Annotations& annotations = m_happenings.annotations();
    // One that is open takes the place of its ended self, so those go first.
    QList<FindingRow> rows;
    for (const Finding& finding : open) {
        if (!finding.ended)
            rows << FindingRow{finding, annotations.acknowledgementOf(finding, time()),
                               annotations.silenceOf(finding, time())};
    }
    const QMap<QString, Finding>& all = m_happenings.findings();
    // The present is redrawn at every poll, and a past time only once.
    const qsizetype limit = rows.size() + (m_past ? all.size() : mostEnded);
    for (auto finding = all.cend(); finding != all.cbegin() && rows.size() < limit;) {
        --finding;
        if (finding->closed && finding->source == source && (!m_past || finding->closed <= m_past))
            rows << FindingRow{*finding, annotations.acknowledgementOf(*finding, time())};
    }
    m_findings.replace(source, rows);
}

void Board::refreshFindings() {
    QHash<QString, QList<Finding>> open;
    for (const Finding& finding : m_happenings.findings())
        open[finding.source];
    for (const Finding& finding : m_findings.rows())
        open[finding.source] << finding;
    for (auto source = open.cbegin(); source != open.cend(); ++source)
        displayFindings(source.key(), *source);
    emit turned();
}

void Board::show(const QList<Verdict>& verdicts, std::optional<Instant> past) {
    m_past = past;
    for (const SourceRow& row : QList(m_sources.rows())) {
        if (std::ranges::none_of(verdicts, [&](const Verdict& each) {
                return each.source == row.source && each.status.type() == row.type();
            }))
            remove(row.source);
    }
    for (Verdict verdict : verdicts) {
        auto leftOver = m_recordsShown.value(verdict.source);
        for (const Record& record : std::as_const(verdict.update.records))
            leftOver.remove(record.identity());
        for (const auto& [kind, key] : std::as_const(leftOver))
            verdict.update.records << Record::stored(kind, key, {});
        display(verdict);
    }
    refreshFindings();
    emit timeChanged();
}

void Board::reset(Happenings happenings) {
    m_happenings = std::move(happenings);
    refreshFindings();
}

void Board::annotate(const Annotation& annotation) {
    m_happenings.annotations().add(annotation);
    refreshFindings();
}

void Board::setPresent(Instant time) {
    const Instant before = std::exchange(m_present, time);
    const auto ranOut = [&](const FindingRow& row) { return row.silence && row.silence->until <= time; };
    if (!m_past && before != time && std::ranges::any_of(m_findings.rows(), ranOut))
        refreshFindings();
    emit timeChanged();
}

QList<FindingRow> Board::openFindings() const {
    QList<FindingRow> open;
    std::ranges::copy_if(m_findings.rows(), std::back_inserter(open),
                         [](const FindingRow& row) { return !row.ended; });
    std::ranges::sort(open, ranksBefore);
    return open;
}

QList<FindingRow> Board::openFindings(const QString& source, const QString& pipeline) const {
    QList<FindingRow> open;
    std::ranges::copy_if(m_findings.rows(), std::back_inserter(open), [&](const FindingRow& row) {
        return !row.ended && row.pipeline == pipeline && row.source == source;
    });
    std::ranges::sort(open, ranksBefore);
    return open;
}

QList<Marker> Board::markers(const QString& source, const QString& pipeline, TimeRange range) const {
    QList<Marker> markers;
    const auto concerns = [&](const QString& other) { return other.isEmpty() || other == pipeline; };
    const QMap<QString, Event> events = m_happenings.events(source);
    for (auto event = events.lowerBound(sortableTime(range.from)); event != events.end() && event->time <= range.to;
         ++event) {
        if (concerns(event->pipeline) && (!m_past || event->learned <= m_past))
            markers << Marker{event->time, event->label, event->detail};
    }
    for (const Finding& finding : m_findings.rows()) {
        if (!concerns(finding.pipeline) || finding.source != source)
            continue;
        markers << Marker{finding.since, finding.title(), finding.diagnosis.summary, finding.diagnosis.severity};
        if (finding.coincidence)
            markers << Marker{finding.coincidence->since, finding.coincidence->label, finding.coincidence->text};
    }
    for (const Annotation& note : m_happenings.annotations().notes(time()))
        markers << Marker{note.time, "note", note.text};
    markers.removeIf([range](const Marker& marker) { return !range.contains(marker.time); });
    std::ranges::stable_sort(markers, {}, [](const Marker& marker) {
        return std::pair(marker.time, urgency(marker.severity.value_or(Health::Ok)));
    });
    return markers;
}

Health Board::health() const {
    Health health = m_sources.rows().isEmpty() ? Health::Unknown : Health::Ok;
    for (const SourceRow& row : m_sources.rows())
        health = worst(health, row.readable);
    for (const AnyPipelineRow& row : m_pipelines.rows())
        health = worst(health, row.health());
    return health;
}

QList<SourceRow> Board::sourcesWorseThanTheirPipelines() const {
    QList<SourceRow> sources = m_sources.rows();
    sources.removeIf([this](const SourceRow& source) {
        return source.readable == Health::Ok ||
               std::ranges::any_of(m_pipelines.rows(), [&](const AnyPipelineRow& row) {
                   return row.health() >= source.readable && row.source == source.source;
               });
    });
    return sources;
}

Tally Board::tally(const QString& type) const {
    const bool everyType = !findSystem(m_systems, type);
    QSet<QString> counted;
    for (const SourceRow& source : m_sources.rows()) {
        if (everyType || source.type() == type)
            counted << source.source;
    }
    Tally tally;
    for (const AnyPipelineRow& row : m_pipelines.rows()) {
        if (counted.contains(row.source))
            ++tally[row.health()];
    }
    for (const SourceRow& source : sourcesWorseThanTheirPipelines()) {
        if (counted.contains(source.source))
            ++tally[source.readable];
    }
    return tally;
}

QString BlindSpot::where() const {
    if (pipelines.isEmpty())
        return sourceName;
    if (pipelines.size() <= 2)
        return pipelines.join(" and ") + " on " + sourceName;
    return counted(pipelines.size(), "pipeline") + " on " + sourceName;
}

QList<BlindSpot> Board::blindSpots() const {
    QHash<QString, QMap<QString, QStringList>> namesBySourceAndText;
    for (const AnyPipelineRow& row : m_pipelines.rows()) {
        for (const QString& text : row.summary.blindSpots)
            namesBySourceAndText[row.source][text] << row.summary.name;
    }
    QList<BlindSpot> spots;
    for (const SourceRow& source : m_sources.rows()) {
        QMap<QString, QStringList>& namesByText = namesBySourceAndText[source.source];
        for (const QString& text : source.blindSpots)
            namesByText.insert(text, {});
        for (auto spot = namesByText.cbegin(); spot != namesByText.cend(); ++spot)
            spots << BlindSpot{.sourceName = source.name(), .text = spot.key(), .pipelines = *spot};
    }
    return spots;
}

} // namespace hw
