#pragma once

#include "ui/frame/page.h"

namespace hw::app {

/// In the sidebar's order.
QList<ui::Page*> makePages(const ui::ViewContext& context);

} // namespace hw::app
