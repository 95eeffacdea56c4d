#include "ui/charts/chart_legend.h"

#include "ui/charts/clipping.h"

namespace hw::ui {
namespace {

constexpr int swatchWidth = 12;
constexpr int swatchRoom = swatchWidth + 6;
constexpr auto beforeValue = "  ";

/// Letters reach past their advances, and Qt is much slower to draw one that touches the edge of its clip.
QRect withInk(const QRect& text) {
    return text.adjusted(-2, 0, 4, 0);
}

} // namespace

QString ChartLegend::Entry::text() const {
    return value.isEmpty() ? label : label + beforeValue + value;
}

QRegion ChartLegend::show(const QList<Entry>& entries, const QRect& room, bool followsCrosshair) {
    const bool goesOnFollowing = followsCrosshair && m_followsCrosshair && room == m_room;
    if (!goesOnFollowing || !fitsAsPlaced(entries)) {
        m_room = room;
        m_followsCrosshair = followsCrosshair;
        place(entries, goesOnFollowing);
        return room;
    }
    QRegion changed;
    for (qsizetype index = 0; index < m_placed.size(); ++index) {
        Placed& placed = m_placed[index];
        if (placed.entry.value != entries[index].value)
            changed += withInk(placed.value);
        placed.entry.value = entries[index].value;
    }
    return changed;
}

bool ChartLegend::fitsAsPlaced(const QList<Entry>& entries) const {
    return std::ranges::equal(m_placed, entries, [this](const Placed& placed, const Entry& entry) {
        const Entry& shown = placed.entry;
        return shown.label == entry.label && shown.colour == entry.colour && shown.dashed == entry.dashed &&
               (shown.value == entry.value ||
                (!placed.value.isEmpty() && lettering().width(entry.value) <= placed.value.width()));
    });
}

void ChartLegend::place(const QList<Entry>& entries, bool keepWidths) {
    const QList<Placed> before = std::exchange(m_placed, {});
    QRect rest = m_room;
    for (const Entry& entry : entries) {
        if (rest.width() <= 3 * swatchWidth)
            break;
        const int valueFrom = swatchRoom + lettering().width(entry.label + beforeValue);
        const int valueWidthBefore = keepWidths ? before.value(m_placed.size()).value.width() : 0;
        const int valueWidth = std::max({1, lettering().width(entry.value), valueWidthBefore});
        const int wanted = valueFrom + valueWidth + Theme::padding;

        Placed placed{.entry = entry, .whole = rest};
        placed.whole.setWidth(std::min(wanted, rest.width()));
        if (valueFrom + valueWidth <= rest.width())
            placed.value = QRect(rest.left() + valueFrom, rest.top(), valueWidth, rest.height());
        m_placed << placed;
        rest.setLeft(rest.left() + wanted);
    }
}

void ChartLegend::paintSwatch(QPainter& painter, const Placed& placed) const {
    QPen pen(placed.entry.colour, 2, Qt::SolidLine, Qt::FlatCap);
    if (placed.entry.dashed)
        pen.setDashPattern({2, 2});
    painter.setPen(pen);
    const QPoint start(placed.whole.left(), placed.whole.center().y() + 1);
    painter.drawLine(start, start + QPoint(swatchWidth, 0));
}

void ChartLegend::paint(QPainter& painter, const QRegion& wanted) const {
    const QColor& ink = m_followsCrosshair ? m_theme.colours().text : m_theme.colours().muted;
    for (const Placed& placed : m_placed) {
        if (!wanted.intersects(placed.whole))
            continue;
        const bool isCutShort = placed.value.isEmpty();
        const bool onlyValue =
            !isCutShort && withInk(placed.value).contains((wanted & placed.whole).boundingRect());
        clipTo(painter, onlyValue ? withInk(placed.value) : placed.whole);
        if (!onlyValue)
            paintSwatch(painter, placed);
        painter.setPen(ink);
        if (!onlyValue)
            lettering().paint(painter, placed.whole.adjusted(swatchRoom, 0, 0, 0),
                              isCutShort ? placed.entry.text() : placed.entry.label);
        if (!isCutShort)
            lettering().paint(painter, placed.value, placed.entry.value);
    }
}

qsizetype ChartLegend::entryAt(QPoint place) const {
    const auto found =
        std::ranges::find_if(m_placed, [place](const Placed& each) { return each.whole.contains(place); });
    return found == m_placed.end() ? -1 : found - m_placed.begin();
}

} // namespace hw::ui
