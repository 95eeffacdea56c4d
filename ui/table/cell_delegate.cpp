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

QFont CellDelegate::fontAt(const QModelIndex& index, const QString& text) const {
    if (tree && index.column() == 0 && !index.parent().isValid())
        return Theme::quickFont(Theme::Face::Strong, text);
    return Theme::quickFont(m_model.columns()[index.column()].mono ? Theme::Face::Mono : Theme::Face::Body, text);
}

bool CellDelegate::outdated(const QModelIndex& index) const {
    if (m_model.columns()[index.column()].paint)
        return true;
    const Cell cell = index.data(CellRole).value<Cell>();
    const auto* key = std::get_if<SeriesKey>(&cell);
    return key && !m_sparklines.value(*key).current;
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
        paintSeries(*painter, rect.adjusted(0, 7, 0, -7), *key, health,
                    style.scaleOf ? style.scaleOf(m_model.mapToSource(index)) : style.leastScale);
    } else {
        if (tree && index.column() == 0) {
            if (healthValue.isValid())
                theme.paintMark(*painter, QPointF(rect.left() + 2, QRectF(rect).center().y()), health);
            rect.setLeft(rect.left() + markWidth - inset);
        }
        const bool muted = index.data(StaleRole).toBool() || !healthValue.isValid();
        const bool alarming =
            std::holds_alternative<State>(cell) && (health == Health::Critical || health == Health::Warning);
        const QString text = index.data().toString();
        painter->setFont(fontAt(index, text));
        painter->setPen(muted ? theme.colours().muted : alarming ? theme.colour(health) : theme.colours().text);
        painter->drawText(rect, Qt::AlignVCenter | Qt::TextSingleLine,
                          painter->fontMetrics().elidedText(text, Qt::ElideRight, rect.width()));
    }
    painter->restore();
}

void CellDelegate::paintSeries(QPainter& painter, const QRectF& rect, const SeriesKey& key, Health health,
                               double leastScale) const {
    Sparkline& sparkline = m_sparklines[key];
    if (!std::exchange(sparkline.current, true)) {
        const TimeRange range = m_context.range();
        whenReady(m_context.feed.trace({key}, range, static_cast<int>(rect.width() / 3)), m_view,
                  [this, key, range, column = rect.toAlignedRect()](const QList<Trace>& traces) {
                      m_sparklines[key].trace = traces.value(0);
                      m_sparklines[key].range = range;
                      m_view->viewport()->update(column.left() - inset, 0, column.width() + 2 * inset,
                                                 m_view->height());
                  });
    }
    paintSparkline(painter, rect, sparkline.trace, sparkline.range, {m_context.theme.colour(health), leastScale});
}

} // namespace hw::ui
