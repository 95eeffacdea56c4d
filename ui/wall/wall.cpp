#include "ui/wall/wall.h"

#include "models/report/story.h"
#include "ui/wall/wall_painter.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScreen>

namespace hw::ui {

Wall::Wall(const ViewContext& context) : m_context(context) {
    setWindowTitle("Highwater wall");
    setAccessibleName("Wall");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setCursor(Qt::BlankCursor);
    m_turning.setInterval(12s);
    m_pause.setSingleShot(true);
    m_pause.setInterval(1s);
    connect(&m_turning, &QTimer::timeout, this, &Wall::turn);
    connect(&m_pause, &QTimer::timeout, this, [this] {
        if (m_outdated)
            outdate();
    });
    connect(&context.board, &Board::changed, this, &Wall::outdate);
    connect(&context.board, &Board::allChanged, this, &Wall::outdate);
    // What a person has just said does not wait for the next turn.
    connect(&context.feed, &Feed::annotated, this, [this] {
        m_pause.stop();
        m_fetching = false;
        outdate();
    });
    connect(&context.board, &Board::timeChanged, this, &Wall::showClock);
    connect(&context.feed.notices(), &Notices::changed, this, &Wall::outdate);
    connect(&context.time, &TimeView::changed, this, &Wall::outdate);
    connect(&context.theme, &Theme::changed, this, &Wall::outdate);
    connect(qApp, &QApplication::screenAdded, this, [this] {
        if (isVisible() && screenNamed(m_screen))
            showOn(m_screen, screen());
    });
}

QScreen* Wall::screenNamed(const QString& name) {
    for (QScreen* screen : QApplication::screens()) {
        if (!name.isEmpty() && screen->name().compare(name, Qt::CaseInsensitive) == 0)
            return screen;
    }
    return QApplication::screens().value(name.toInt() - 1);
}

void Wall::showOn(const QString& screen, QScreen* otherwise) {
    m_screen = screen;
    QScreen* chosen = screenNamed(screen) ? screenNamed(screen) : otherwise;
    hide();
    setScreen(chosen);
    setGeometry(chosen->geometry());
    showFullScreen();
    activateWindow();
}

void Wall::turn() {
    ++m_turn;
    outdate();
}

void Wall::outdate() {
    // However many sources report, it is drawn at most once a second.
    m_outdated = true;
    if (isVisible() && !isMinimized() && !m_pause.isActive()) {
        m_pause.start();
        if (!m_fetching)
            QMetaObject::invokeMethod(this, &Wall::compose, Qt::QueuedConnection);
    }
}

void Wall::compose() {
    constexpr int buckets = 90;
    const Board& board = m_context.board;
    const Replay& replay = m_context.replay;
    WallScene scene = WallScene::of(board, m_context.feed.notices(), m_context.time.zone(), m_turn);
    scene.name = m_context.feed.about().name;
    scene.range = {board.time() - m_context.time.span(), board.time()};
    scene.past = board.showsPast();
    QStringList caveats;
    if (replay.confined())
        caveats << "INCIDENT FILE";
    else if (scene.past)
        caveats << "THE PAST: Esc returns to live";
    if (m_context.feed.about().simulated)
        caveats << "Simulated data";
    scene.caveat = caveats.join("  ·  ");

    // The words never wait for the charts: those keep their lines until new ones come.
    QList<SeriesKey> keys;
    const QList<WallScene::Row> before = m_scene.cards.value(0).rows;
    if (!scene.cards.isEmpty()) {
        for (WallScene::Row& row : scene.cards.first().rows) {
            const auto earlier = std::ranges::find(before, row.series, &WallScene::Row::series);
            row.trace = earlier == before.end() ? Trace() : earlier->trace;
            keys << row.series;
        }
    }
    m_scene = scene;
    m_outdated = false;
    m_fetching = true;
    setAccessibleDescription(tallyText(scene.tally));
    whenReady(m_context.feed.trace(keys, scene.range, buckets), this, [this, keys](const QList<Trace>& traces) {
        m_fetching = false;
        if (!m_scene.cards.isEmpty()) {
            for (WallScene::Row& row : m_scene.cards.first().rows)
                row.trace = traces.value(keys.indexOf(row.series));
        }
        update();
    });
    QTimer::singleShot(200ms, this, [this] {
        if (std::exchange(m_fetching, false))
            update();
    });
}

void Wall::showClock() {
    const Board& board = m_context.board;
    if (!isVisible())
        return;
    m_scene.clock = datedText(board.time(), m_context.time.zone(), board.present()) + ' ' +
                    zoneName(m_context.time.zone(), board.time());
    update(wallHeader(size()));
    // How long there has been no data goes on growing while nothing reports.
    if (m_scene.blind || m_scene.staleBand)
        outdate();
}

void Wall::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    paintWall(painter, size(), event->rect(), m_scene, m_context.theme);
}

void Wall::showEvent(QShowEvent* /*event*/) {
    m_turning.start();
    emit shownChanged(true);
    compose();
}

void Wall::hideEvent(QHideEvent* /*event*/) {
    m_turning.stop();
    emit shownChanged(false);
}

void Wall::keyPressEvent(QKeyEvent* event) {
    Replay& replay = m_context.replay;
    const int key = event->key();
    if (key == Qt::Key_Escape && replay.away())
        replay.goTo(std::nullopt);
    else if (key == Qt::Key_Escape || key == Qt::Key_F11)
        emit leaveWanted();
    else if (key == Qt::Key_BracketLeft || key == Qt::Key_BracketRight)
        replay.step(key == Qt::Key_BracketRight);
    else if (key == Qt::Key_Space)
        turn();
    else if (event->keyCombination() == (Qt::CTRL | Qt::Key_Q))
        QApplication::closeAllWindows();
}

} // namespace hw::ui
