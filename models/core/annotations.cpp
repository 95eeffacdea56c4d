#include "models/core/annotations.h"

namespace hw {
namespace {

/// A silence takes the place of an earlier one with the same target. Each that is set ahead has its own.
QString silenceTarget(const Annotation& silence) {
    const QString window = silence.from ? sortableTime(*silence.from) : QString();
    return QStringList{silence.source, silence.pipeline, silence.rule, silence.broad ? "broad" : "", window}.join(
        '\n');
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
        insertInto(m_silences[silenceTarget(annotation)]);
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
    QList<Annotation> standing;
    for (const QList<Annotation>& list : m_silences) {
        if (const auto latest = latestOf(list, at); latest && latest->until > at)
            standing << *latest;
    }
    std::ranges::sort(standing, {}, &Annotation::key);
    return standing;
}

std::optional<Annotation> Annotations::silenceOf(const Finding& finding, Instant at) const {
    std::optional<Annotation> longest;
    for (const QList<Annotation>& list : m_silences) {
        if (!list.first().covers(finding))
            continue;
        const auto latest = latestOf(list, at);
        if (latest && latest->begins() <= at && latest->until > (longest ? longest->until : at))
            longest = latest;
    }
    return longest;
}

} // namespace hw
