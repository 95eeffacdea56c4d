#pragma once

#include "models/core/finding.h"

class QWidget;

namespace hw::ui {

/// Shows the whole command, with a button that copies it. Nothing reaches the clipboard unseen.
void previewAndCopy(
    QWidget* parent, const Command& command,
    const QString& explanation = QStringLiteral("Highwater runs nothing. Read this, then copy it."));

} // namespace hw::ui
