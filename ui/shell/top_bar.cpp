#include "ui/shell/top_bar.h"

#include "models/board/labelled.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QLineEdit>
#include <QStyle>

namespace hw::ui {

TopBar::TopBar(const ViewContext& context)
    : m_context(context),
      m_title(plainLabel({}, Theme::Face::Title)),
      m_search(new QLineEdit),
      m_labels(new QComboBox),
      m_spans(new Segments("Time range", {"15m", "1h", "6h", "24h", "7d", "…"})),
      m_backToLive(new QPushButton("Back to live")),
      m_clock(new QPushButton) {
    m_search->setPlaceholderText("Search   " + QKeySequence(QKeySequence::Find).toString(QKeySequence::NativeText));
    m_search->setAccessibleName("Search this page");
    // Finding the button's icon is a large part of starting up, so it waits until there is something to clear.
    connect(m_search, &QLineEdit::textEdited, this, [this] { m_search->setClearButtonEnabled(true); });
    m_search->setMinimumWidth(90);
    m_search->setMaximumWidth(220);
    m_labels->setAccessibleName("Label");
    m_labels->setToolTip("Show only the pipelines with this label, on every page");
    m_labels->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_labels->setMaximumWidth(160);
    QAbstractButton* other = m_spans->button(static_cast<int>(TimeView::spans.size()));
    other->setAccessibleName("Another range");
    other->setToolTip("Type a time range");
    m_backToLive->setDefault(true);
    m_backToLive->setToolTip("The charts are zoomed and do not move. Escape goes back.");
    m_clock->setObjectName("clock");
    m_clock->setToolTip("Switch between UTC and local time");
    m_clock->setFocusPolicy(Qt::TabFocus);
    m_clock->setMinimumWidth(m_clock->fontMetrics().horizontalAdvance("Live  00:00:00 CEST") + 34);
    auto* wall = new QPushButton("Wall  F11");
    wall->setFocusPolicy(Qt::TabFocus);
    QHBoxLayout* row = rowOf({m_title, nullptr, m_backToLive, m_search, m_labels, m_spans, m_clock, wall});
    row->setStretchFactor(m_search, 100);
    setLayout(row);
    connect(wall, &QPushButton::clicked, this, [this] { emit m_context.navigator.wallWanted({}); });

    connect(m_spans, &Segments::chosen, this, [this](int index) {
        if (index < std::ssize(TimeView::spans))
            m_context.time.setSpan(TimeView::spans.at(index));
    });
    connect(other, &QAbstractButton::clicked, this, &TopBar::otherRangeWanted);
    connect(m_labels, &QComboBox::currentIndexChanged, this,
            [this] { m_context.choices.setLabel(m_labels->currentData().toString()); });
    connect(&context.choices, &ViewChoices::labelChanged, this, &TopBar::showLabels);
    // However many sources report, the pipelines are gone through at most once a second.
    m_labelsDue.setSingleShot(true);
    connect(&m_labelsDue, &QTimer::timeout, this, &TopBar::showLabels);
    connect(&context.board, &Board::changed, this, [this] {
        if (!m_labelsDue.isActive())
            m_labelsDue.start(1s);
    });
    connect(&context.board, &Board::allChanged, this, &TopBar::showLabels);
    m_labels->hide();
    connect(m_backToLive, &QPushButton::clicked, this, [this] { m_context.time.setZoom(std::nullopt); });
    connect(m_clock, &QPushButton::clicked, this,
            [this] { m_context.time.setZone(m_context.time.zone() == Zone::Utc ? Zone::Local : Zone::Utc); });
    connect(&context.time, &TimeView::changed, this, &TopBar::showTime);
    connect(&context.board, &Board::timeChanged, this, &TopBar::showTime);
    showTime();
}

void TopBar::adopt(QWidget* tools) {
    qobject_cast<QBoxLayout*>(layout())->insertWidget(layout()->indexOf(m_search), tools);
    tools->hide();
}

void TopBar::showPage(const QString& title, QWidget* tools) {
    m_title->setText(title);
    if (QWidget* before = std::exchange(m_tools, tools))
        before->hide();
    if (tools)
        tools->show();
}

void TopBar::showLabels() {
    constexpr qsizetype mostLabels = 200;
    const QString chosen = m_context.choices.label();
    QStringList labels = QStringList{QString()} + labelsOn(m_context.board).mid(0, mostLabels);
    if (!labels.contains(chosen))
        labels << chosen;
    QStringList listed;
    for (int at = 0; at < m_labels->count(); ++at)
        listed << m_labels->itemData(at).toString();
    const QSignalBlocker quiet(m_labels);
    if (listed != labels) {
        m_labels->clear();
        for (const QString& label : std::as_const(labels))
            m_labels->addItem(label.isEmpty() ? "All labels" : plainLine(label), label);
    }
    m_labels->setCurrentIndex(static_cast<int>(labels.indexOf(chosen)));
    m_labels->setVisible(labels.size() > 1);
}

void TopBar::showTime() {
    const TimeView& time = m_context.time;
    const Instant now = m_context.board.time();
    const QSignalBlocker quiet(m_spans);
    const auto span = time.live() ? std::ranges::find(TimeView::spans, time.span()) : TimeView::spans.end();
    m_spans->choose(static_cast<int>(span - TimeView::spans.begin()));
    const bool past = m_context.board.showsPast();
    m_backToLive->setVisible(!time.live());
    m_backToLive->setText(past ? "Zoom out" : "Back to live");
    QString mode = time.live() && !m_context.feed.notices().hasNoData() ? "Live" : "Now";
    if (past)
        mode = "Past";
    m_clock->setText(
        QString("%1  %2 %3")
            .arg(mode, datedText(now, time.zone(), m_context.board.present()), zoneName(time.zone(), now)));
    if (m_clock->property("past").toBool() != past) {
        m_clock->setProperty("past", past);
        style()->polish(m_clock);
    }
}

} // namespace hw::ui
