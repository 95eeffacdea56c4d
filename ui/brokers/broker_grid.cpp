#include "ui/brokers/broker_grid.h"

#include "models/systems/kafka/broker_metrics.h"
#include "ui/frame/saving.h"
#include "ui/widgets/deeds.h"

#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace hw::ui {
namespace {

QString threadsText(const kafka::Broker& broker, const char* aliveName, const char* deadName) {
    const auto alive = broker.count(aliveName);
    const auto dead = broker.count(deadName);
    if (!dead)
        return "unknown";
    return (alive ? grouped(*alive) + " alive, " : QString()) + grouped(*dead) + " dead";
}

} // namespace

class BrokerGrid::Tile : public QStyledItemDelegate {
public:
    explicit Tile(BrokerGrid* grid) : QStyledItemDelegate(grid), m_grid(*grid) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return m_grid.m_tile;
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        using Gauge = kafka::BrokerMetrics;
        const Theme& theme = m_grid.m_theme;
        const kafka::BrokerRow& row = m_grid.m_brokers.rows()[m_grid.m_rows->mapToSource(index).row()];
        const bool compact = m_grid.compact();
        const QRect tile = option.rect.adjusted(2, 2, -2, -2);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(option.state.testFlag(QStyle::State_Selected) ? QPen(theme.colours().accent, 1.5)
                                                                      : QPen(Qt::NoPen));
        painter->setBrush(row.health() == Health::Ok ? theme.colours().raised : theme.tint(row.health()));
        painter->drawRoundedRect(QRectF(tile).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

        QRect line(tile.left() + 26, tile.top() + (compact ? 0 : 7), tile.width() - (compact ? 28 : 38),
                   compact ? tile.height() : 21);
        theme.paintMark(*painter, QPointF(tile.left() + 14, line.top() + line.height() / 2.0), row.health());
        const auto writeLine = [&](const QString& left, const QString& right, const QColor& leftColour,
                                   const QColor& rightColour) {
            const int taken =
                right.isEmpty() ? 0 : QFontMetrics(Theme::font(Theme::Face::Body)).horizontalAdvance(right) + 8;
            painter->setPen(leftColour);
            painter->drawText(line, Qt::AlignVCenter,
                              painter->fontMetrics().elidedText(left, Qt::ElideMiddle, line.width() - taken));
            painter->setFont(Theme::font(Theme::Face::Body));
            painter->setPen(rightColour);
            painter->drawText(line, Qt::AlignVCenter | Qt::AlignRight, right);
            line.translate(0, line.height());
        };
        painter->setFont(Theme::font(compact ? Theme::Face::Body : Theme::Face::Strong));
        const bool troubled = row.health() == Health::Warning || row.health() == Health::Critical;
        QString state = inWords(row.summary->stateName());
        if (troubled && !compact) {
            const QList<FindingRow> findings = m_grid.m_board.openFindings(row.source, row.key());
            state = findings.isEmpty() ? "Degraded" : capitalised(findings.first().title());
        }
        writeLine(compact ? row.summary->name : "Broker " + row.summary->name, compact ? QString() : state,
                  theme.colours().text, troubled ? theme.colour(row.health()) : theme.colours().muted);
        for (const auto& [title, alive, dead] : {std::tuple{"Fetchers", Gauge::aliveFetchers, Gauge::deadFetchers},
                                                 {"Cleaners", Gauge::aliveCleaners, Gauge::deadCleaners}}) {
            if (!compact)
                writeLine(title, threadsText(*row.detail, alive, dead), theme.colours().muted,
                          row.detail->count(dead) > 0 ? theme.colours().critical : theme.colours().text);
        }
        painter->restore();
    }

private:
    const BrokerGrid& m_grid;
};

BrokerGrid::BrokerGrid(const ViewContext& context, kafka::BrokerTable& brokers)
    : m_theme(context.theme),
      m_board(context.board),
      m_brokers(brokers),
      m_rows(new WordedModel(context, brokers, {{}, {"Broker"}, {"State"}}, this)) {
    setAccessibleName("Brokers");
    setModel(m_rows);
    setModelColumn(kafka::BrokerRow::Name);
    setItemDelegate(new Tile(this));
    offerCsv(context, *this);
    offerDeeds(context, *this);
    m_rows->followLabel();
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_rows->sort(kafka::BrokerRow::Mark);
    connect(this, &QListView::pressed, this, [this] {
        m_userPicked = true;
        emit picked();
    });
}

bool BrokerGrid::compact() const {
    return m_rows->rowCount() > 12;
}

void BrokerGrid::fitTiles() {
    int wanted = compact() ? 56 : 230;
    for (const kafka::BrokerRow& row : m_brokers.rows())
        wanted = std::max(wanted, std::min(260, fontMetrics().horizontalAdvance(row.summary->name) + 40));
    // The list leaves room for a scroll bar whether or not it has one.
    const int room =
        width() -
        std::max(verticalScrollBar()->sizeHint().width(), style()->pixelMetric(QStyle::PM_ScrollBarExtent)) - 2;
    const QSize tile(room / std::max(1, room / wanted), compact() ? 30 : 82);
    if (std::exchange(m_tile, tile) != tile)
        scheduleDelayedItemsLayout();
    updateGeometry();
}

QSize BrokerGrid::sizeHint() const {
    const int across = std::max(1, (width() - 2) / std::max(1, m_tile.width()));
    return {200, std::max(1, (m_rows->rowCount() + across - 1) / across) * m_tile.height()};
}

const kafka::BrokerRow* BrokerGrid::settleSelection() {
    fitTiles();
    if (!m_userPicked || !selectionModel()->hasSelection())
        selectionModel()->setCurrentIndex(m_rows->index(0, modelColumn()), QItemSelectionModel::ClearAndSelect);
    const QModelIndex index = m_rows->mapToSource(selectionModel()->selectedIndexes().value(0));
    return index.isValid() ? &m_brokers.rows()[index.row()] : nullptr;
}

void BrokerGrid::reveal(const QString& source, const QString& name) {
    if (const QModelIndex row = m_rows->rowOf(source, name); row.isValid()) {
        m_userPicked = true;
        setCurrentIndex(row.siblingAtColumn(modelColumn()));
        setFocus();
    }
}

void BrokerGrid::resizeEvent(QResizeEvent* event) {
    fitTiles();
    QListView::resizeEvent(event);
}

void BrokerGrid::keyPressEvent(QKeyEvent* event) {
    const QModelIndex before = currentIndex();
    QListView::keyPressEvent(event);
    m_userPicked = m_userPicked || currentIndex() != before;
    emit picked();
}

} // namespace hw::ui
