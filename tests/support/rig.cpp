#include "tests/support/rig.h"

namespace hw::test {
namespace {

app::Assembly::Purpose withoutKeychain(app::Assembly::Purpose purpose) {
    purpose.secrets = std::make_shared<TypedSecrets>();
    return purpose;
}

} // namespace

Rig::Rig(bool realTime, app::Assembly::Purpose purpose)
    : assembly(withoutKeychain(std::move(purpose))), m_realTime(realTime) {
    if (!realTime)
        clock.hold(fromUnixMs(1'790'000'000'000));
    tick();
}

void Rig::annotate(const Annotation& annotation) {
    feed().annotate({annotation});
    catchUp();
}

void Rig::dismissAll() {
    for (const Finding& finding : board().openFindings())
        annotate({.type = Annotation::Type::Dismissal, .time = clock.now(), .finding = finding.key()});
}

void Rig::request(const QString& source, const Request& request) {
    feed().request(source, request);
    catchUp();
}

qsizetype runningSources(app::Assembly& assembly) {
    app::Service& service = assembly.service();
    return app::resultOf(service.engineThread().ask<qsizetype>(
        [&service] { return service.engine().supervisor().findChildren<SourceRunner*>().size(); }));
}

void Rig::watch(const QJsonArray& sources, QJsonObject settings) {
    settings["sources"] = sources;
    const auto workspace = Workspace::fromJson(settings);
    if (!workspace)
        qFatal("%s", qPrintable(workspace.error().message));
    service().watch(workspace->sources());
    catchUp();
}

void Rig::round(Duration step) {
    if (!m_realTime)
        clock.advance(step);
    assembly.waitFor(service().pollRound());
}

bool Rig::until(const std::function<bool()>& done, Duration limit) {
    for (const QDeadlineTimer deadline(limit); !deadline.hasExpired(); app::runFor(100ms)) {
        round();
        if (done())
            return true;
    }
    return false;
}

PipelineSummary Rig::pipeline(const QString& id) {
    const auto& rows = board().pipelines().rows();
    const auto found = std::ranges::find(rows, id, &AnyPipelineRow::key);
    return found == rows.end() ? PipelineSummary{.state = "absent"} : *found->summary;
}

QString Rig::rules(const QString& id) {
    QStringList names;
    for (const Finding& finding : board().openFindings()) {
        if (finding.pipeline == id)
            names << finding.rule.section('.', 1);
    }
    names.sort();
    return names.join(' ');
}

Diagnosis Rig::finding(const QString& id, const QString& rule) {
    for (const Finding& finding : board().openFindings()) {
        if (finding.pipeline == id && finding.rule.endsWith('.' + rule))
            return finding.diagnosis;
    }
    return {Health::Ok};
}

Trace Rig::trace(const QString& pipeline, const QString& name) {
    const TimeRange lastDay{feed().now() - 24h, feed().now()};
    return app::resultOf(feed().trace({{source().source, pipeline, name}}, lastDay, 1'000'000)).first();
}

double Rig::latest(const QString& pipeline, const QString& name) {
    const Trace found = trace(pipeline, name);
    return !found.isEmpty() && found.last().open ? found.last().value : qQNaN();
}

} // namespace hw::test
