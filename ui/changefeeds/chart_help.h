#pragma once

#include <QString>

namespace hw::ui {

/// How to read the changefeed chart with that title. Any other title is taken for that of a metric.
QString changefeedChartHelp(const QString& title);

} // namespace hw::ui
