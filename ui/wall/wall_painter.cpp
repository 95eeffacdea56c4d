#include "ui/wall/wall_painter.h"

#include "ui/widgets/sparkline.h"
#include "ui/widgets/tally_painter.h"

#include <QPainter>
#include <QTextOption>

#include <cmath>

namespace hw::ui {
namespace {

constexpr double wallMargin = 40;
constexpr double wallGap = 20;
constexpr double wallHeaderHeight = 120;

double wallScale(QSize size) {
    return std::min(size.width() / 1920.0, size.height() / 1080.0);
}

class WallPainter {
public:
    WallPainter(QPainter& painter, const WallScene& scene, const Theme& theme)
        : m_painter(painter), m_scene(scene), m_theme(theme), m_colours(theme.colours()) {}

    void header(const QRectF& rect) {
        const double clockWidth =
            text(rect, m_scene.clock, 46, m_scene.past ? m_colours.violet : m_colours.text, false, Qt::AlignRight);
        const int digits = static_cast<int>(std::log10(1 + m_scene.tally[Health::Ok]) +
                                            std::log10(1 + m_scene.tally[Health::Critical]));
        m_painter.setFont(Theme::font(Theme::Face::Strong, digits > 3 ? 42 : 46));
        paintTally(m_painter, rect.adjusted(0, 0, -clockWidth, 0), m_scene.tally, m_theme);
        text({rect.left(), rect.bottom() - 32, rect.width(), 28}, m_scene.caveat, 22,
             m_scene.past ? m_colours.violet : m_colours.accent, true, Qt::AlignRight);
    }

    void body(QRectF room) {
        const auto fromTop = [&room](double height) {
            const QRectF taken(room.topLeft(), QSizeF(room.width(), height));
            room.setTop(taken.bottom() + wallGap);
            return taken;
        };
        const auto fromBottom = [&room](double height) {
            const QRectF taken(room.left(), room.bottom() - height, room.width(), height);
            room.setBottom(taken.top() - wallGap);
            return taken;
        };
        if (m_scene.staleBand)
            staleBand(fromTop(84), *m_scene.staleBand);
        if (!m_scene.notices.isEmpty())
            notices(fromTop(88));
        if (const int count = std::accumulate(m_scene.tally.counts.begin(), m_scene.tally.counts.end(), 0);
            count > 0)
            tiles(fromBottom(count <= 24 ? 62 : 132), count);
        if (!m_scene.lines.isEmpty())
            lines(fromBottom(24 + 50 * static_cast<double>(m_scene.lines.size())));
        if (m_scene.statement)
            statement(room, *m_scene.statement);
        const auto count = static_cast<double>(m_scene.cards.size());
        const double width = (room.width() - wallGap * (count - 1)) / std::max(1.0, count);
        for (qsizetype at = 0; at < m_scene.cards.size(); ++at)
            card({room.left() + static_cast<double>(at) * (width + wallGap), room.top(), width, room.height()},
                 m_scene.cards[at]);
        if (m_scene.pages > 1)
            text({room.left(), room.top() + 6, room.width() - 16, 24},
                 QString("%1 of %2").arg(m_scene.page + 1).arg(m_scene.pages), 18, m_colours.muted, false,
                 Qt::AlignRight);
    }

private:
    /// Shrinks by up to a third before it elides. Returns the width that it took.
    double text(const QRectF& rect, const QString& words, int pixels, const QColor& colour, bool strong = false,
                Qt::Alignment across = Qt::AlignLeft, bool shrinks = false) {
        const QString line = plainLine(words);
        QFont font = Theme::font(strong ? Theme::Face::Strong : Theme::Face::Body, pixels);
        if (const double wanted = QFontMetricsF(font).horizontalAdvance(line); shrinks && wanted > rect.width())
            font.setPixelSize(static_cast<int>(pixels * std::max(0.66, rect.width() / wanted - 0.02)));
        m_painter.setFont(font);
        m_painter.setPen(colour);
        const QString shown = QFontMetricsF(font).elidedText(line, Qt::ElideRight, rect.width());
        m_painter.drawText(rect, static_cast<int>(across | Qt::AlignVCenter) | Qt::TextDontClip, shown);
        return QFontMetricsF(font).horizontalAdvance(shown);
    }

    void panel(const QRectF& rect, const QColor& fill, const QColor& edge) {
        m_painter.setPen(QPen(edge, 1.5));
        m_painter.setBrush(fill);
        m_painter.drawRoundedRect(rect, 14, 14);
    }

    /// Nothing else on the wall is a block of solid light, or striped, so stale data reads without being read.
    void hazard(const QRectF& rect, double stripeWidth) {
        m_painter.fillRect(rect, m_colours.text);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(m_colours.window);
        for (const double left : {rect.left(), rect.right() - stripeWidth}) {
            m_painter.save();
            m_painter.setClipRect(QRectF(left, rect.top(), stripeWidth, rect.height()), Qt::IntersectClip);
            for (int stripe = 0; stripe * 56 < rect.height() + stripeWidth; ++stripe) {
                const double y = rect.top() + stripe * 56;
                m_painter.drawPolygon(QPolygonF({{left, y},
                                                 {left + stripeWidth, y - stripeWidth},
                                                 {left + stripeWidth, y + 28 - stripeWidth},
                                                 {left, y + 28}}));
            }
            m_painter.restore();
        }
    }

    void staleBand(const QRectF& rect, const WallScene::Statement& band) {
        hazard(rect, 90);
        const QRectF inner = rect.adjusted(116, 0, -116, 0);
        const double taken = text(inner, band.headline, 46, m_colours.window, true, Qt::AlignLeft, true);
        if (inner.width() - taken > 300)
            text(inner.adjusted(taken + 36, 4, 0, 0), band.detail, 26, m_colours.window);
    }

    void notices(const QRectF& rect) {
        panel(rect, m_theme.tint(Health::Warning), m_colours.warning);
        QStringList headlines;
        for (const Notices::Notice& notice : m_scene.notices)
            headlines << notice.headline;
        const QRectF line(rect.left() + 60, rect.top() + 8, rect.width() - 80, 40);
        m_theme.paintMark(m_painter, {rect.left() + 32, line.center().y()}, Health::Warning, 20);
        text(line, headlines.join(". "), 31, m_colours.text, true, Qt::AlignLeft, true);
        text(line.translated(0, 36), m_scene.notices.first().detail, 23, m_colours.muted);
    }

    void statement(const QRectF& rect, const WallScene::Statement& said) {
        const QRectF inner = rect.adjusted(170, 0, -170, 0);
        const double middle = rect.center().y();
        if (m_scene.blind)
            hazard(rect, 140);
        else
            m_theme.paintMark(m_painter, {rect.center().x(), middle - 120}, said.health, 84);
        text({inner.left(), middle - (m_scene.blind ? 130 : 60), inner.width(), 150}, said.headline,
             m_scene.blind ? 150 : 88, m_scene.blind ? m_colours.window : m_colours.text, m_scene.blind,
             Qt::AlignHCenter, true);
        text({inner.left(), middle + (m_scene.blind ? 50 : 90), inner.width(), 50}, said.detail, 36,
             m_scene.blind ? m_colours.window : m_colours.muted, false, Qt::AlignHCenter, true);
        blindSpots({inner.left(), middle + 156, inner.width(), rect.bottom() - middle - 156}, said.blindSpots);
    }

    /// As many lines as there is room for.
    void blindSpots(const QRectF& rect, const QStringList& spots) {
        const QFont font = Theme::font(Theme::Face::Body, 26);
        const double line = QFontMetricsF(font).lineSpacing();
        m_painter.save();
        m_painter.setClipRect(QRectF(rect.topLeft(), QSizeF(rect.width(), std::floor(rect.height() / line) * line)),
                              Qt::IntersectClip);
        m_painter.setFont(font);
        m_painter.setPen(m_colours.muted);
        m_painter.drawText(rect, Qt::AlignHCenter | Qt::AlignTop | Qt::TextWordWrap, joinedLines(spots).trimmed());
        m_painter.restore();
    }

    void card(const QRectF& rect, const WallScene::Card& card) {
        const QColor colour = m_theme.colour(card.health);
        panel(rect, m_theme.tint(card.health), colour);
        const QRectF inner = rect.adjusted(28, 22, -28, -14);
        m_theme.paintMark(m_painter, {inner.left() + 14, inner.top() + 26}, card.health, 23);
        text({inner.left() + 44, inner.top(), inner.width() - 44, 52}, card.title, 34, m_colours.text, true,
             Qt::AlignLeft, true);
        text({inner.left(), inner.top() + 58, inner.width(), 90}, card.headline, 66, colour, true, Qt::AlignLeft,
             true);
        text({inner.left(), inner.top() + 150, inner.width(), 40}, card.since, 30, m_colours.text, false,
             Qt::AlignLeft, true);
        text({inner.left(), inner.top() + 190, inner.width(), 40}, card.outlook, 30, m_colours.text, true,
             Qt::AlignLeft, true);
        const QRectF chart = inner.adjusted(0, 244, 0, -32);
        const QRectF footer(inner.left(), chart.bottom() + 6, inner.width(), 26);
        const double labelsWidth = text(footer.adjusted(footer.width() / 2, 0, 0, 0), card.labels, 22,
                                        m_colours.text, true, Qt::AlignRight, true);
        if (chart.height() < 24 || card.trace.isEmpty())
            return;
        paintSparkline(m_painter, chart, card.trace, m_scene.range, {colour, card.calmBelow, 3});
        text(footer.adjusted(0, 0, -labelsWidth - wallGap, 0),
             card.seriesTitle + ", over " + roughly(m_scene.range.length()), 20, m_colours.muted);
    }

    void lines(const QRectF& rect) {
        panel(rect, m_colours.card, m_colours.border);
        QRectF row(rect.left() + 30, rect.top() + 12, rect.width() - 60, 50);
        const double more = text({row.left(), rect.bottom() - 62, row.width(), 50}, m_scene.moreLines, 31,
                                 m_colours.text, true, Qt::AlignRight);
        for (const WallScene::Line& line : m_scene.lines) {
            text(row, line.time, 31, m_colours.muted);
            if (line.isNote)
                text({row.left() + 116, row.top() + 6, 40, row.height()}, "“", 44, m_colours.accent, true,
                     Qt::AlignHCenter);
            else
                m_theme.paintMark(m_painter, {row.left() + 136, row.center().y()}, line.health, 20);
            text(row.adjusted(168, 0, -more - wallGap, 0), line.text, 31,
                 line.over ? m_colours.muted : m_colours.text);
            row.translate(0, row.height());
        }
    }

    /// One for each pipeline, worst first, as large as lets them all fit.
    void tiles(const QRectF& rect, int count) {
        int rows = 1;
        const auto columnsWith = [&](int tried) {
            return static_cast<int>(rect.width() / (rect.height() / tried * 1.1));
        };
        while (rows * columnsWith(rows) < count)
            ++rows;
        const int columns = std::max(24, (count + rows - 1) / rows);
        const double gap = std::min(8.0, rect.height() / rows / 7);
        const QSizeF pitch((rect.width() + gap) / columns, (rect.height() + gap) / rows);
        const bool marked = pitch.height() >= 24;
        int place = 0;
        for (const Health health : {Health::Critical, Health::Warning, Health::Unknown, Health::Ok}) {
            QColor fill = m_theme.colour(health);
            fill.setAlphaF(marked ? 0.18F : health == Health::Ok ? 0.3F : 1.0F);
            for (const int end = place + m_scene.tally[health]; place < end; ++place) {
                const int row = place / columns;
                const QRectF tile(rect.topLeft() + QPointF(place % columns * pitch.width(), row * pitch.height()),
                                  pitch - QSizeF(gap, gap));
                m_painter.fillRect(tile, fill);
                if (marked)
                    m_theme.paintMark(m_painter, tile.center(), health, std::min(20.0, tile.height() * 0.45));
            }
        }
    }

    QPainter& m_painter;
    const WallScene& m_scene;
    const Theme& m_theme;
    const Theme::Colours& m_colours;
};

} // namespace

QRect wallHeader(QSize size) {
    return {0, 0, size.width(), static_cast<int>((wallHeaderHeight - 2) * wallScale(size))};
}

void paintWall(QPainter& painter, QSize size, const QRect& dirty, const WallScene& scene, const Theme& theme) {
    const double scale = wallScale(size);
    const QRectF screen(QPointF(), QSizeF(size) / scale);
    painter.fillRect(dirty, theme.colours().window);
    painter.scale(scale, scale);
    painter.setRenderHint(QPainter::Antialiasing);
    WallPainter wall(painter, scene, theme);
    wall.header({wallMargin, 0, screen.width() - 2 * wallMargin, wallHeaderHeight - 2});
    if (!wallHeader(size).contains(dirty))
        wall.body(screen.adjusted(wallMargin, wallHeaderHeight, -wallMargin, -wallMargin + 8));
    if (scene.past) {
        painter.setPen(QPen(theme.colours().violet, 28));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(screen);
    }
}

} // namespace hw::ui
