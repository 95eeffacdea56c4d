#include "ui/sources/doctor_dialog.h"

#include "models/report/checkup.h"
#include "ui/frame/saving.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace hw::ui {

DoctorDialog::DoctorDialog(const ViewContext& context, const OpenWorkspace& workspace, Trials& trials,
                           QWidget* parent)
    : FormDialog(
          context, "Doctor",
          "What each source lets Highwater read, and how to remove each blind spot. For a bug report, save the "
          "servers' replies. Secrets in them are masked, but the names of hosts, tables and jobs are not.",
          "Save the replies", parent),
      m_text(new QPlainTextEdit("Asking each source…")) {
    m_text->setReadOnly(true);
    m_text->setAccessibleName("What the doctor found");
    m_text->setFont(context.theme.font(Theme::Face::Mono));
    m_text->setTabChangesFocus(true);
    m_text->setMinimumHeight(400);
    setMinimumWidth(940);
    addWide(m_text);
    m_file = addLine("File", QDir::toNativeSeparators(QDir::home().filePath("highwater-replies.json")), {});
    submitButton().setEnabled(false);

    const QList<SourceConfig> sources = workspace.workspace().sources();
    if (sources.isEmpty())
        m_text->setPlainText("The workspace has no sources.");
    for (qsizetype place = 0; place < sources.size(); ++place) {
        const auto show = [this, &workspace, place, count = sources.size()](const Examination& examined) {
            m_examined.insert(place, examined);
            const bool isWhole = m_examined.size() == count;
            m_text->setPlainText(checkupText(m_examined.values(), this->context().board, workspace.systems()) +
                                 (isWhole ? "" : "\nStill asking the others…"));
            submitButton().setEnabled(isWhole);
        };
        whenReady(trials.examine(sources[place]), this, show);
    }
}

Result<void> DoctorDialog::submit() {
    const QString path = m_file->text().trimmed();
    if (path.isEmpty() || QFileInfo::exists(path))
        return invalid("give a File that is not there yet");
    whenReady(saveFile(path, checkupFile(m_examined.values(), m_text->toPlainText())), this,
              [this, path](const Result<void>& saved) {
                  if (saved)
                      report(Health::Ok, "Saved to " + path, "Read it before you send it.");
                  else
                      report(Health::Warning, "It was not saved", saved.error().message);
              });
    return fail(Failure::Kind::UnderWay, "Saving…");
}

} // namespace hw::ui
