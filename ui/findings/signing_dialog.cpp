#include "ui/findings/signing_dialog.h"

#include "models/board/annotating.h"
#include "models/board/wide_silences.h"

#include <QMessageBox>
#include <QPushButton>

namespace hw::ui {
namespace {

/// A hub signs with the token's name, whatever this is.
QString userName() {
    return qEnvironmentVariable("USER",
                                qEnvironmentVariable("USERNAME", qEnvironmentVariable("LOGNAME", "the operator")));
}

void sayNotStored(const ViewContext& context, const Failure& failure) {
    emit context.navigator.noticeWanted(Health::Warning, "That is in force, but was not stored",
                                        sentence(failure.message) + " It may not outlast a restart.");
}

void askBeforeLifting(const ViewContext& context, const Annotation& silence, QWidget* parent) {
    auto* question = new QMessageBox(QMessageBox::NoIcon, "Lift silence", {}, QMessageBox::Cancel, parent);
    question->setTextFormat(Qt::PlainText);
    question->setText(
        QString("This silence of %1's covers more than this finding: %2. Lifting it lets all their alerts out.")
            .arg(silence.author, silence.subject));
    question->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(question->addButton("Lift it for all", QMessageBox::DestructiveRole), &QPushButton::clicked,
                     question, [&context, silence] { liftSilences(context, {silence}); });
    question->open();
}

} // namespace

QString SigningDialog::reachOfSilence(const ViewContext& context) {
    if (context.feed.about().hub.isEmpty())
        return "This silence is this machine's alone: any other Highwater still sends its alerts.";
    return "This silence is the hub's, and shows on every screen.";
}

Result<void> SigningDialog::submit() {
    Feed& feed = context().feed;
    if (context().replay.confined())
        return invalid("an incident file is opened read-only");
    const Instant now = feed.now();
    const auto checked = annotations(now).and_then(
        [&](const QList<Annotation>& asked) { return signedBy(userName(), asked, context().board, now); });
    if (!checked)
        return fail(checked.error());
    submitButton().setEnabled(false);
    whenReady(feed.annotate(*checked), this, [this](const Result<void>& stored) {
        submitButton().setEnabled(true);
        if (!stored && stored.error().kind != Failure::Kind::Storage) {
            report(Health::Warning, "That was not confirmed", stored.error().message);
            return;
        }
        if (!stored)
            sayNotStored(context(), stored.error());
        done(Accepted);
    });
    return fail(Failure::Kind::UnderWay, "Saving…");
}

void liftSilences(const ViewContext& context, QList<Annotation> silences) {
    for (Annotation& silence : silences) {
        silence.time = silence.until = std::max(context.feed.now(), silence.time);
        silence.author = userName();
        silence.text.clear();
    }
    whenReady(context.feed.annotate(silences), &context.navigator, [&context](const Result<void>& stored) {
        if (!stored && stored.error().kind == Failure::Kind::Storage)
            sayNotStored(context, stored.error());
        else if (!stored)
            emit context.navigator.noticeWanted(Health::Warning, "The silence was not lifted",
                                                sentence(stored.error().message));
    });
}

void liftSilenceOf(const ViewContext& context, const FindingRow& finding, QWidget* parent) {
    if (finding.silence->broad && isWide(*finding.silence)) {
        askBeforeLifting(context, *finding.silence, parent);
        return;
    }
    QList<Annotation> silences;
    for (const FindingRow& each : context.board.incidentOf(finding).findings()) {
        if (each.silence && each.silence->time == finding.silence->time && !silences.contains(*each.silence))
            silences << *each.silence;
    }
    liftSilences(context, silences);
}

} // namespace hw::ui
