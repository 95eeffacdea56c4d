#include "ui/charts/crosshair.h"

#include "ui/charts/clipping.h"

namespace hw::ui {
namespace {

constexpr int labelInset = 6;
constexpr int labelHeight = 17;

} // namespace

Crosshair::Crosshair(const ChartPicture& picture, Instant time, QString text, const Theme& theme)
    : m_text(std::move(text)), m_pixelRatio(picture.canvas().pixelRatio) {
    const QRect& plot = picture.plot();
    const int x = static_cast<int>(picture.xOf(time));
    m_line = QRect(x, plot.top(), 1, plot.height());

    const int width = theme.lettering(Theme::Face::Small).width(m_text) + 2 * labelInset;
    const int left = std::min(x - width / 2, picture.canvas().size.width() - width - 4);
    m_label = QRect(left, plot.bottom() + 4, width, labelHeight);
    m_covered = m_label;
    for (const QRect& other : picture.timeLabels()) {
        if (other.intersects(m_label))
            m_covered |= other;
    }
}

QRegion Crosshair::region() const {
    if (m_text.isEmpty())
        return {};
    return QRegion(reachOf(m_line, m_pixelRatio)) + reachOf(m_covered, m_pixelRatio);
}

QRegion Crosshair::opaqueRegion() const {
    const bool fillsWholePixels = reachOf(m_line, m_pixelRatio) == m_line;
    return fillsWholePixels ? region() : QRegion();
}

void Crosshair::paint(QPainter& painter, const Theme& theme) const {
    if (m_text.isEmpty())
        return;
    const Theme::Colours& colours = theme.colours();
    clipTo(painter, m_line);
    painter.fillRect(m_line, colours.muted);
    clipTo(painter, m_covered);
    painter.fillRect(m_covered, colours.card);
    painter.fillRect(m_label, colours.selection);
    painter.setPen(colours.text);
    theme.lettering(Theme::Face::Small).paint(painter, m_label.adjusted(labelInset, 0, 0, 0), m_text);
}

} // namespace hw::ui
