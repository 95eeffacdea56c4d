#include "ui/snapshots/operation_table.h"

#include "models/systems/debezium/explanations.h"
#include "ui/charts/axis.h"

#include <QPainter>

namespace hw::ui {
namespace {

using debezium::OperationTree;
using debezium::TimelineItem;

QString itemName(const TimelineItem& item) {
    if (item.notification)
        return item.notification->type;
    if (item.table)
        return item.table->name.isEmpty() ? "The snapshot as a whole" : item.table->name;
    return debezium::titleOf(*item.operation);
}

QString itemState(const TimelineItem& item, const ViewContext& context) {
    if (item.notification)
        return item.notification->time ? timeText(*item.notification->time, context.time.zone(), "HH:mm:ss.zzz")
                                       : QString();
    if (!item.table)
        return debezium::stateText(*item.operation);
    return item.table->name.isEmpty() ? counted(item.table->notifications.size(), "notification")
                                      : debezium::stateText(*item.table, context.board.time());
}

std::optional<TimeRange> extentOf(const TimelineItem& item, Instant now) {
    const auto from = item.notification ? item.notification->time
                      : item.table      ? item.table->started
                                        : item.operation->started;
    const auto to = item.notification ? item.notification->time
                    : item.table      ? item.table->ended
                                      : item.operation->ended;
    return from ? std::optional(TimeRange{*from, std::max(*from, to.value_or(now))}) : std::nullopt;
}

void paintBar(QPainter& painter, const QRect& rect, const TimelineItem& item, Health health,
              const ViewContext& context) {
    const TimeRange range = context.range();
    const auto extent = extentOf(item, std::min(context.board.time(), range.to));
    if (!extent)
        return;
    if (extent->to < range.from || extent->from > range.to) {
        const QString when = datedText(extent->from, context.time.zone(), context.board.time());
        painter.setFont(Theme::font(Theme::Face::Small));
        painter.setPen(context.theme.colours().muted);
        if (!item.table)
            painter.drawText(rect, Qt::AlignVCenter | (extent->to < range.from ? Qt::AlignLeft : Qt::AlignRight),
                             extent->to < range.from ? "‹ " + when : when + " ›");
        return;
    }
    const bool open =
        item.table ? item.table->pending() : item.operation->state == debezium::Operation::State::Running;
    QColor colour = item.notification ? context.theme.colours().muted
                    : open            ? context.theme.colours().accent
                                      : context.theme.colour(health);
    colour.setAlphaF(item.table ? 0.6F : 0.9F);
    const auto x = [&](Instant time) {
        return rect.left() +
               std::clamp(toSeconds(time - range.from) / toSeconds(range.length()), 0.0, 1.0) * (rect.width() - 4);
    };
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(QRectF(x(extent->from), rect.center().y() - 6, x(extent->to) - x(extent->from) + 4, 14),
                            3, 3);
}

void paintTimeLabels(QPainter& painter, const QRect& rect, const ViewContext& context) {
    const Axis axis = timeAxis(context.range(), std::clamp(rect.width() / 80, 2, 8), context.time.zone());
    for (const Axis::Tick& tick : axis.ticks) {
        const int width = painter.fontMetrics().horizontalAdvance(tick.label) + 2;
        const QRect place(rect.left() + static_cast<int>(axis.along(tick.value) * rect.width()) - width / 2,
                          rect.top(), width, rect.height());
        if (rect.adjusted(-CellDelegate::inset, 0, CellDelegate::inset, 0).contains(place))
            painter.drawText(place, Qt::AlignCenter, tick.label);
    }
}

QList<ColumnStyle> operationColumns(const ViewContext& context, const OperationTree& tree) {
    return {{.title = "Operation",
             .text = [&tree](const QModelIndex& index) { return itemName(tree.item(index)); },
             .help = "Each snapshot, with its tables and their notifications beneath."},
            {.title = "Type",
             .stretch = 0,
             .dropOrder = 1,
             .help = "Initial or incremental. A blocking snapshot reports as an initial one."},
            {.title = "State",
             .text = [&](const QModelIndex& index) { return itemState(tree.item(index), context); },
             .help = "How it stands. Debezium says COMPLETED even if a table was not copied."},
            {.title = "Rows", .stretch = 0, .help = "Rows that Debezium says it has read."},
            {.title = "Took", .stretch = 0, .help = "From its start to its end, or until now."},
            {.stretch = 10,
             .width = 200,
             .paint =
                 [&](QPainter& painter, const QRect& rect, const QModelIndex& index) {
                     paintBar(painter, rect, tree.item(index), static_cast<Health>(index.data(HealthRole).toInt()),
                              context);
                 },
             .paintHeader = [&context](QPainter& painter,
                                       const QRect& rect) { paintTimeLabels(painter, rect, context); },
             .help = "When it ran, within the chosen time range."}};
}

} // namespace

OperationTable::OperationTable(const ViewContext& context, OperationTree& tree)
    : DataTable(context, tree, operationColumns(context, tree)), m_tree(tree) {
    setAccessibleName("Snapshots");
    setEmptyText("No snapshots to show. They appear as soon as a connector reports one.");
    makeTree();
    rows().setOrder([&tree](const QModelIndex& left, const QModelIndex& right) {
        if (left.parent().isValid())
            return left.row() < right.row();
        const auto rank = [&](const QModelIndex& index) {
            return std::pair(tree.item(index).operation->open(), tree.item(index).operation->first);
        };
        return rank(left) > rank(right);
    });
    rows().sort(0);
    connect(&rows(), &WordedModel::rowsInserted, this, &OperationTable::expandNew, Qt::QueuedConnection);
}

void OperationTable::showEvent(QShowEvent* event) {
    expandNew();
    DataTable::showEvent(event);
}

void OperationTable::expandNew() {
    constexpr int mostExpanded = 3;
    for (int row = 0; isVisible() && row < std::min(rows().rowCount(), mostExpanded); ++row) {
        const QModelIndex index = rows().index(row, 0);
        const debezium::Operation& operation = *m_tree.item(rows().mapToSource(index)).operation;
        const bool needsLooking = operation.open() || (operation.completed() && operation.health() != Health::Ok);
        if (needsLooking && !m_expandedOnce.contains(operation.key)) {
            m_expandedOnce << operation.key;
            expand(index);
        }
    }
}

} // namespace hw::ui
