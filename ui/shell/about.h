#pragma once

#include "models/core/result.h"

class QWidget;

namespace hw::ui {

/// Opens a dialog with the version, and the licence of Highwater and of everything that it is built on. It returns
/// at once.
void showAbout(QWidget* parent);

/// Hands the installed manual to the program that the desktop has for Markdown.
Result<void> openManual();

} // namespace hw::ui
