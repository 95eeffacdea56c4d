#include "ui/widgets/deeds.h"

#include "models/report/story.h"
#include "models/workspace/routing_keys.h"
#include "ui/widgets/command_preview.h"

#include <QAbstractItemView>
#include <QDesktopServices>
#include <QMenu>

namespace hw::ui {
namespace {

void addAnnotations(const ViewContext& context, const FindingRow& finding, QList<Deed>& deeds) {
    Navigator& navigator = context.navigator;
    const auto asks = [&navigator, finding](Annotation::Type type) {
        return [&navigator, finding, type] { emit navigator.annotationWanted(type, finding); };
    };
    const auto isAcknowledged = [](const FindingRow& each) { return each.acknowledgement.has_value(); };
    if (!finding.acknowledgement ||
        !std::ranges::all_of(context.board.incidentOf(finding).findings(), isAcknowledged))
        deeds << Deed{Deed::Kind::Acknowledge, "Acknowledge", asks(Annotation::Type::Acknowledgement)};
    if (finding.silence)
        deeds << Deed{Deed::Kind::Silence, "Lift silence",
                      [&navigator, finding] { emit navigator.liftingWanted(finding); }};
    else
        deeds << Deed{Deed::Kind::Silence, "Silence", asks(Annotation::Type::Silence)};
    if (finding.diagnosis.dismissible)
        deeds << Deed{Deed::Kind::Dismiss, "Dismiss", asks(Annotation::Type::Dismissal)};
}

void addRunbook(const QString& address, QList<Deed>& deeds) {
    // A hub or an incident file could give any text.
    if (isWebAddress(address))
        deeds << Deed{Deed::Kind::Runbook, "Runbook", [address] { QDesktopServices::openUrl(QUrl(address)); }};
}

void addCommands(const QList<Command>& commands, QWidget* window, QList<Deed>& deeds) {
    for (const Command& command : commands)
        deeds << Deed{Deed::Kind::Command, "Copy: " + command.title,
                      [window, command] { previewAndCopy(window, command); }};
}

} // namespace

QList<Deed> deedsFor(const ViewContext& context, const FindingRow& finding, QWidget* window) {
    QList<Deed> deeds;
    if (!finding.ended && context.mayAct())
        addAnnotations(context, finding, deeds);
    if (const QString details = finding.diagnosis.details; !details.isEmpty())
        deeds << Deed{Deed::Kind::Details, "Details", [window, details] {
                          previewAndCopy(window, {"Details", details}, "This is what the finding has no room for.");
                      }};
    addRunbook(finding.runbook, deeds);
    if (!finding.ended)
        addCommands(finding.diagnosis.commands, window, deeds);
    return deeds;
}

QList<Deed> deedsFor(const ViewContext& context, const QString& source, const QString& pipeline, QWidget* window,
                     const QList<Command>& commands) {
    const AnyPipelineRow* row = context.board.pipelines().find(source, pipeline);
    if (!row)
        return {};
    Navigator& navigator = context.navigator;
    const QList<FindingRow> findings = causesFirst(context.board.openFindings(source, pipeline));
    QList<Deed> deeds;
    if (findings.isEmpty()) {
        if (context.mayAct())
            deeds << Deed{Deed::Kind::Silence, "Silence",
                          [&navigator, source, pipeline] { emit navigator.silenceWanted(source, pipeline); }};
        addRunbook(row->summary->runbook, deeds);
    } else {
        deeds = deedsFor(context, findings.first(), window);
    }
    // A pipeline that is gone has no details left to make a command from.
    if (findings.value(0).diagnosis.commands.isEmpty() && row->summary->state != "gone")
        addCommands(commands, window, deeds);
    if (context.feed.about().isLocal())
        deeds << Deed{Deed::Kind::Settings, "Thresholds and labels",
                      [&navigator, source, pipeline] { emit navigator.thresholdsWanted(source, pipeline); }};
    return deeds;
}

void offerDeeds(QAbstractItemView& view, const std::function<QList<Deed>(const QModelIndex&)>& deedsAt) {
    view.setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(&view, &QWidget::customContextMenuRequested, &view, [&view, deedsAt](QPoint place) {
        auto* menu = new QMenu(&view);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const Deed& deed : view.currentIndex().isValid() ? deedsAt(view.currentIndex()) : QList<Deed>())
            menu->addAction(plainLine(deed.title).replace('&', "&&") + "…", &view, deed.run);
        menu->addSeparator();
        menu->addActions(view.actions());
        menu->popup(view.viewport()->mapToGlobal(place));
    });
}

void offerDeeds(const ViewContext& context, QAbstractItemView& view) {
    offerDeeds(view, [&context, &view](const QModelIndex& row) {
        return deedsFor(context, row.data(SourceRole).toString(), row.data(KeyRole).toString(), view.window());
    });
}

QList<FindingRow> causesFirst(QList<FindingRow> findings) {
    QStringList keys;
    for (const FindingRow& finding : std::as_const(findings))
        keys << finding.key();
    std::ranges::stable_partition(findings, [&keys](const FindingRow& finding) {
        return !finding.follows || !finding.follows->isCause || !keys.contains(finding.follows->key);
    });
    return findings;
}

QStringList attendanceOf(const ViewContext& context, const FindingRow& finding) {
    const auto when = [&context](Instant time) {
        return datedText(time, context.time.zone(), context.board.time());
    };
    QStringList sentences;
    if (finding.acknowledgement)
        sentences << sentence("Acknowledged at " + when(finding.acknowledgement->time) + " by " +
                              signedText(*finding.acknowledgement));
    if (finding.silence)
        sentences << sentence("Silenced until " + when(finding.silence->until) + " by " +
                              signedText(*finding.silence));
    return sentences;
}

} // namespace hw::ui
