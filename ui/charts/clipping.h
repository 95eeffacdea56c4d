#pragma once

#include <QPainter>

#include <cmath>

namespace hw::ui {

/// The pixels that painting in `rect` may touch. At a scale of 125% or 150%, its edges fall within pixels.
inline QRect reachOf(const QRect& rect, qreal pixelRatio) {
    return pixelRatio == std::floor(pixelRatio) ? rect : rect.adjusted(-1, -1, 1, 1);
}

/// Clipped to one rectangle, Qt copies rows. Clipped to several, it blends and wakes other threads to help.
inline void clipTo(QPainter& painter, const QRect& rect) {
    painter.setClipRect(reachOf(rect, painter.device()->devicePixelRatioF()));
}

} // namespace hw::ui
