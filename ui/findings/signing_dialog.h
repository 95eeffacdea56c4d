#pragma once

#include "ui/frame/form_dialog.h"

namespace hw::ui {

/// A dialog that adds annotations. It closes once they are stored, and otherwise says why they were not.
class SigningDialog : public FormDialog {
    Q_OBJECT

public:
    using FormDialog::FormDialog;

protected:
    /// What was typed, dated `now`.
    virtual Result<QList<Annotation>> annotations(Instant now) const = 0;
    Result<void> submit() override;

    /// A sentence on whose alerts a silence holds back.
    static QString reachOfSilence(const ViewContext& context);
};

/// Ends the silences now. The window says so if that fails.
void liftSilences(const ViewContext& context, QList<Annotation> silences);
/// Ends the finding's silence, and those that were set with it. It asks first if that covers much more.
void liftSilenceOf(const ViewContext& context, const FindingRow& finding, QWidget* parent);

} // namespace hw::ui
