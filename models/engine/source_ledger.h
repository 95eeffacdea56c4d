#pragma once

#include "models/core/update.h"
#include "models/engine/finding_case.h"
#include "models/engine/pipeline_list.h"

#include <QMap>
#include <QSet>

#include <functional>

namespace hw {

/// One source's page of the Ledger: its pipelines as they were last read, and a case for each rule that has been
/// true of one.
///
/// - A pipeline that is not `ok` has an open finding, its own or its source's, once that has lasted.
/// - A finding is resolved only when its rule was seen to be false. If its pipeline leaves, or its data goes on
///   standing for another reason, it is withdrawn.
/// - A pipeline that leaves without finishing stays as `gone`, until it is back, is dismissed or a day has passed.
class SourceLedger {
public:
    explicit SourceLedger(const QString& source = {}) { m_status.source = source; }
    /// Carries on from an earlier run.
    SourceLedger(const Verdict& last, Instant now);

    void list(const SourceStatus::Listing& listing);
    /// Those that could open a finding, or say something of one.
    QList<Condition> ofConcern(const QList<Condition>& conditions) const;
    /// Takes the Update's pipelines and conditions out of it.
    void judge(Update& update, const Rules& rules);
    /// False unless the finding is open and dismissible.
    bool dismiss(const QString& findingKey, Instant now);
    void withdrawAll(Instant now);
    /// The Verdict as things stand. A finding that has ended is in exactly one.
    Verdict takeVerdict(Update update);

    const SourceStatus& status() const { return m_status; }
    /// The open findings and those of the last hour, which may have coincided with trouble elsewhere.
    QList<const Finding*> recentFindings() const;
    /// Each open finding about a listed pipeline, with that pipeline.
    void forEachOpenFinding(const std::function<void(Finding&, const PipelineSummary&)>& visit);

private:
    using CaseKey = std::pair<QString, QString>; ///< Pipeline and rule.
    using Conditions = QHash<CaseKey, Condition>;

    void keepAnnouncedParts(Update& update) const;
    void noteReading(Update& update);
    void mergePipelines(Update& update);
    void dropGoneIfTurnedOff(const Rules& rules);
    void labelPipelines(const Rules& rules);
    void keepUnlisted(const PipelineSummary& last, const Update& update);
    void judgeGone(Update& update) const;
    QSet<QString> pipelinesWithACase(std::initializer_list<Rule> rules) const;
    void applyDismissals(Update& update);
    void advanceSystemsRules(const Update& update, const Rules& rules);
    void withdrawOvertaken(Instant now);
    void withdrawReplaced(Instant now);
    void settleDepartures(const Update& update);
    void judgeUnexplained(const Update& update, const Rules& rules);
    void judgeUnexplained(const PipelineSummary& pipeline, const Update& update, const Rules& rules);
    void softenPipeline(const Condition& condition, Health chosen);
    void advance(Condition condition, const Update& update, const FindingCase::Waits& waits,
                 const Routing& routing);
    QList<FindingCase*> casesOf(const QString& pipeline);
    void withdraw(const QString& pipeline, Instant now, const QString& exceptRule = {});

    SourceStatus m_status;
    /// Each with the health that its tracker gave it.
    PipelineList m_pipelines;
    QMap<CaseKey, FindingCase> m_cases;
    QList<Finding> m_ended;
    /// The source's own, once it has been polled.
    std::optional<Routing> m_routing;
    /// The pipelines that a rule which is turned off was true of at the last poll.
    QSet<QString> m_turnedOff;
    /// The source's addresses were edited, or it was not watched for a long time. A pipeline that the next whole
    /// list lacks is then no loss.
    bool m_expectsAnotherList = false;
};

} // namespace hw
