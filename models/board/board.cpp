#include "models/board/board.h"

#include "models/text/wording.h"

namespace hw {

Board::Board(Systems systems, Feed& feed)
    : m_systems(std::move(systems)), m_present(feed.now()), m_flows(m_systems) {
    for (const System& system : std::as_const(m_systems))
        m_models[system.type] = system.makeModels();
    connect(&feed, &Feed::startedOver, this, &Board::startOver);
    connect(&feed, &Feed::listed, this, &Board::list);
    connect(&feed, &Feed::unlisted, this, &Board::unlist);
    connect(&feed, &Feed::judged, this, &Board::apply);
    connect(&feed, &Feed::ticked, this, &Board::setPresent);
    connect(&feed, &Feed::recalled, this, [this](const Happenings& happenings) {
        m_happenings = happenings;
        refreshFindings();
    });
    connect(&feed, &Feed::annotated, this, [this](const Annotation& annotation) {
        m_happenings.annotations().add(annotation);
        refreshFindings();
    });
}

Board::Board(Instant present) : m_present(present) {}

void Board::startOver(Instant now) {
    const Situation before = shown();
    QSet<QString> withFindings;
    for (const Finding& finding : m_findings.rows())
        withFindings << finding.source;
    m_live = m_then = {};
    m_past.reset();
    m_happenings = {};
    m_present = now;
    for (const QString& source : std::as_const(withFindings))
        m_findings.replace(source, {});
    displayAll(before, {});
}

void Board::list(const QString& id, const SourceStatus::Listing& listing) {
    m_live.list(id, listing);
    if (m_past)
        return;
    const SourceStatus& status = m_live.sources().constFind(id)->status;
    m_sources.replace(id, {SourceRow{status}});
    m_flows.describe(status);
    emit changed(id);
}

void Board::unlist(const QString& id) {
    m_live.remove(id);
    if (!m_past)
        remove(id);
}

void Board::remove(const QString& source) {
    for (auto& [type, models] : m_models)
        models->forget(source);
    displayFindings(source, {});
    m_pipelines.replace(source, {});
    m_flows.forget(source);
    m_sources.replace(source, {});
    emit changed(source);
}

void Board::apply(const Verdict& verdict) {
    m_happenings.add(verdict.findings, verdict.update.events);
    m_present = std::max(m_present, verdict.update.time);
    // A source that has moved to other servers is listed again before its old findings are retired.
    const bool isOfListedSource = !verdict.retired && m_live.sources().contains(verdict.source);
    if (isOfListedSource)
        m_live.apply(verdict);
    if (m_past)
        return;
    if (isOfListedSource) {
        display(verdict);
    } else {
        displayFindings(verdict.source, {});
        emit changed(verdict.source);
    }
}

void Board::display(const Verdict& verdict) {
    const SourceStatus& status = verdict.status;
    m_sources.replace(verdict.source, {SourceRow{status}});
    displayFindings(verdict.source, verdict.findings);
    if (const System* system = findSystem(m_systems, status.type())) {
        QList<AnyPipelineRow> pipelines;
        pipelines.reserve(verdict.update.pipelines.size());
        for (const PipelineRow& row : pipelineRowsOf(verdict))
            pipelines << AnyPipelineRow{row, system->pipelineKind, status.name()};
        m_pipelines.replace(verdict.source, std::move(pipelines));
        m_models.at(system->type)->apply(verdict);
        m_flows.apply(verdict);
    }
    emit changed(verdict.source);
}

void Board::displayFindings(const QString& source, const QList<Finding>& open) {
    constexpr qsizetype mostEnded = 1'000;
    const Annotations& annotations = m_happenings.annotations();
    // Of two rows with one key the model takes the first, so open findings go before their ended copies.
    QList<FindingRow> rows;
    rows.reserve(open.size());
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
    m_findings.replace(source, std::move(rows));
}

void Board::refreshFindings() {
    QHash<QString, QList<Finding>> open;
    for (const Finding& finding : m_happenings.findings())
        open[finding.source];
    for (const Finding& finding : m_findings.rows())
        open[finding.source] << finding;
    for (auto source = open.cbegin(); source != open.cend(); ++source)
        displayFindings(source.key(), *source);
    emit allChanged();
}

void Board::showPast(const QList<Verdict>& verdicts, Instant time) {
    const Situation before = shown();
    m_past = time;
    m_then = {};
    for (const Verdict& verdict : verdicts)
        m_then.apply(verdict);
    displayAll(before, verdicts);
}

void Board::showPresent() {
    if (!m_past)
        return;
    const Situation before = std::exchange(m_then, {});
    m_past.reset();
    displayAll(before, m_live.verdicts());
}

void Board::displayAll(const Situation& before, const QList<Verdict>& verdicts) {
    const QMap<QString, Situation::Source>& after = shown().sources();
    for (auto old = before.sources().begin(); old != before.sources().end(); ++old) {
        if (after.value(old.key()).status.type() != old->status.type() || !after.contains(old.key()))
            remove(old.key());
    }
    for (Verdict verdict : verdicts) {
        const auto& records = after.constFind(verdict.source)->records;
        for (const auto& identity : before.sources().value(verdict.source).records.keys()) {
            if (!records.contains(identity))
                verdict.update.records << Record::stored(identity.first, identity.second, {});
        }
        display(verdict);
    }
    refreshFindings();
    emit timeChanged();
}

void Board::setPresent(Instant time) {
    m_present = time;
    QList<Annotation> inForce = m_happenings.annotations().silences(time);
    inForce.removeIf([time](const Annotation& silence) { return silence.begins() > time; });
    const bool silencesChanged = inForce != m_silencesInForce;
    m_silencesInForce = inForce;
    if (!m_past && silencesChanged)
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

FlowTable& Board::flows() const {
    m_flows.refresh();
    return m_flows;
}

Tally Board::flowTally() const {
    return m_flows.tally();
}

Health Incident::health() const {
    if (others.isEmpty() || urgency(head.health()) <= urgency(others.first().health()))
        return head.health();
    return others.first().health();
}

QList<Incident> Board::openIncidents() const {
    QList<Incident> incidents;
    QHash<QString, qsizetype> places;
    for (const FindingRow& finding : openFindings()) {
        const qsizetype place = places.value(finding.incident, incidents.size());
        if (place == incidents.size())
            incidents.emplaceBack();
        // Findings in older files have no incident.
        if (!finding.incident.isEmpty())
            places.insert(finding.incident, place);
        incidents[place].others << finding;
    }
    for (Incident& incident : incidents) {
        QSet<QString> keys;
        for (qsizetype at = 0; incident.others.size() > 1 && at < incident.others.size(); ++at)
            keys << incident.others.at(at).key();
        const auto head =
            std::ranges::min_element(std::as_const(incident.others), {}, [&keys](const FindingRow& each) {
                return each.follows && keys.contains(each.follows->key);
            });
        incident.head = incident.others.takeAt(head - incident.others.cbegin());
    }
    return incidents;
}

Incident Board::incidentOf(const FindingRow& finding) const {
    for (const Incident& incident :
         finding.ended || finding.incident.isEmpty() ? QList<Incident>() : openIncidents()) {
        if (incident.head.incident == finding.incident)
            return incident;
    }
    return {.head = finding};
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
        if (const auto cause = m_happenings.findings().constFind(finding.follows.value_or(Finding::Link()).key);
            cause != m_happenings.findings().cend())
            markers << Marker{cause->since, cause->label(), cause->diagnosis.summary};
        else if (finding.coincidence)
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

QList<SourceRow> Board::sourcesWorseThanTheirPipelines() const {
    QList<SourceRow> sources;
    for (const SourceRow& row : m_sources.rows()) {
        if (shown().sources().value(row.source).worseThanItsPipelines())
            sources << row;
    }
    return sources;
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
        for (const QString& text : row.summary->blindSpots)
            namesBySourceAndText[row.source][text]
                << (row.summary->transit.isStage ? row.summary->name : row.kind() + ' ' + row.summary->name);
    }
    QList<BlindSpot> spots;
    for (const SourceRow& source : m_sources.rows()) {
        QMap<QString, QStringList>& namesByText = namesBySourceAndText[source.source];
        namesByText.insert(flows().gapsOf(source.source));
        for (const QString& text : source.blindSpots)
            namesByText.insert(text, {});
        for (auto spot = namesByText.cbegin(); spot != namesByText.cend(); ++spot)
            spots << BlindSpot{.sourceName = source.name(), .text = spot.key(), .pipelines = *spot};
    }
    return spots;
}

} // namespace hw
