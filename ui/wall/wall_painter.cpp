#include "ui/wall/wall_painter.h"

#include "models/report/story.h"
#include "ui/widgets/sparkline.h"
#include "ui/widgets/tally_painter.h"

#include <QPainter>
#include <QTextOption>

#include <cmath>

namespace hw::ui {
namespace {

constexpr double wallMargin = 40;
constexpr double wallGap = 20;
constexpr double tileGap = 12;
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
        const double nameWidth = text({rect.left(), rect.top(), 400, rect.height()}, m_scene.name, 44,
                                      m_colours.text, true, Qt::AlignLeft, true);
        const QRectF between = rect.adjusted(nameWidth + (nameWidth > 0 ? 60 : 0), 0, -clockWidth - wallGap, 0);
        // Each count has a mark and a gap as well as its words.
        const QString counts = tallyText(m_scene.tally).replace(", ", "MMM") + 'M';
        const double wanted = QFontMetricsF(Theme::font(Theme::Face::Strong, 44)).horizontalAdvance(counts);
        m_painter.setFont(Theme::font(Theme::Face::Strong,
                                      static_cast<int>(44 * std::clamp(between.width() / wanted, 0.5, 1.0))));
        paintTally(m_painter, between, m_scene.tally, m_theme);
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
        const qsizetype tileRows = (m_scene.tiles.size() + WallScene::tilesAcross - 1) / WallScene::tilesAcross;
        // Bands take their room from the tiles first.
        const double pitch = room.height() < 800 ? 66 : 92;
        if (tileRows > 0)
            tiles(fromBottom(pitch * static_cast<double>(tileRows) - tileGap), pitch);
        if (m_scene.cards.isEmpty() && !m_scene.note.isEmpty()) {
            const QRectF line = fromBottom(70);
            panel(line, m_colours.card, m_colours.border);
            text(line.adjusted(30, 0, -30, 0), m_scene.note, 32, m_colours.text, false, Qt::AlignLeft, true);
        }
        if (m_scene.statement)
            statement(room, *m_scene.statement);
        else
            cards(room);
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

    /// Wraps, and shrinks if it must. Returns the height that it took.
    double paragraph(const QRectF& rect, const QString& words, int pixels, const QColor& colour, bool strong) {
        constexpr int flags = static_cast<int>(Qt::AlignTop) | Qt::TextWordWrap;
        const QString line = plainLine(words);
        QFont font = Theme::font(strong ? Theme::Face::Strong : Theme::Face::Body, pixels);
        const auto height = [&] { return QFontMetricsF(font).boundingRect(rect, flags, line).height(); };
        while (height() > rect.height() && font.pixelSize() > pixels * 2 / 3)
            font.setPixelSize(font.pixelSize() - 2);
        const double spacing = QFontMetricsF(font).lineSpacing();
        const double taken = std::min(height(), std::floor((rect.height() + 2) / spacing) * spacing);
        m_painter.setFont(font);
        m_painter.setPen(colour);
        m_painter.drawText(QRectF(rect.topLeft(), QSizeF(rect.width(), taken)), flags, line);
        return taken;
    }

    void cards(const QRectF& room) {
        const qsizetype beside = m_scene.cards.size() - 1 + (m_scene.nextLoss ? 1 : 0);
        const double sideWidth = beside > 0 ? room.width() / 3 : -wallGap;
        largeCard(room.adjusted(0, 0, -sideWidth - wallGap, 0), m_scene.cards.first());
        QRectF place(room.right() - sideWidth, room.top(), sideWidth,
                     beside > 1 ? (room.height() - wallGap) / 2 : room.height());
        if (m_scene.nextLoss) {
            nextLoss(place, *m_scene.nextLoss);
            place.translate(0, place.height() + wallGap);
        }
        for (const WallScene::Card& card : m_scene.cards.sliced(1)) {
            smallCard(place, card, place.bottom() > room.bottom() - 1);
            place.translate(0, place.height() + wallGap);
        }
    }

    void largeCard(const QRectF& rect, const WallScene::Card& card) {
        constexpr double lineHeight = 42;
        panel(rect, m_theme.tint(card.health), m_theme.colour(card.health));
        QRectF rest = rect.adjusted(30, 24, -30, -18);
        m_theme.paintMark(m_painter, {rest.left() + 15, rest.top() + 28}, card.health, 28);
        const double sinceWidth = text({rest.topLeft(), QSizeF(rest.width(), 56)}, card.since, 30, m_colours.muted,
                                       false, Qt::AlignRight);
        const QRectF title(rest.left() + 50, rest.top(), rest.width() - 50 - sinceWidth - wallGap, 112);
        rest.setTop(rest.top() + paragraph(title, card.title, 44, m_colours.text, true) + 10);

        const auto lastLine = [&rest] {
            rest.setBottom(rest.bottom() - lineHeight);
            return QRectF(rest.bottomLeft(), QSizeF(rest.width(), lineHeight));
        };
        if (!m_scene.note.isEmpty())
            text(lastLine(), m_scene.note, 30, m_colours.text, false, Qt::AlignLeft, true);
        const QRectF who = lastLine();
        const double labelsWidth = text(who.adjusted(who.width() * 2 / 3, 0, 0, 0), card.labels, 26, m_colours.text,
                                        true, Qt::AlignRight, true);
        const bool isInHand = !card.attendance.isEmpty();
        text(who.adjusted(0, 0, -labelsWidth - wallGap, 0), isInHand ? card.attendance : "Not acknowledged", 30,
             isInHand ? m_colours.accent : m_colours.muted, false, Qt::AlignLeft, true);
        rest.setBottom(rest.bottom() - 10);
        m_painter.fillRect(QRectF(rest.bottomLeft(), QSizeF(rest.width(), 1.5)), m_colours.border);
        rest.setBottom(rest.bottom() - 8);
        if (!card.moreRows.isEmpty())
            text(lastLine(), card.moreRows, 30, m_colours.text);

        const double pitch =
            std::min(130.0, rest.height() / static_cast<double>(std::max<qsizetype>(1, card.rows.size())));
        for (const WallScene::Row& each : card.rows) {
            row({rest.topLeft(), QSizeF(rest.width(), pitch)}, each);
            rest.setTop(rest.top() + pitch);
        }
        if (rest.height() >= 50 && !card.nextStep.isEmpty())
            paragraph(rest.adjusted(0, 10, 0, 0), "Next: " + card.nextStep, 32, m_colours.text, false);
    }

    void row(const QRectF& rect, const WallScene::Row& row) {
        const QColor colour = m_theme.colour(row.health);
        const double nameWidth = rect.width() * (row.headline.isEmpty() ? 0.72 : 0.36);
        const double middle = rect.center().y();
        const bool hasDetail = rect.height() >= 76 && !row.detail.isEmpty();
        text({rect.left(), middle - (hasDetail ? 42 : 24), nameWidth - wallGap, 48}, row.name, 40, m_colours.text,
             true, Qt::AlignLeft, true);
        if (hasDetail)
            text({rect.left(), middle + 6, nameWidth - wallGap, 34}, row.detail, 28, m_colours.muted, false,
                 Qt::AlignLeft, true);
        const double chartWidth = row.trace.isEmpty() ? 0 : rect.width() * 0.26;
        text(rect.adjusted(nameWidth, 0, -chartWidth - wallGap, 0), row.headline, 48, colour, true, Qt::AlignLeft,
             true);
        const QRectF chart(rect.right() - chartWidth, rect.top() + 14, chartWidth, rect.height() - 28);
        paintSparkline(m_painter, chart, row.trace, m_scene.range, {colour, row.calmBelow, 3});
    }

    void smallCard(const QRectF& rect, const WallScene::Card& card, bool isLast) {
        const QColor colour = m_theme.colour(card.health);
        panel(rect, m_theme.tint(card.health), colour);
        const QRectF inner = rect.adjusted(28, 20, -28, -14);
        const QRectF foot(inner.left(), inner.bottom() - 36, inner.width(), 36);
        const QString turn =
            isLast && m_scene.pages > 1 ? QString("%1 of %2").arg(m_scene.page + 1).arg(m_scene.pages) : QString();
        const double turnWidth = text(foot, turn, 22, m_colours.muted, false, Qt::AlignRight);
        const bool isInHand = !card.attendance.isEmpty();
        text(foot.adjusted(0, 0, -turnWidth - wallGap, 0),
             isInHand ? card.attendance : card.since + (card.labels.isEmpty() ? "" : "  ·  " + card.labels), 26,
             isInHand ? m_colours.accent : m_colours.muted, false, Qt::AlignLeft, true);

        const bool hasFigure = !card.rows.value(0).headline.isEmpty() && inner.height() >= 190;
        const QRectF title = inner.adjusted(42, 0, 0, hasFigure ? -100 : -38);
        m_theme.paintMark(m_painter, {inner.left() + 13, inner.top() + 21}, card.health, 23);
        const double taken = paragraph(title, card.title, 32, m_colours.text, true);
        if (!hasFigure)
            paragraph(title.adjusted(0, taken + 8, 0, 0), card.nextStep, 28, m_colours.muted, false);
        else
            text({inner.left(), inner.top() + taken + 4, inner.width(), 62}, card.rows.first().headline, 50, colour,
                 true, Qt::AlignLeft, true);
    }

    void nextLoss(const QRectF& rect, const FlowFigure& loss) {
        panel(rect, m_theme.tint(loss.health), m_theme.colour(loss.health));
        const double height = std::min(230.0, rect.height() - 24);
        const QRectF inner(rect.left() + 30, rect.center().y() - height / 2, rect.width() - 60, height);
        const auto band = [&inner](double from, double to) {
            return inner.adjusted(0, inner.height() * from, 0, -inner.height() * (1 - to));
        };
        text(band(0, 0.22), "Next loss of data", 30, m_colours.muted);
        text(band(0.22, 0.68), loss.value, static_cast<int>(height * 0.36), m_theme.colour(loss.health), true,
             Qt::AlignLeft, true);
        paragraph(band(0.7, 1.02), loss.detail, 28, m_colours.text, false);
    }

    void tiles(const QRectF& rect, double pitch) {
        const int across = std::clamp(static_cast<int>(m_scene.tiles.size()), 4, WallScene::tilesAcross);
        const double width = (rect.width() + tileGap) / across;
        for (int at = 0; at < m_scene.tiles.size(); ++at) {
            const WallScene::Tile& tile = m_scene.tiles.at(at);
            const int line = at / across;
            const QRectF place(rect.left() + at % across * width, rect.top() + line * pitch, width - tileGap,
                               pitch - tileGap);
            QColor fill = m_theme.colour(tile.health);
            fill.setAlphaF(0.16F);
            panel(place, fill, Qt::transparent);
            m_theme.paintMark(m_painter, {place.left() + 28, place.center().y()}, tile.health, 20);
            const QRectF words = place.adjusted(52, 0, -16, 0);
            const bool isOk = tile.health == Health::Ok;
            const double figureWidth =
                text(words.adjusted(words.width() * 0.58, 0, 0, 0), tile.figure, 24,
                     isOk ? m_colours.muted : m_theme.colour(tile.health), false, Qt::AlignRight, true);
            text(words.adjusted(0, 0, -figureWidth - 8, 0), tile.name, 30, m_colours.text, false, Qt::AlignLeft,
                 true);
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
