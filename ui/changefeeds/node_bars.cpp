#include "ui/changefeeds/node_bars.h"

#include "models/report/csv.h"
#include "ui/charts/chart_picture.h"
#include "ui/frame/saving.h"

#include <QPainter>

namespace hw::ui {

NodeBars::NodeBars(const ViewContext& context) : m_theme(context.theme) {
    setAccessibleName("Ranges by node");
    setToolTip("For each node, this feed's lagging ranges and all of its ranges.");
    setFocusPolicy(Qt::TabFocus);
    offerPicture(context, *this);
    offerCsv(context, *this, [this](const auto& deliver) {
        QList<QStringList> rows{{"node", "lagging", "total"}};
        for (const cockroach::NodeRanges& node : std::as_const(m_ranges))
            rows << QStringList{node.node, QString::number(node.lagging), QString::number(node.total)};
        deliver(asCsv(rows));
    });
}

void NodeBars::setRanges(const QList<cockroach::NodeRanges>& ranges, const QString& note) {
    m_ranges = ranges;
    m_note = note;
    update();
}

void NodeBars::paintEvent(QPaintEvent* /*event*/) {
    constexpr int leastRow = 20;
    const Theme::Colours& colours = m_theme.colours();
    const QRect body = rect().adjusted(Theme::padding, 38, -Theme::padding, -Theme::gap);
    QList<cockroach::NodeRanges> shown = m_ranges;
    QString note = m_note;
    if (const int room = std::max(1, body.height() / leastRow); shown.size() > room) {
        std::ranges::stable_sort(shown, std::greater(),
                                 [](const auto& node) { return std::pair(node.lagging, node.total); });
        shown.resize(room);
        note = QString("worst %1 of %2").arg(room).arg(m_ranges.size());
    }

    QPainter painter(this);
    m_theme.paintCard(painter, rect(), colours.card, hasFocus());
    paintChartHeading(painter, width(), accessibleName(), note, m_theme);
    painter.setFont(Theme::font(Theme::Face::Body));
    if (shown.isEmpty()) {
        painter.drawText(body, Qt::AlignCenter | Qt::TextWordWrap, "No node reports this feed's ranges.");
        return;
    }

    const auto label = [](const cockroach::NodeRanges& node) { return QString("node " + node.node.left(16)); };
    const auto figures = [](const cockroach::NodeRanges& node) {
        return QString(grouped(node.lagging) + " / " + grouped(node.total));
    };
    int labelWidth = 0;
    int figuresWidth = 0;
    qint64 most = 1;
    for (const auto& node : std::as_const(shown)) {
        labelWidth = std::max(labelWidth, painter.fontMetrics().horizontalAdvance(label(node)) + Theme::gap);
        figuresWidth = std::max(figuresWidth, painter.fontMetrics().horizontalAdvance(figures(node)) + Theme::gap);
        most = std::max({most, node.total, node.lagging});
    }
    const double perRange = (body.width() - labelWidth - figuresWidth) / static_cast<double>(most);
    QRectF row(body.left(), body.top(), body.width(),
               std::min(52.0, body.height() / static_cast<double>(shown.size())));
    QColor bar = colours.accent;
    bar.setAlphaF(0.55F);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& node : std::as_const(shown)) {
        const double thickness = std::min(20.0, row.height() - 6);
        QRectF extent(row.left() + labelWidth, row.center().y() - thickness / 2,
                      static_cast<double>(node.total) * perRange, thickness);
        painter.setPen(colours.muted);
        painter.drawText(row, Qt::AlignVCenter, label(node));
        painter.setPen(colours.text);
        painter.drawText(QRectF(extent.right() + 8, row.top(), figuresWidth, row.height()), Qt::AlignVCenter,
                         figures(node));
        painter.setPen(Qt::NoPen);
        painter.setBrush(bar);
        painter.drawRoundedRect(extent, 3, 3);
        extent.setWidth(static_cast<double>(node.lagging) * perRange);
        painter.setBrush(colours.critical);
        painter.drawRoundedRect(extent, 3, 3);
        row.translate(0, row.height());
    }
}

} // namespace hw::ui
