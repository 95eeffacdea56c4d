#pragma once

#include "ui/findings/signing_dialog.h"

class QComboBox;

namespace hw::ui {

class Segments;

/// Asks for a note on the timeline, or for the acknowledgement, silence or dismissal of a finding.
class AnnotationDialog : public SigningDialog {
    Q_OBJECT

public:
    AnnotationDialog(const ViewContext& context, Annotation::Type type, const Finding& finding, QWidget* parent);

protected:
    Result<QList<Annotation>> annotations(Instant now) const override;

private:
    /// What a silence covers, in the order in which it is offered.
    enum Scope : std::uint8_t { OnePipeline, WholeRule, WholeIncident };

    static QString explanationFor(const ViewContext& context, Annotation::Type type, const Finding& finding);
    QList<Annotation> silences(Annotation silence) const;

    Annotation::Type m_type;
    Finding m_finding;
    /// With the others of its incident.
    QList<FindingRow> m_incident;
    Segments* m_scope = nullptr;
    QComboBox* m_length = nullptr;
    QLineEdit* m_time = nullptr;
    QLineEdit* m_text;
};

} // namespace hw::ui
