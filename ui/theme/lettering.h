#pragma once

#include <QFont>
#include <QGlyphRun>
#include <QRawFont>

class QPainter;

namespace hw::ui {

/// Measures and draws single lines that change often, such as a table's cells. Text that can do without kerning
/// and ligatures goes straight to glyphs, which is many times quicker than laying it out.
class Lettering {
public:
    explicit Lettering(const QFont& font) : m_font(font), m_glyphs(QRawFont::fromFont(font)) {}

    int width(const QString& text) const;
    /// From the left of `rect` and in the middle of its height, with the painter's pen. What does not fit is
    /// elided.
    void paint(QPainter& painter, const QRect& rect, const QString& text) const;

private:
    struct Line {
        QList<quint32> glyphs;
        QList<QPointF> places;
        qreal width = 0;
    };

    /// Nothing if the text needs to be laid out.
    std::optional<Line> lineOf(const QString& text) const;

    QFont m_font;
    QRawFont m_glyphs;
};

} // namespace hw::ui
