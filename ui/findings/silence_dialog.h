#pragma once

#include "ui/findings/signing_dialog.h"

class QComboBox;

namespace hw::ui {

/// Asks for a silence that needs no open finding, and that may begin later, as for maintenance.
class SilenceDialog : public SigningDialog {
    Q_OBJECT

public:
    SilenceDialog(const ViewContext& context, QWidget* parent);

    void choose(const QString& source, const QString& pipeline);

protected:
    Result<QList<Annotation>> annotations(Instant now) const override;

private:
    void listPipelines();

    QComboBox* m_source;
    QComboBox* m_pipeline;
    QComboBox* m_rule;
    QLineEdit* m_from = nullptr;
    QLineEdit* m_length = nullptr;
    QLineEdit* m_text = nullptr;
};

} // namespace hw::ui
