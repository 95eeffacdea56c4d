#pragma once

#include "ui/frame/form_dialog.h"

class QComboBox;

namespace hw::ui {

class Segments;

/// Asks for a note on the timeline, or for the acknowledgement, silence or dismissal of a finding.
class AnnotationDialog : public FormDialog {
    Q_OBJECT

public:
    AnnotationDialog(const ViewContext& context, Annotation::Type type, const Finding& finding, QWidget* parent);

protected:
    Result<void> submit() override;

private:
    /// What a silence covers, in the order in which it is offered.
    enum Scope : std::uint8_t { OnePipeline, WholeRule, WholeIncident };

    void silencePipelines(Annotation silence, const QList<FindingRow>& findings) const;

    Annotation::Type m_type;
    Finding m_finding;
    /// With the others of its incident.
    QList<FindingRow> m_incident;
    Segments* m_scope = nullptr;
    QComboBox* m_length = nullptr;
    QLineEdit* m_time = nullptr;
    QLineEdit* m_text;
};

/// Ends a silence now.
void liftSilence(const ViewContext& context, Annotation silence);

} // namespace hw::ui
