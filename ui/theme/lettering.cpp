#include "ui/theme/lettering.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace hw::ui {
namespace {

/// Latin letters, dashes, quotes and arrows neither join, combine nor change direction.
bool standsAlone(QChar each) {
    return (each >= u' ' && each < u'\u0250') || (each >= u'\u2010' && each <= u'\u2027') ||
           (each >= u'\u2190' && each <= u'\u2199');
}

} // namespace

std::optional<Lettering::Line> Lettering::lineOf(const QString& text) const {
    if (!m_glyphs.isValid() || !std::ranges::all_of(text, standsAlone))
        return std::nullopt;
    Line line{.glyphs = m_glyphs.glyphIndexesForString(text)};
    // Glyph 0 stands for a letter that this font lacks, and that another must lend.
    if (line.glyphs.contains(0U))
        return std::nullopt;
    line.places = m_glyphs.advancesForGlyphIndexes(line.glyphs);
    for (QPointF& place : line.places) {
        const qreal advance = place.x();
        place = {line.width, 0};
        line.width += advance;
    }
    return line;
}

int Lettering::width(const QString& text) const {
    const std::optional<Line> line = lineOf(text);
    return line ? static_cast<int>(std::ceil(line->width)) : QFontMetrics(m_font).horizontalAdvance(text);
}

void Lettering::paint(QPainter& painter, const QRect& rect, const QString& text) const {
    if (text.isEmpty())
        return;
    const std::optional<Line> line = lineOf(text);
    if (!line || line->width > rect.width()) {
        QFont font = m_font;
        if (line)
            font.setStyleStrategy(QFont::StyleStrategy(font.styleStrategy() | QFont::PreferNoShaping));
        painter.setFont(font);
        painter.drawText(rect, Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(text, Qt::ElideRight, rect.width()));
        return;
    }
    QGlyphRun run;
    run.setRawFont(m_glyphs);
    run.setGlyphIndexes(line->glyphs);
    run.setPositions(line->places);
    const qreal baseline = QRectF(rect).center().y() + (m_glyphs.ascent() - m_glyphs.descent()) / 2;
    painter.drawGlyphRun(QPointF(rect.left(), std::round(baseline)), run);
}

} // namespace hw::ui
