#include "ui/table/cell_delegate.h"

#include "ui/widgets/sparkline.h"

#include <QAbstractItemView>
#include <QPainter>

namespace hw::ui {

CellDelegate::CellDelegate(const ViewContext& context, const WordedModel& model, QAbstractItemView* view)
    : QStyledItemDelegate(view), m_context(context), m_model(model), m_view(view) {
    // A sparkline that was not painted since it last went out of date is no longer on screen.
    const auto outdate = [this](const QString& source) {
        m_sparklines.removeIf(
            [&](const auto& each) { return each.key().source == source && !each.value().current; });
        for (auto each = m_sparklines.begin(); each != m_sparklines.end(); ++each)
            each->current = each->current && !source.isEmpty() && each.key().source != source;
    };
    connect(&context.board, &Board::changed, this, outdate);
    connect(&context.time, &TimeView::changed, this, [outdate] { outdate({}); });
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const {
    return {0, rowHeight};
}

const Lettering& CellDelegate::letteringAt(const QModelIndex& index) const {
    if (tree && index.column() == 0 && !index.parent().isValid())
        return m_context.theme.lettering(Theme::Face::Strong);
    return m_context.theme.lettering(m_model.columns()[index.column()].mono ? Theme::Face::Mono
                                                                            : Theme::Face::Body);
}

void CellDelegate::refreshPicture(const QModelIndex& index) const {
    if (m_model.columns()[index.column()].paint) {
        m_view->update(index);
        return;
    }
    const Cell cell = index.data(CellRole).value<Cell>();
    if (const auto* key = std::get_if<SeriesKey>(&cell))
        sparklineAt(index, *key);
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const Theme& theme = m_context.theme;
    const Cell cell = index.data(CellRole).value<Cell>();
    const QVariant healthValue = index.data(HealthRole);
    const auto health = static_cast<Health>(healthValue.toInt());
    QRect rect = option.rect.adjusted(inset, 0, -inset, 0);
    painter->save();
    if (const auto& paintCell = m_model.columns()[index.column()].paint) {
        paintCell(*painter, rect, m_model.mapToSource(index));
    } else if (const auto* mark = std::get_if<Health>(&cell)) {
        theme.paintMark(*painter, QRectF(option.rect).center() + QPointF(2, 0), *mark);
    } else if (const auto* key = std::get_if<SeriesKey>(&cell)) {
        const ColumnStyle& style = m_model.columns()[index.column()];
        const double leastScale = style.scaleOf ? style.scaleOf(m_model.mapToSource(index)) : style.leastScale;
        const Sparkline& sparkline = sparklineAt(index, *key);
        paintSparkline(*painter, rect.adjusted(0, 7, 0, -7), sparkline.trace, sparkline.range,
                       {theme.colour(health), leastScale});
    } else {
        if (tree && index.column() == 0) {
            if (healthValue.isValid())
                theme.paintMark(*painter, QPointF(rect.left() + 2, QRectF(rect).center().y()), health);
            rect.setLeft(rect.left() + markWidth - inset);
        }
        const bool muted = index.data(StaleRole).toBool() || !healthValue.isValid();
        const bool alarming =
            std::holds_alternative<State>(cell) && (health == Health::Critical || health == Health::Warning);
        painter->setPen(muted ? theme.colours().muted : alarming ? theme.colour(health) : theme.colours().text);
        letteringAt(index).paint(*painter, rect, index.data().toString());
    }
    painter->restore();
}

const CellDelegate::Sparkline& CellDelegate::sparklineAt(const QModelIndex& index, const SeriesKey& key) const {
    Sparkline& sparkline = m_sparklines[key];
    if (std::exchange(sparkline.current, true))
        return sparkline;
    // The history answers in turn, and this lets the page's charts ask first.
    const auto fetch = [this, key, cell = QPersistentModelIndex(index)] { fetchSparkline(cell, key); };
    QMetaObject::invokeMethod(m_view, fetch, Qt::QueuedConnection);
    return sparkline;
}

void CellDelegate::fetchSparkline(const QPersistentModelIndex& cell, const SeriesKey& key) const {
    constexpr int pixelsPerPoint = 3;
    if (!cell.isValid()) {
        m_sparklines.remove(key);
        return;
    }
    const TimeRange range = m_context.range();
    const int buckets = (m_model.columns()[cell.column()].width - 2 * inset) / pixelsPerPoint;
    whenReady(m_context.feed.trace({key}, range, buckets), m_view,
              [this, key, range, cell](const QList<Trace>& traces) {
                  m_sparklines[key].trace = traces.value(0);
                  m_sparklines[key].range = range;
                  m_view->update(cell);
              });
}

} // namespace hw::ui
