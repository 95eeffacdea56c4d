#include "models/core/update.h"

namespace hw {

Update Update::unreadable(Instant time, QString cause) {
    return {.time = time, .health = Health::Unknown, .problem = std::move(cause), .listsAll = false};
}

Update Update::unreadable(Instant time, const Failure& failure) {
    Update update = unreadable(time, failure.message);
    update.failure = failure.kind;
    return update;
}

void Update::expect(qsizetype pipelineCount, RuleCatalogue rules) {
    pipelines.reserve(pipelineCount);
    conditions.reserve(pipelineCount * std::ssize(rules));
}

void Update::addUnread(const UnreadPart& part) {
    health = worst(health, Health::Warning);
    if (!problem.isEmpty())
        problem += "; ";
    problem += part.cause.isEmpty() ? part.summary : part.cause;
    unread << part;
}

void Update::judge(const Rule& rule, const QString& pipeline, const std::optional<Diagnosis>& diagnosis,
                   std::optional<Instant> since) {
    conditions << Condition{.rule = rule.idText(),
                            .pipeline = pipeline,
                            .truth = diagnosis ? Condition::Truth::True : Condition::Truth::False,
                            .timing = rule.timing,
                            .since = since,
                            .ruleTitle = rule.title,
                            .byMajority = rule.byMajority};
    if (!diagnosis)
        return;
    Diagnosis& added = conditions.last().amendDiagnosis();
    added = *diagnosis;
    added.losesData = rule.losesData;
    if (added.role == Role::Aside)
        added.role = rule.role;
}

} // namespace hw
