#include "ui/sources/source_dialog.h"

#include "models/text/wording.h"
#include "ui/widgets/parts.h"

#include <QDialogButtonBox>
#include <QLineEdit>
#include <QScreen>
#include <QScrollArea>

namespace hw::ui {
namespace {

QStringList titlesOf(const Systems& systems) {
    QStringList titles;
    for (const System& system : systems)
        titles << system.title;
    return titles;
}

QHBoxLayout* labelledRow(const QString& text, QWidget* editor) {
    QLabel* label = plainLabel(text, Theme::Face::Body, true);
    label->setFixedWidth(SourceForm::labelWidth);
    label->setBuddy(editor);
    return rowOf({label, editor}, 8);
}

} // namespace

SourceDialog::SourceDialog(const Theme& theme, OpenWorkspace& workspace, Trials& trials, const QJsonObject& keys,
                           QString id, QWidget* parent)
    : QDialog(parent),
      m_workspace(workspace),
      m_trials(trials),
      m_id(std::move(id)),
      m_types(new Segments("Kind of source", titlesOf(workspace.systems()))),
      m_name(new QLineEdit(keys["name"].toString())),
      m_scroll(scrollAround(new QWidget)),
      m_more(linkButton({})),
      m_keychainNote(new TextBlock(theme, Theme::Face::Small, true, 2)),
      m_outcome(new Banner(theme, true, 5)) {
    const bool editing = !m_id.isEmpty();
    setWindowTitle(editing ? "Edit source" : "Add source");
    setAttribute(Qt::WA_DeleteOnClose);
    m_name->setObjectName("name");
    m_name->setPlaceholderText("What your team calls it");

    QVBoxLayout* fields = columnOf({}, 8);
    QHBoxLayout* kind = labelledRow("Kind", m_types);
    kind->addStretch(1);
    fields->addLayout(kind);
    fields->addLayout(labelledRow("Name", m_name));
    for (const System& system : workspace.systems()) {
        if (system.type == SourceConfig{keys}.type())
            m_types->choose(static_cast<int>(m_forms.size()));
        m_forms << new SourceForm(system, keys, editing);
        fields->addWidget(m_forms.last());
        connect(m_forms.last(), &SourceForm::edited, this, [this] { report(Health::Unknown, {}, {}); });
    }
    fields->addLayout(labelledRow({}, widgetAround(rowOf({m_more, nullptr}))));
    fields->addStretch(1);
    m_types->setEnabled(!editing);
    m_advanced = form().usesAdvanced();
    m_scroll->widget()->setLayout(fields);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    auto* testButton = new QPushButton("Test connection");
    testButton->setAutoDefault(false);
    QPushButton* save = buttons->addButton(editing ? "Save" : "Add", QDialogButtonBox::AcceptRole);
    QVBoxLayout* column =
        columnOf({plainLabel(windowTitle(), Theme::Face::Title), m_scroll, m_keychainNote, m_outcome}, 12);
    column->addLayout(rowOf({testButton, nullptr, buttons}));
    column->setContentsMargins(Theme::pageMargin, Theme::padding, Theme::pageMargin, Theme::padding);
    setLayout(column);
    save->setDefault(true);
    m_outcome->hide();

    connect(m_types, &Segments::chosen, this, &SourceDialog::showForm);
    connect(m_more, &QPushButton::clicked, this, [this] {
        m_advanced = !m_advanced;
        showForm();
    });
    connect(testButton, &QPushButton::clicked, this, &SourceDialog::test);
    connect(buttons, &QDialogButtonBox::accepted, this, &SourceDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &SourceDialog::reject);
    const auto showKeychain = [this] {
        m_keychainNote->setText(
            m_workspace.keychain().available() == false
                ? "No keychain is available, so a password is kept in memory only, until Highwater closes."
                : "A password goes to the system's keychain, never into the workspace file.");
    };
    connect(&workspace.keychain(), &Keychain::availabilityKnown, this, showKeychain);
    showKeychain();
    workspace.keychain().probe();
    resize(640, 400);
    showForm();
    m_name->setFocus();
}

void SourceDialog::showForm() {
    for (SourceForm* each : std::as_const(m_forms)) {
        if (each != &form() && each->isVisible())
            form().takeTypedFrom(*each);
        each->setVisible(each == &form());
        each->showAdvanced(m_advanced);
    }
    m_more->setText(m_advanced ? "Fewer settings" : "TLS and more settings");
    report(Health::Unknown, {}, {});
    fitHeight();
}

void SourceDialog::fitHeight() {
    QMetaObject::invokeMethod(
        this,
        [this] {
            layout()->activate();
            const int wanted =
                height() - m_scroll->height() + m_scroll->widget()->layout()->sizeHint().height() + 4;
            setHeightOnScreen(*this, std::min(wanted, screen()->availableGeometry().height() * 9 / 10));
        },
        Qt::QueuedConnection);
}

Result<SourceConfig> SourceDialog::draft() const {
    const auto target = m_workspace.onDisk();
    if (!target)
        return fail(target.error());
    QJsonObject keys = form().keys();
    keys["name"] = m_name->text().trimmed();
    SourceConfig source = target->configFor(target->identified(keys, m_id));
    return m_trials.check(source).map([&source] { return source; });
}

void SourceDialog::report(Health health, const QString& headline, const QString& detail) {
    m_outcome->say(health, headline, sentence(detail));
    if (headline.isEmpty())
        m_test.cancel();
    if (headline.isEmpty() && m_outcome->isHidden())
        return;
    m_outcome->setVisible(!headline.isEmpty());
    fitHeight();
}

void SourceDialog::test() {
    const auto source = draft();
    if (!source) {
        report(Health::Warning, "This cannot be tested yet", source.error().message);
        return;
    }
    report(Health::Unknown, "Testing…", {});
    m_test.await(m_trials.pollOnce(*source, form().passwords(*source)),
                 [this](const Update& update) { showOutcome(update); });
}

void SourceDialog::showOutcome(const Update& update) {
    const QString found = "Found " + counted(update.pipelines.size(), system().pipelineKind);
    if (update.health == Health::Ok)
        report(Health::Ok, "Connected", update.remark.isEmpty() ? found : found + "; " + update.remark);
    else if (update.health == Health::Warning)
        report(Health::Warning, "Connected, but only part of it can be read", update.problem);
    else
        report(Health::Critical, "It cannot be read", update.problem);
}

void SourceDialog::accept() {
    const auto saved = draft().and_then([this](const SourceConfig& source) -> Result<void> {
        return source.name().isEmpty() ? invalid("give the source a name")
                                       : m_workspace.put(source.keys, form().passwords(source));
    });
    if (saved)
        QDialog::accept();
    else
        report(Health::Warning, "This was not saved", saved.error().message);
}

} // namespace hw::ui
