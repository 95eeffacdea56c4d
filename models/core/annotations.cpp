#include "models/core/annotations.h"

namespace hw {
namespace {

QString silenceTarget(const QString& source, const QString& pipeline, const QString& rule) {
    return QStringList{source, pipeline, rule}.join('\n');
}

std::optional<Annotation> latestOf(const QList<Annotation>& oldestFirst, Instant at) {
    const auto later = std::ranges::upper_bound(oldestFirst, at, {}, &Annotation::time);
    return later == oldestFirst.begin() ? std::nullopt : std::optional(*std::prev(later));
}

} // namespace

void Annotations::add(const Annotation& annotation) {
    m_all.insert(annotation.key(), annotation);
    if (annotation.type == Annotation::Type::Note || annotation.type == Annotation::Type::Dismissal)
        return;
    const auto insertInto = [&annotation](QList<Annotation>& list) {
        const auto later = std::ranges::upper_bound(std::as_const(list), annotation.time, {}, &Annotation::time);
        list.insert(later - list.cbegin(), annotation);
    };
    if (annotation.type == Annotation::Type::Silence) {
        insertInto(m_silences[silenceTarget(annotation.source, annotation.pipeline, annotation.rule)]);
        return;
    }
    insertInto(m_acknowledgements[annotation.finding]);
    if (!annotation.incident.isEmpty())
        insertInto(m_acknowledgements[annotation.incident]);
}

QList<Annotation> Annotations::notes(Instant upTo) const {
    QList<Annotation> notes;
    std::ranges::copy_if(m_all, std::back_inserter(notes), [upTo](const Annotation& each) {
        return each.type == Annotation::Type::Note && each.time <= upTo;
    });
    return notes;
}

std::optional<Annotation> Annotations::acknowledgementOf(const Finding& finding, Instant at) const {
    if (m_acknowledgements.isEmpty())
        return std::nullopt;
    if (auto own = latestOf(m_acknowledgements.value(finding.key()), at))
        return own;
    auto ofIncident = latestOf(m_acknowledgements.value(finding.incident), at);
    if (!ofIncident)
        return std::nullopt;
    // Whoever took the incident in hand has not seen what has got worse, or been lost, since.
    const bool isNewLoss = finding.diagnosis.losesData && finding.opened > ofIncident->time;
    return finding.diagnosis.severity > ofIncident->severity || isNewLoss ? std::nullopt : ofIncident;
}

QList<Annotation> Annotations::silences(Instant at) const {
    QList<Annotation> inForce;
    for (const QList<Annotation>& list : m_silences) {
        if (const auto latest = latestOf(list, at); latest && latest->until > at)
            inForce << *latest;
    }
    std::ranges::sort(inForce, {}, &Annotation::key);
    return inForce;
}

std::optional<Annotation> Annotations::silenceOf(const Finding& finding, Instant at) const {
    std::optional<Annotation> longest;
    if (m_silences.isEmpty())
        return longest;
    for (const QString& target :
         {silenceTarget(finding.source, finding.pipeline, {}), silenceTarget({}, {}, finding.rule)}) {
        if (const auto latest = latestOf(m_silences.value(target), at);
            latest && latest->until > (longest ? longest->until : at))
            longest = latest;
    }
    return longest;
}

} // namespace hw
