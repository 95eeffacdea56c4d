#pragma once

#include "models/alerts/trials.h"
#include "models/workspace/open_workspace.h"
#include "ui/sources/source_form.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/errand.h"
#include "ui/widgets/segments.h"

#include <QDialog>

class QScrollArea;

namespace hw::ui {

/// Adds a source, or edits the one with `id`. It deletes itself when closed.
class SourceDialog : public QDialog {
    Q_OBJECT

public:
    SourceDialog(const Theme& theme, OpenWorkspace& workspace, Trials& trials, const QJsonObject& keys, QString id,
                 QWidget* parent);

    void accept() override;

private:
    const System& system() const { return m_workspace.systems()[m_types->current()]; }
    SourceForm& form() const { return *m_forms[m_types->current()]; }
    void showForm();
    /// The source as it would be saved, or what is wrong with it.
    Result<SourceConfig> draft() const;
    void test();
    void showOutcome(const Update& update);
    void report(Health health, const QString& headline, const QString& detail);
    void fitHeight();

    OpenWorkspace& m_workspace;
    Trials& m_trials;
    QString m_id;
    Segments* m_types;
    QLineEdit* m_name;
    QList<SourceForm*> m_forms;
    QScrollArea* m_scroll;
    QPushButton* m_more;
    TextBlock* m_keychainNote;
    Banner* m_outcome;
    bool m_advanced = false;
    Errand m_test;
};

} // namespace hw::ui
