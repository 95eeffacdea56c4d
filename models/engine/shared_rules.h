#pragma once

#include "models/core/shared_catalogue.h"
#include "models/core/update.h"

/// The rules that hold for every system. They make sure that whatever is not `ok` reaches a person.
namespace hw::shared_rules {

/// The state of a pipeline that its server no longer lists, and how long it is shown.
constexpr QLatin1String goneState("gone");
constexpr Duration goneShownFor = 24h;

/// A source that cannot be read, or only in part, is one finding however many pipelines that hides.
void judgeSource(const SourceStatus& status, qsizetype pipelines, Update& update);
/// Whether that diagnosis of a partly readable source is about the part.
bool namesPart(const Diagnosis& diagnosis, const UnreadPart& part);

Diagnosis diagnoseGone(const PipelineSummary& pipeline, const SourceStatus& status);
/// For a pipeline that is not `ok`, when none of its system's rules says why.
Diagnosis diagnoseUnexplained(const PipelineSummary& pipeline);

/// The pipeline with nothing that it showed when it was last read.
PipelineSummary lostFromSight(PipelineSummary pipeline, const QString& cause);
PipelineSummary vanished(PipelineSummary pipeline);
/// Turns a pipeline unknown if it is called `ok` with neither evidence nor a blind spot to say why there is none.
void requireEvidence(PipelineSummary& pipeline);

} // namespace hw::shared_rules
