#include "ui/replications/compare_window.h"

#include "ui/widgets/parts.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

namespace hw::ui {

CompareWindow::CompareWindow(const ViewContext& context, const QStringList& files, QWidget* parent)
    : QDialog(parent),
      m_kind(new Segments("What to compare", {"Two servers", "Two files"})),
      m_form(new QFormLayout),
      m_panel(new CheckpointPanel(context)) {
    using couchdb::Comparison;
    setWindowTitle("Compare checkpoints");
    setAttribute(Qt::WA_DeleteOnClose);
    addInput("Source server", "http://user:password@hq.example.com:5984", &Comparison::sourceUrl, false);
    addInput("Target server", "http://user:password@dr.example.com:5984", &Comparison::targetUrl, false);
    addInput("Database", {}, &Comparison::database, false);
    addInput("Target database", "If its name differs", &Comparison::targetDatabase, false);
    addInput("Replication id", "With or without +continuous", &Comparison::replicationId, false);
    addInput("Source's file", "The saved reply to GET /db/_local/id", &Comparison::sourceFile, true);
    addInput("Target's file", {}, &Comparison::targetFile, true);
    addInput("since_seq", "If the job has one", &Comparison::sinceSeq, std::nullopt);

    auto* go = new QPushButton("Compare");
    QPushButton* swap = linkButton("Swap source and target");
    QVBoxLayout* column = columnOf({});
    column->addLayout(rowOf({m_kind, nullptr, swap, go}));
    column->addLayout(m_form);
    column->addWidget(m_panel, 1);
    column->setContentsMargins(Theme::pageMargin, Theme::padding, Theme::pageMargin, Theme::padding);
    setLayout(column);
    go->setDefault(true);
    resize(1120, 700);

    const auto lineOf = [this](QString Comparison::* value) {
        return std::ranges::find(m_inputs, value, &Input::value)->line;
    };
    connect(m_kind, &Segments::chosen, this, &CompareWindow::showInputs);
    connect(go, &QPushButton::clicked, this, &CompareWindow::compare);
    connect(swap, &QPushButton::clicked, this,
            [this, source = lineOf(&Comparison::sourceFile), target = lineOf(&Comparison::targetFile)] {
                const QString first = source->text();
                source->setText(target->text());
                target->setText(first);
                compare();
            });
    connect(m_kind, &Segments::chosen, swap, [swap](int index) { swap->setVisible(index == 1); });
    swap->hide();
    showInputs();
    m_panel->showLog({}, m_log, "Say where the two checkpoints are, then choose Compare.");
    if (files.size() == 2) {
        lineOf(&Comparison::sourceFile)->setText(files[0]);
        lineOf(&Comparison::targetFile)->setText(files[1]);
        m_kind->choose(1);
        compare();
    }
}

void CompareWindow::addInput(const QString& label, const QString& hint, QString couchdb::Comparison::* value,
                             std::optional<bool> forFiles) {
    auto* line = new QLineEdit;
    line->setPlaceholderText(hint);
    line->setAccessibleName(label);
    // An address may hold a password, so it is shown only while it is being typed.
    if (value == &couchdb::Comparison::sourceUrl || value == &couchdb::Comparison::targetUrl)
        line->setEchoMode(QLineEdit::PasswordEchoOnEdit);
    QHBoxLayout* row = rowOf({line}, 4);
    if (forFiles == true) {
        QPushButton* browse = linkButton("Choose…");
        row->addWidget(browse);
        connect(browse, &QPushButton::clicked, line, [this, line, label] {
            if (const QString path = QFileDialog::getOpenFileName(this, label); !path.isEmpty())
                line->setText(path);
        });
    }
    m_form->addRow(plainLabel(label, Theme::Face::Body, true), widgetAround(row));
    connect(line, &QLineEdit::textChanged, this, [this] { m_log = {}; });
    m_inputs << Input{line, value, forFiles};
}

void CompareWindow::showInputs() {
    const bool files = m_kind->current() == 1;
    for (int row = 0; row < m_inputs.size(); ++row)
        m_form->setRowVisible(row, m_inputs[row].forFiles.value_or(files) == files);
}

void CompareWindow::compare() {
    const bool files = m_kind->current() == 1;
    couchdb::Comparison comparison;
    for (const Input& input : std::as_const(m_inputs)) {
        if (input.forFiles.value_or(files) == files)
            comparison.*input.value = input.line->text().trimmed();
    }
    m_panel->showLog({}, {}, "Reading…");
    using Pair = Result<couchdb::CheckpointPair>;
    const auto read = [comparison](const Progress& progress) {
        return couchdb::compareAndWait(comparison, [&progress] { return !progress(0); });
    };
    m_reading.await(inBackground<Pair>(read), [this](const Pair& pair) {
        if (!pair) {
            m_panel->showLog({}, {}, sentence(pair.error().message));
            return;
        }
        m_log.add(*pair);
        m_panel->showLog({}, m_log, {});
    });
}

} // namespace hw::ui
