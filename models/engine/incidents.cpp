#include "models/engine/incidents.h"

#include "models/core/shared_catalogue.h"
#include "models/flows/hold_up.h"

namespace hw {
namespace {

bool beganBefore(const Finding* a, const Finding* b) {
    return std::tie(a->opened, a->source, a->pipeline, a->rule) <
           std::tie(b->opened, b->source, b->pipeline, b->rule);
}

/// The worst, and of those the first.
const Finding* foremost(const QList<const Finding*>& findings) {
    const auto found = std::ranges::min_element(findings, [](const Finding* a, const Finding* b) {
        if (a->diagnosis.severity != b->diagnosis.severity)
            return a->diagnosis.severity > b->diagnosis.severity;
        return beganBefore(a, b);
    });
    return found == findings.end() ? nullptr : *found;
}

bool isSameFinding(const Finding& a, const Finding& b) {
    return a.since == b.since && a.rule == b.rule && a.pipeline == b.pipeline && a.source == b.source;
}

} // namespace

Incidents::Incidents(const FlowMap& map, const Situation& situation, const Verdict* fresh) : m_map(map) {
    for (const Situation::Source& source : situation.sources()) {
        for (const Finding& finding : source.open)
            m_earlier[{finding.source, finding.pipeline}] << &finding;
        const bool isFresh = fresh && fresh->source == source.status.source;
        for (const Finding& finding : isFresh ? fresh->findings : source.open) {
            if (finding.ended)
                continue;
            m_byPipeline[{finding.source, finding.pipeline}] << &finding;
            if (finding.diagnosis.role == Role::Outage)
                m_outages[finding.source] << &finding;
            if (const QString server = blamedServer(finding); !server.isEmpty()) {
                const Finding*& first = m_firstByCause[{server, finding.diagnosis.cause}];
                if (!first || beganBefore(&finding, first))
                    first = &finding;
            }
        }
    }
}

const Endpoint* Incidents::blamedEndpoint(const Finding& finding) const {
    const Role role = finding.diagnosis.role;
    if (role != Role::InputFails && role != Role::OutputFails)
        return nullptr;
    const Stage* stage = m_map.find(finding.source, finding.pipeline);
    if (!stage)
        return nullptr;
    const QList<Endpoint>& endpoints = role == Role::InputFails ? stage->transit().reads : stage->transit().writes;
    return endpoints.isEmpty() || m_map.serverOf(endpoints.first()).isEmpty() ? nullptr : &endpoints.first();
}

QString Incidents::blamedServer(const Finding& finding) const {
    if (const Endpoint* blamed = blamedEndpoint(finding))
        return m_map.serverOf(*blamed);
    const Diagnosis& diagnosis = finding.diagnosis;
    // A server that refuses a login is up, so that is never the same cause as its being out of reach.
    return diagnosis.role == Role::Stop && !diagnosis.server.isEmpty() ? "refused by " + diagnosis.server
                                                                       : QString();
}

const Finding* Incidents::stopOf(const Stage* stage, const Finding& except) const {
    if (!stage)
        return nullptr;
    QList<const Finding*> stops = m_byPipeline.value({stage->source, stage->summary->id});
    stops.removeIf(
        [&](const Finding* each) { return !stopsData(each->diagnosis.role) || isSameFinding(*each, except); });
    return foremost(stops);
}

const Finding* Incidents::outageAt(const QStringList& sources) const {
    QList<const Finding*> outages;
    for (const QString& source : sources)
        outages << m_outages.value(source);
    return foremost(outages);
}

const Finding* Incidents::whyLate(const Finding& finding, const Stage& stage) const {
    const Stages upstream = withAllBefore(m_map, {&stage});
    // Worse trouble that comes later is not why it became late.
    if (const Finding* earlier = earlierSelf(finding); earlier && earlier->follows) {
        for (const Stage* each : upstream) {
            if (const Finding* stop = stopOf(each, finding); stop && stop->key() == earlier->follows->key)
                return stop;
        }
    }
    const Stage* holdUp = holdUpAmong(m_map, upstream);
    if (!holdUp)
        return nullptr;
    if (const Finding* stop = stopOf(holdUp, finding))
        return stop;
    // Without such a finding, the stage that is late first, or that cannot be seen, stands for the rest.
    QList<const Finding*> others = m_byPipeline.value({holdUp->source, holdUp->summary->id});
    others.removeIf([&](const Finding* each) {
        const bool tellsOfDelay = each->diagnosis.role == Role::Late || each->rule == shared_rules::unknown.id;
        return !tellsOfDelay || isSameFinding(*each, finding);
    });
    if (holdUp->transit().hold == Transit::Hold::Unseen)
        others << m_byPipeline.value({holdUp->source, QString()});
    return foremost(others);
}

/// Only the warnings before a loss show that it came of the reader's stop. Otherwise it may be what stopped the
/// reader.
const Finding* Incidents::whyLost(const Finding& finding, const Stage& stage) const {
    const Finding* stop = stopOf(m_map.readerOf(stage), finding);
    if (!stop || stop->diagnosis.role == Role::InputFails)
        return nullptr;
    const auto followsStop = [stop](const Finding* each) {
        return each->follows && each->follows->key == stop->key();
    };
    return std::ranges::any_of(m_earlier.value({finding.source, finding.pipeline}), followsStop) ? stop : nullptr;
}

const Finding* Incidents::causeOf(const Finding& finding) const {
    const Diagnosis& diagnosis = finding.diagnosis;
    if (diagnosis.role == Role::Symptom)
        return outageAt(diagnosis.server.isEmpty() ? QStringList{finding.source}
                                                   : m_map.sourcesAt({.addresses = {diagnosis.server}}));
    const Stage* stage = m_map.find(finding.source, finding.pipeline);
    if (!stage)
        return nullptr;
    if (diagnosis.role == Role::Late)
        return whyLate(finding, *stage);
    if (diagnosis.role == Role::Stop && diagnosis.losesData)
        return whyLost(finding, *stage);
    if (diagnosis.role == Role::Repeat) {
        QList<const Finding*> rewinds = m_byPipeline.value({finding.source, finding.pipeline});
        rewinds.removeIf([](const Finding* each) { return each->diagnosis.role != Role::Rewind; });
        return foremost(rewinds);
    }
    if (diagnosis.role == Role::Unread || diagnosis.role == Role::Backlog) {
        const Stage* reader = m_map.readerOf(*stage);
        if (const Finding* stop = stopOf(reader, finding))
            return stop;
        // A reader whose server is gone has let go of its place for that reason.
        if (const Finding* outage = reader ? outageAt({reader->source}) : nullptr)
            return outage;
        return diagnosis.role == Role::Backlog ? stopOf(stage, finding) : nullptr;
    }

    const Stage* holder = diagnosis.role == Role::InputFails ? m_map.holderOf(*stage) : nullptr;
    if (const Finding* stop = stopOf(holder, finding); stop && stop->diagnosis.role == Role::Stop)
        return stop;
    const Endpoint* blamed = blamedEndpoint(finding);
    return blamed ? outageAt(m_map.sourcesAt(*blamed)) : nullptr;
}

const Finding* Incidents::firstWithTheSameCause(const Finding& finding) const {
    const Finding* first = nullptr;
    if (finding.diagnosis.role == Role::Outage)
        first = outageAt({finding.source});
    else if (const QString server = blamedServer(finding); !server.isEmpty())
        first = m_firstByCause.value({server, finding.diagnosis.cause});
    return first && !isSameFinding(*first, finding) ? first : nullptr;
}

const Finding* Incidents::earlierSelf(const Finding& finding) const {
    for (const Finding* earlier : m_earlier.value({finding.source, finding.pipeline})) {
        if (isSameFinding(*earlier, finding))
            return earlier;
    }
    return nullptr;
}

Incidents::Place Incidents::placeOf(const Finding& finding, QList<const Finding*> path) const {
    const Finding* earlier = earlierSelf(finding);
    if (finding.ended && earlier && !earlier->incident.isEmpty())
        return {earlier->incident, earlier->follows};

    path << &finding;
    const Finding* cause = causeOf(finding);
    const Finding* head = cause ? cause : firstWithTheSameCause(finding);
    const auto isHead = [head](const Finding* each) { return isSameFinding(*each, *head); };
    if (head && std::ranges::none_of(path, isHead)) {
        // A server that cannot be read may itself be what is down, and so be why its neighbours report an outage.
        const bool mayBeTheCause = finding.pipeline.isEmpty() && head->source == finding.source;
        const Finding::Link link{.key = head->key(), .label = head->label(), .isCause = cause && !mayBeTheCause};
        return {placeOf(*head, path).incident, link};
    }
    // What it followed has ended, and it has had no other cause since.
    if (earlier && earlier->follows && earlier->diagnosis.cause == finding.diagnosis.cause) {
        Finding::Link link = *earlier->follows;
        link.isOver = std::ranges::none_of(m_byPipeline.value(Finding::pipelineInKey(link.key)),
                                           [&](const Finding* each) { return each->key() == link.key; });
        return {earlier->incident, link};
    }
    return {finding.id(), std::nullopt};
}

bool Incidents::join(QList<Finding>& findings) const {
    QList<Place> places;
    for (const Finding& finding : std::as_const(findings))
        places << placeOf(finding, {});
    bool changed = false;
    for (qsizetype at = 0; at < findings.size(); ++at) {
        const Place& place = places.at(at);
        if (findings.at(at).incident == place.incident && findings.at(at).follows == place.follows)
            continue;
        findings[at].incident = place.incident;
        findings[at].follows = place.follows;
        changed = true;
    }
    return changed;
}

} // namespace hw
