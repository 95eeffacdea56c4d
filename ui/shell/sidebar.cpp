#include "ui/shell/sidebar.h"

#include "ui/widgets/parts.h"

#include <QMenu>
#include <QPainter>

namespace hw::ui {
namespace {

class PageButton : public QAbstractButton {
public:
    PageButton(const Theme& theme, const Page& page) : m_theme(theme), m_page(page) {
        setText(page.identity().title);
        setCheckable(true);
        setFocusPolicy(Qt::TabFocus);
        setFixedHeight(30);
        setAttribute(Qt::WA_Hover);
    }

    void showBadge() {
        m_badge = m_page.badge();
        setToolTip(m_badge.second > 0 ? QString("%1 %2").arg(m_badge.second).arg(healthName(m_badge.first))
                                      : QString());
        setAccessibleDescription(toolTip());
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme::Colours& colours = m_theme.colours();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(hasFocus() ? QPen(colours.accent) : QPen(Qt::NoPen));
        painter.setBrush(isChecked() ? QBrush(colours.selection) : QBrush());
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
        const QRect inner = rect().adjusted(12, 0, -12, 0);
        painter.setFont(Theme::font(isChecked() ? Theme::Face::Strong : Theme::Face::Body));
        painter.setPen(isChecked() || underMouse() ? colours.text : colours.muted);
        painter.drawText(inner, Qt::AlignVCenter, text());
        if (m_badge.second == 0)
            return;
        const QString count = grouped(m_badge.second);
        painter.setFont(Theme::font(Theme::Face::Body));
        painter.setPen(m_theme.colour(m_badge.first));
        painter.drawText(inner, Qt::AlignVCenter | Qt::AlignRight, count);
        m_theme.paintMark(painter,
                          QPointF(inner.right() - std::max(8, painter.fontMetrics().horizontalAdvance(count)) - 11,
                                  height() / 2.0),
                          m_badge.first);
    }

private:
    const Theme& m_theme;
    const Page& m_page;
    std::pair<Health, int> m_badge{Health::Ok, 0};
};

QList<ColumnStyle> sourceColumns(const ViewContext& context) {
    const auto status = [&context](const QModelIndex& index) {
        const SourceRow& source = context.board.sources().rows()[index.row()];
        return source.lastPoll
                   ? healthName(source.readable) + (source.problem.isEmpty() ? "" : ": " + source.problem)
                   : QString("being read");
    };
    const auto paintAge = [&context](QPainter& painter, const QRect& rect, const QModelIndex& index) {
        const SourceRow& source = context.board.sources().rows()[index.row()];
        const QString age = source.lastGood   ? roughly(context.board.time() - *source.lastGood)
                            : source.lastPoll ? "never"
                                              : "…";
        painter.setFont(Theme::font(Theme::Face::Small));
        painter.setPen(context.theme.colours().muted);
        painter.drawText(rect, Qt::AlignVCenter | Qt::AlignRight | Qt::TextDontClip, age.section(' ', 0, 1));
    };
    return {{.stretch = 0, .width = 24, .text = status},
            {},
            {.title = "Age of last reading", .stretch = 0, .width = 50, .paint = paintAge}};
}

} // namespace

Sidebar::Sidebar(const ViewContext& context, const QList<Page*>& pages)
    : m_context(context),
      m_workspace(new TextBlock(context.theme, Theme::Face::Body, true, 1)),
      m_sources(new DataTable(context, context.board.sources(), sourceColumns(context))) {
    setObjectName("sidebar");
    setFixedWidth(196);
    auto* hub = new TextBlock(context.theme, Theme::Face::Small, true, 1);
    auto* user = new TextBlock(context.theme, Theme::Face::Small, true, 1);
    const auto showHub = [hub, user, &about = context.feed.about()] {
        hub->setText(about.hub.isEmpty() ? QString() : "Hub " + about.hub);
        user->setText(about.user.isEmpty() ? QString() : "as " + about.user + (about.mayAct ? "" : " (viewer)"));
    };
    connect(&context.feed, &Feed::aboutChanged, hub, showHub);
    showHub();
    QVBoxLayout* heading = columnOf({plainLabel("Highwater", Theme::Face::Title), m_workspace, hub, user}, 0);
    heading->setContentsMargins(12, 0, 4, 14);
    QVBoxLayout* column = columnOf({}, 3);
    column->setContentsMargins(Theme::gap, Theme::padding, Theme::gap, Theme::padding);
    column->addLayout(heading);
    for (int index = 0; index < pages.size(); ++index) {
        auto* button = new PageButton(context.theme, *pages[index]);
        connect(&m_badgesDue, &QTimer::timeout, button, [button] { button->showBadge(); });
        button->setAccessibleName(button->text());
        button->showBadge();
        m_pages.addButton(button, index);
        column->addWidget(button);
    }
    // The flows' badge has them all worked out, which should not lengthen the turn that took in a Verdict.
    m_badgesDue.setSingleShot(true);
    connect(&context.board, &Board::changed, this, [this] {
        if (!m_badgesDue.isActive())
            m_badgesDue.start(50ms);
    });
    connect(&context.board, &Board::allChanged, this, [this] { m_badgesDue.start(0ms); });
    connect(&m_pages, &QButtonGroup::idClicked, this, &Sidebar::pageChosen);

    QPushButton* find =
        linkButton("Find anything   " + QKeySequence(Qt::CTRL | Qt::Key_K).toString(QKeySequence::NativeText));
    QHBoxLayout* finding = rowOf({find, nullptr});
    finding->setContentsMargins(6, Theme::gap, 0, 0);
    column->addLayout(finding);
    connect(find, &QPushButton::clicked, this, &Sidebar::findWanted);

    QLabel* title = plainLabel("SOURCES", Theme::Face::Small, true);
    title->setContentsMargins(10, 0, 0, 2);
    m_sources->setObjectName("sources");
    m_sources->setAccessibleName("Sources");
    m_sources->makeCompact();
    m_sources->fitHeightToRows(14);
    m_sources->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_sources->setContextMenuPolicy(Qt::CustomContextMenu);
    QPushButton* add = linkButton("+ Add source");
    column->addStretch(1);
    column->addWidget(title);
    column->addWidget(m_sources);
    QHBoxLayout* last = rowOf({add, nullptr});
    last->setContentsMargins(4, 4, 0, 0);
    column->addLayout(last);
    setLayout(column);

    connect(add, &QPushButton::clicked, this, &Sidebar::addSourceWanted);
    if (!context.feed.about().isLocal())
        add->hide();
    connect(m_sources, &DataTable::activated, this, [this] { emit editSourceWanted(selectedSource()); });
    connect(m_sources, &DataTable::customContextMenuRequested, this, &Sidebar::showSourceMenu);
}

void Sidebar::setWorkspaceName(const QString& name) {
    m_workspace->setText(name);
}

void Sidebar::setCurrentPage(int index) {
    m_pages.button(index)->setChecked(true);
}

QString Sidebar::selectedSource() const {
    const auto& sources = m_context.board.sources().rows();
    return sources.size() == 1 ? sources.first().source : m_sources->selected().data(SourceRole).toString();
}

void Sidebar::showSourceMenu(QPoint place) {
    const QString id = selectedSource();
    if (id.isEmpty())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Refresh", this, [this, id] { m_context.feed.request(id, {Request::Kind::Refresh}); });
    menu->addAction("Edit…", this, [this, id] { emit editSourceWanted(id); });
    menu->addAction("Thresholds and labels…", this,
                    [this, id] { emit m_context.navigator.thresholdsWanted(id, {}); });
    menu->addAction("Remove…", this, [this, id] { emit removeSourceWanted(id); });
    menu->popup(m_sources->viewport()->mapToGlobal(place));
}

} // namespace hw::ui
