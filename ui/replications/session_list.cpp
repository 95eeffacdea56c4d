#include "ui/replications/session_list.h"

#include "models/report/csv.h"
#include "ui/frame/saving.h"

#include <QEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTimer>

namespace hw::ui {
namespace {

constexpr int sessionHeadingHeight = 42;
constexpr int gutterWidth = 76;
constexpr int sessionRowHeight = 30;

std::pair<QRect, QRect> halvesOf(const QRect& row) {
    const int half = (row.width() - gutterWidth) / 2;
    return {QRect(row.left(), row.top(), half, row.height()),
            QRect(row.right() + 1 - half, row.top(), half, row.height())};
}

/// Session, ended, recorded sequence, checked, written.
QRect cellOfSide(const QRect& side, int column) {
    static constexpr std::array<int, 6> percent{0, 19, 46, 68, 84, 100};
    const QRect inner = side.adjusted(10, 0, -4, 0);
    return {inner.left() + inner.width() * percent.at(column) / 100, inner.top(),
            inner.width() * (percent.at(column + 1) - percent.at(column)) / 100, inner.height()};
}

void drawElided(QPainter& painter, const QRect& rect, const QString& text) {
    painter.drawText(rect, Qt::AlignVCenter, painter.fontMetrics().elidedText(text, Qt::ElideRight, rect.width()));
}

QString absenceText(const couchdb::CheckpointEnd& end, const char* side) {
    return end.outcome == couchdb::CheckpointEnd::Outcome::Found ? QString("not on the ") + side
                                                                 : end.outcomeText();
}

} // namespace

class SessionList::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(SessionList* list) : QStyledItemDelegate(list), m_list(*list) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {0, sessionRowHeight};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme& theme = m_list.m_context.theme;
        const couchdb::DiffRow& row = m_list.sessions().rows()[index.row()].sides;
        const auto point = m_list.pair().restart();
        const bool skips = point && point->verdict == couchdb::RestartPoint::Verdict::SkipsChanges;
        const Health decision = skips ? Health::Critical : Health::Ok;
        // What only one end shows is no difference if the other could not be read.
        const bool standsOut = point && (row.oneSided() || row.differs());
        const QColor fill = row.decides ? theme.tint(decision)
                            : standsOut ? theme.tint(Health::Warning)
                                        : theme.colours().raised;
        const auto [left, right] = halvesOf(option.rect.adjusted(0, 2, 0, -2));

        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        paintSide(*painter, left, row.source, fill, row.differs(), absenceText(m_list.pair().source, "source"));
        paintSide(*painter, right, row.target, fill, row.differs(), absenceText(m_list.pair().target, "target"));
        if (!row.oneSided()) {
            const int y = left.center().y() + (row.decides || row.differs() ? 6 : 0);
            painter->setPen(QPen(row.decides     ? theme.colour(decision)
                                 : row.differs() ? theme.colours().warning
                                                 : theme.colours().border,
                                 row.decides ? 2 : 1));
            painter->drawLine(left.right() + 2, y, right.left() - 1, y);
            painter->setFont(Theme::font(Theme::Face::Small));
            const bool byTarget = point && point->rule == couchdb::RestartPoint::Rule::TargetEntry;
            const QString resumes = !row.differs() ? "resumes" : byTarget ? "resumes ›" : "‹ resumes";
            painter->drawText(QRect(left.right(), left.top(), gutterWidth, y - left.top() - 2),
                              Qt::AlignHCenter | Qt::AlignBottom,
                              row.decides     ? resumes
                              : row.differs() ? "differs"
                                              : "");
        }
        painter->restore();
    }

private:
    void paintSide(QPainter& painter, const QRect& rect, const std::optional<couchdb::CheckpointSession>& session,
                   const QColor& fill, bool differs, const QString& absence) const {
        const Theme::Colours& colours = m_list.m_context.theme.colours();
        painter.setPen(session ? QPen(Qt::NoPen) : QPen(colours.border));
        painter.setBrush(session ? fill : colours.window);
        painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        painter.setFont(Theme::font(Theme::Face::Body));
        painter.setPen(session ? colours.text : colours.muted);
        if (!session) {
            painter.drawText(rect, Qt::AlignCenter, absence);
            return;
        }
        drawElided(painter, cellOfSide(rect, 1),
                   session->ended ? timeText(*session->ended, m_list.m_context.time.zone(), "d MMM HH:mm:ss")
                                  : QString());
        drawElided(painter, cellOfSide(rect, 3), session->checked ? grouped(*session->checked) : QString());
        drawElided(painter, cellOfSide(rect, 4), session->written ? grouped(*session->written) : QString());
        painter.setFont(Theme::font(Theme::Face::Mono));
        drawElided(painter, cellOfSide(rect, 0), session->id.left(8));
        painter.setFont(Theme::font(differs ? Theme::Face::Strong : Theme::Face::Body));
        painter.setPen(differs ? colours.warning : colours.text);
        drawElided(painter, cellOfSide(rect, 2), session->recorded.text());
    }

    const SessionList& m_list;
};

SessionList::SessionList(const ViewContext& context)
    : m_context(context), m_sessions(new couchdb::SessionTable), m_heading(new QWidget(this)) {
    m_sessions->setParent(this);
    setAccessibleName("Checkpoint sessions");
    setModel(m_sessions);
    setItemDelegate(new Delegate(this));
    setSelectionMode(NoSelection);
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportMargins(0, sessionHeadingHeight, 0, 0);
    m_heading->setToolTip(
        "<p>Each run of the job is a session, and both ends record how far it got. A restart resumes from the "
        "newest session that both ends have. Checked and written count revisions in that session.</p>");
    m_heading->installEventFilter(this);
    offerCsv(context, *this, [this](const auto& deliver) {
        const auto token = [](const std::optional<couchdb::CheckpointSession>& session) {
            return session ? session->recorded.token : QString();
        };
        QList<QStringList> rows{{"session", "source", "target", "decides"}};
        for (const couchdb::SessionRow& row : m_sessions->rows())
            rows << QStringList{row.sides.sessionId(), token(row.sides.source), token(row.sides.target),
                                row.sides.decides ? "yes" : ""};
        deliver(asCsv(rows));
    });
}

void SessionList::showPair(const couchdb::CheckpointPair& pair, const std::pair<QString, QString>& notes) {
    const QString decided = std::exchange(m_pair, pair).restart().value_or(couchdb::RestartPoint{}).commonSession;
    m_notes = notes;
    m_sessions->show(pair);
    const auto deciding =
        std::ranges::find_if(m_sessions->rows(), [](const couchdb::SessionRow& row) { return row.sides.decides; });
    if (deciding != m_sessions->rows().end() && deciding->sides.sessionId() != decided) {
        // Queued, because a page that is being shown has not been laid out yet.
        const int row = static_cast<int>(deciding->position);
        QTimer::singleShot(50ms, this, [this, row] { scrollTo(m_sessions->index(row, 0)); });
    }
    m_heading->update();
    viewport()->update();
}

void SessionList::resizeEvent(QResizeEvent* event) {
    QListView::resizeEvent(event);
    m_heading->setGeometry(0, 0, viewport()->width(), sessionHeadingHeight);
}

bool SessionList::eventFilter(QObject* watched, QEvent* event) {
    if (watched != m_heading || event->type() != QEvent::Paint)
        return QListView::eventFilter(watched, event);
    QPainter painter(m_heading);
    paintHeading(painter);
    return true;
}

void SessionList::paintHeading(QPainter& painter) const {
    const Theme::Colours& colours = m_context.theme.colours();
    const QStringList titles{"SESSION", "ENDED (" + zoneName(m_context.time.zone(), m_pair.readAt) + ')',
                             "SEQUENCE", "CHECKED", "WRITTEN"};
    const auto paintEnd = [&](const QRect& side, const QString& name, const couchdb::CheckpointEnd& end,
                              const QString& note) {
        QRect line = side.adjusted(10, 0, 0, -side.height() / 2);
        const QString heading = QString("%1   %2   %3").arg(name, end.label, end.outcomeText());
        painter.setFont(Theme::font(Theme::Face::Strong));
        painter.setPen(end.outcome == couchdb::CheckpointEnd::Outcome::Found ? colours.text : colours.warning);
        drawElided(painter, line, heading);
        line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(heading) + Theme::gap);
        painter.setFont(Theme::font(Theme::Face::Small));
        painter.setPen(colours.muted);
        drawElided(painter, line.translated(0, 1), note);
        for (int column = 0; column < titles.size(); ++column)
            drawElided(painter, cellOfSide(side.adjusted(0, side.height() / 2, 0, 0), column), titles[column]);
    };
    const auto [left, right] = halvesOf(m_heading->rect());
    paintEnd(left, "Source", m_pair.source, m_notes.first);
    paintEnd(right, "Target", m_pair.target, m_notes.second);
}

void SessionList::paintEvent(QPaintEvent* event) {
    QListView::paintEvent(event);
    if (m_sessions->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(m_context.theme.colours().muted);
    const auto [left, right] = halvesOf(viewport()->rect());
    painter.drawText(left, Qt::AlignCenter, m_pair.source.outcomeText());
    painter.drawText(right, Qt::AlignCenter, m_pair.target.outcomeText());
}

} // namespace hw::ui
