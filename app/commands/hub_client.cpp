#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/wiring/assembly.h"
#include "app/wiring/waiting.h"
#include "models/board/annotating.h"
#include "models/report/board_report.h"
#include "models/text/wording.h"

namespace hw::app {
namespace {

Result<QList<Annotation>> askedFor(const Options& options, const Board& board, Instant now) {
    Annotation annotation{.time = now, .text = options.text};
    if (options.command == Options::Command::Note)
        return QList{annotation};
    if (options.command == Options::Command::Silence) {
        annotation.type = Annotation::Type::Silence;
        annotation.source = options.source;
        annotation.pipeline = options.pipeline;
        annotation.rule = options.rule;
        annotation.broad = true;
        annotation.from = options.from;
        annotation.until = annotation.begins() + *options.duration;
        return QList{annotation};
    }
    annotation.type = Annotation::Type::Acknowledgement;
    annotation.severity = Health::Critical;
    return findingsNamed(board, options.source, options.pipeline, options.rule)
        .map([&](const QList<Finding>& findings) {
            QList<Annotation> each;
            for (const Finding& finding : findings)
                each.emplaceBack(annotation).finding = finding.key();
            return each;
        });
}

QString confirmationOf(const Annotation& done) {
    if (done.type == Annotation::Type::Note)
        return "Noted.";
    if (done.type == Annotation::Type::Acknowledgement)
        return "Acknowledged: " + done.subject;
    return QString("Silenced from %1 until %2: %3").arg(rfc3339(done.begins()), rfc3339(done.until), done.subject);
}

} // namespace

int runHubCheck(const Options& options) {
    Assembly assembly({.hub = options.hub});
    if (const Result<void> attached = assembly.attach(); !attached)
        return failWith(attached.error().message);
    if (options.duration)
        runFor(*options.duration);
    if (const std::optional<Failure> lost = assembly.hubLost())
        return failWith(lost->message);

    const bool simulated = assembly.feed().about().simulated;
    if (options.json)
        print(reportAsJson(assembly.board(), simulated));
    else
        print(reportAsText(assembly.board(), simulated));
    for (const Notices::Notice& notice : assembly.feed().notices().standing())
        warn(notice.headline + ". " + notice.detail);
    return exitCodeFor(assembly.board().health());
}

int runAnnotation(const Options& options) {
    Assembly assembly({.hub = options.hub});
    if (const Result<void> attached = assembly.attach(); !attached)
        return failWith(attached.error().message);
    Feed& feed = assembly.feed();
    const Instant now = feed.now();
    const auto annotations = askedFor(options, assembly.board(), now).and_then([&](const QList<Annotation>& asked) {
        return signedBy(feed.about().user, asked, assembly.board(), now);
    });
    if (!annotations)
        return failWith(annotations.error().message);

    const Result<void> stored = resultOf(feed.annotate(*annotations));
    if (!stored && stored.error().kind == Failure::Kind::Storage)
        return failWith("it is in force, but was not stored, and would not outlast a restart of the hub: " +
                        stored.error().message);
    if (!stored)
        return failWith(stored.error().message);
    for (const Annotation& annotation : *annotations)
        print(confirmationOf(annotation) + '\n');
    return 0;
}

} // namespace hw::app
