#pragma once

#include "models/workspace/open_workspace.h"
#include "ui/frame/form_dialog.h"

class QComboBox;

namespace hw::ui {

/// Sets the thresholds, severities, labels and runbook of the workspace, of its sources and of their pipelines.
/// What is typed for each is kept while another is looked at, and all are saved together.
class ThresholdsDialog : public FormDialog {
    Q_OBJECT

public:
    ThresholdsDialog(const ViewContext& context, OpenWorkspace& workspace, const QString& source,
                     const QString& pipeline, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    /// A source's id and a pipeline's key in the file. Either may be empty.
    using Scope = std::pair<QString, QString>;

    Scope scope() const;
    void addKey(const QString& key, const QString& label);
    void listPipelines();
    void showScope();

    OpenWorkspace& m_workspace;
    QComboBox* m_source;
    QComboBox* m_pipeline;
    /// By key.
    QMap<QString, QLineEdit*> m_lines;
    /// By scope, then by key.
    QMap<Scope, QMap<QString, QString>> m_typed;
};

} // namespace hw::ui
