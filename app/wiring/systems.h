#pragma once

#include "models/source/system.h"

namespace hw::ui {
class Page;
struct ViewContext;
} // namespace hw::ui

/// The one place where systems are registered.
namespace hw::app {

Systems allSystems();
/// In the sidebar's order.
QList<ui::Page*> makePages(const ui::ViewContext& context);

} // namespace hw::app
