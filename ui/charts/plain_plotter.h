#pragma once

#include "ui/charts/plotter.h"

namespace hw::ui {

/// Makes the strokes that Qt Charts would, for a build that has no Qt Charts.
class PlainPlotter : public Plotter {
public:
    QList<Stroke> strokes(const QRect& plot, QSizeF extent, const QList<Line>& lines) override;
};

} // namespace hw::ui
