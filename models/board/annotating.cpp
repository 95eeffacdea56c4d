#include "models/board/annotating.h"

#include "models/text/redaction.h"
#include "models/text/wording.h"
#include "models/workspace/unread_keys.h"

namespace hw {
namespace {

using ListedSource = Situation::Source;

tl::unexpected<Failure> noSuch(const QString& noun, const QString& typed, const QStringList& known) {
    const QString nearest = nearestWord(typed, known);
    return invalid(QString("there is no %1 \"%2\"").arg(noun, excerpt(typed, 80)) +
                   (nearest.isEmpty() ? QString() : QString(": did you mean \"%1\"?").arg(nearest)));
}

Result<const ListedSource*> sourceNamed(const Situation& situation, const QString& typed) {
    if (const auto byId = situation.sources().constFind(typed); byId != situation.sources().cend())
        return &*byId;
    QStringList names;
    for (const ListedSource& source : situation.sources()) {
        if (source.status.name() == typed)
            return &source;
        names << source.status.name();
    }
    return noSuch("source", typed, names);
}

struct NamedPipeline {
    const ListedSource* source = nullptr;
    QString id;
    QString name;
};

/// With no source, it is looked for in all.
Result<NamedPipeline> pipelineNamed(const Situation& situation, const ListedSource* only, const QString& typed) {
    QList<NamedPipeline> byId;
    QList<NamedPipeline> byName;
    QStringList names;
    for (const ListedSource& source : situation.sources()) {
        if (only && only != &source)
            continue;
        for (const PipelineSummary& pipeline : source.pipelines) {
            if (pipeline.id == typed)
                byId << NamedPipeline{&source, pipeline.id, pipeline.name};
            else if (pipeline.name == typed)
                byName << NamedPipeline{&source, pipeline.id, pipeline.name};
            names << pipeline.name;
        }
    }
    const QList<NamedPipeline> found = only && !byId.isEmpty() ? byId : byId + byName;
    if (found.size() > 1)
        return invalid(QString("%1 are called \"%2\": give the source, and the pipeline's id")
                           .arg(counted(found.size(), "pipeline"), excerpt(typed, 80)));
    if (found.size() == 1)
        return found.first();
    // A finding can outlast its pipeline.
    for (const Finding& finding : only ? only->open : QList<Finding>()) {
        if (finding.pipeline == typed)
            return NamedPipeline{only, finding.pipeline, finding.subject};
    }
    return noSuch("pipeline", typed, names);
}

/// Either may be left out, and its part of the answer is then empty.
Result<NamedPipeline> placeNamed(const Situation& situation, const QString& source, const QString& pipeline) {
    const Result<const ListedSource*> listed = source.isEmpty() ? nullptr : sourceNamed(situation, source);
    if (!listed)
        return fail(listed.error());
    return pipeline.isEmpty() ? NamedPipeline{.source = *listed} : pipelineNamed(situation, *listed, pipeline);
}

Result<void> checkRule(const Board& board, const QString& rule) {
    const QStringList known = ruleIdsOf(board.systems());
    return rule.isEmpty() || known.contains(rule) ? Result<void>() : noSuch("rule", rule, known);
}

QString subjectOfSilence(const Annotation& silence, const NamedPipeline& place) {
    QString where = place.source ? place.source->status.name() : QString();
    if (!place.id.isEmpty())
        where = place.name + " on " + where;
    else if (silence.broad && silence.rule.isEmpty())
        return where.isEmpty() ? "Everything" : "Everything on " + where;
    if (silence.rule.isEmpty())
        return where;
    return where.isEmpty() ? silence.rule : silence.rule + " of " + where;
}

Result<Annotation> asLifting(Annotation made, const Annotation& asked, const Board& board) {
    for (Annotation silence : board.happenings().annotations().silences(made.time)) {
        if (std::tie(silence.source, silence.pipeline, silence.rule, silence.broad, silence.from) !=
            std::tie(asked.source, asked.pipeline, asked.rule, asked.broad, asked.from))
            continue;
        silence.time = silence.until = made.time;
        silence.author = made.author;
        silence.text = made.text;
        return silence;
    }
    return invalid("that silence is already over");
}

Result<Annotation> asSilence(Annotation made, const Annotation& asked, const Board& board) {
    const Instant now = made.time;
    const Duration length = asked.until - asked.begins();
    if (length <= 0ms || length > Annotation::longestSilence)
        return invalid("give a length with its unit, such as 45m or 2h, of up to 90d");
    if (asked.from > now + Annotation::longestSilence)
        return invalid("a silence can be set up to 90 days ahead");
    made.until = asked.from ? asked.until : now + length;
    if (made.until <= now)
        return invalid("that silence would be over already");
    if (asked.from > now)
        made.from = asked.from;

    const Result<NamedPipeline> place = checkRule(board, asked.rule).and_then([&] {
        return placeNamed(board.situation(), asked.source, asked.pipeline);
    });
    if (!place)
        return fail(place.error());
    made.source = place->source ? place->source->status.source : QString();
    made.pipeline = place->id;
    made.rule = asked.rule;
    // Where the narrow form says the same, it is used, so that a later silence takes an earlier one's place.
    const bool isOnePipeline = !made.pipeline.isEmpty() && made.rule.isEmpty();
    const bool isOneRule = made.source.isEmpty() && !made.rule.isEmpty();
    const bool isSourceItself = !asked.broad && !made.source.isEmpty() && made.rule.isEmpty();
    made.broad = !isOnePipeline && !isOneRule && !isSourceItself;
    made.subject = subjectOfSilence(made, *place);
    return made;
}

Result<Annotation> asAboutFinding(Annotation made, const Annotation& asked, const Board& board) {
    QList<Finding> open;
    for (const ListedSource& source : board.situation().sources())
        open << source.open;
    const auto finding = std::ranges::find(std::as_const(open), asked.finding, &Finding::key);
    if (finding == open.cend())
        return invalid("that finding is no longer open");
    made.finding = asked.finding;
    made.subject = finding->label();
    if (made.type == Annotation::Type::Dismissal)
        return finding->diagnosis.dismissible ? Result<Annotation>(made)
                                              : invalid("trouble that is still going on cannot be dismissed");

    made.incident = finding->incident;
    made.severity = finding->diagnosis.severity;
    for (const Finding& each : std::as_const(open)) {
        if (!made.incident.isEmpty() && each.incident == made.incident)
            made.severity = worst(made.severity, each.diagnosis.severity);
    }
    // What has got worse since the person looked is not in hand.
    made.severity = std::min(made.severity, asked.severity);
    return made;
}

Result<Annotation> checkedAnnotation(const QString& author, const Annotation& asked, const Board& board,
                                     Instant now) {
    constexpr qsizetype longestText = 2000;
    // A client's idea of the hub's time is a little off.
    constexpr Duration leeway = 5s;
    if (asked.text.size() > longestText)
        return invalid(QString("the text has more than %1 characters").arg(grouped(longestText)));
    Annotation made{.type = asked.type, .time = now, .author = author, .text = plainLine(asked.text).trimmed()};
    switch (asked.type) {
    case Annotation::Type::Acknowledgement:
    case Annotation::Type::Dismissal: return asAboutFinding(made, asked, board);
    case Annotation::Type::Silence:
        return asked.until == asked.time ? asLifting(made, asked, board) : asSilence(made, asked, board);
    case Annotation::Type::Note:
        if (asked.time > now + leeway || asked.time < Instant())
            return invalid("give a time that has passed, such as 14:05, 2026-12-25 14:05 or 20m ago");
        made.time = std::min(asked.time, now);
        return made.text.isEmpty() ? invalid("the note is empty") : Result<Annotation>(made);
    }
    return invalid("that is no note, acknowledgement, silence or dismissal");
}

} // namespace

Result<QList<Annotation>> signedBy(const QString& author, const QList<Annotation>& asked, const Board& board,
                                   Instant now) {
    constexpr qsizetype mostAtOnce = 1000;
    if (asked.isEmpty() || asked.size() > mostAtOnce)
        return invalid(QString("1 to %1 can be added at once").arg(grouped(mostAtOnce)));
    QList<Annotation> annotations;
    for (const Annotation& each : asked) {
        const Result<Annotation> made = checkedAnnotation(author, each, board, now);
        if (!made)
            return fail(made.error());
        annotations << *made;
    }
    return annotations;
}

Result<QList<Finding>> findingsNamed(const Board& board, const QString& source, const QString& pipeline,
                                     const QString& rule) {
    const Result<NamedPipeline> place =
        checkRule(board, rule).and_then([&] { return placeNamed(board.situation(), source, pipeline); });
    if (!place)
        return fail(place.error());
    if (!place->source)
        return invalid("give the source, the pipeline or both");
    QList<Finding> findings = place->source->open;
    findings.removeIf(
        [&](const Finding& each) { return each.pipeline != place->id || (!rule.isEmpty() && each.rule != rule); });
    if (!findings.isEmpty())
        return findings;
    const QString ofRule = rule.isEmpty() ? QString() : " of the rule " + rule;
    if (place->id.isEmpty())
        return invalid(QString("the source %1 has no open finding%2 of its own: name a pipeline")
                           .arg(place->source->status.name(), ofRule));
    return invalid(QString("%1 has no open finding%2").arg(place->name, ofRule));
}

} // namespace hw
