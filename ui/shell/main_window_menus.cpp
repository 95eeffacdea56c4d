#include "models/workspace/recent_places.h"
#include "ui/findings/annotation_dialog.h"
#include "ui/findings/findings_page.h"
#include "ui/findings/silence_dialog.h"
#include "ui/shell/about.h"
#include "ui/shell/command_palette.h"
#include "ui/shell/hub_dialogs.h"
#include "ui/shell/main_window.h"
#include "ui/shell/time_dialogs.h"
#include "ui/sources/alerts_dialog.h"
#include "ui/sources/doctor_dialog.h"
#include "ui/sources/workspace_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QScreen>

namespace hw::ui {

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu("&File");
    menu->addAction("&Open incident, notifications, log or checkpoints…", QKeySequence::Open, this,
                    [this] { openFiles(QFileDialog::getOpenFileNames(this, "Open")); });
    menu->addAction("Open from the clip&board", QKeySequence::Paste, this, [this] {
        if (const QMimeData* data = QGuiApplication::clipboard()->mimeData())
            open(*data);
    });
    for (Page* page : std::as_const(m_pages))
        menu->addActions(page->fileActions());
    menu->addSeparator();
    menu->addAction("&Export incident…", Qt::CTRL | Qt::SHIFT | Qt::Key_E, this,
                    [this] { (new ExportDialog(m_context, false, this))->open(); });
    menu->addAction("Save &report…", Qt::CTRL | Qt::SHIFT | Qt::Key_R, this,
                    [this] { (new ExportDialog(m_context, true, this))->open(); });
    menu->addSeparator();
    menu->addAction("Open &workspace…", Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Open workspace", {}, "Workspaces (*.json)");
            !path.isEmpty())
            openWorkspace(path);
    });
    QMenu* recent = menu->addMenu("Open re&cent");
    connect(menu, &QMenu::aboutToShow, recent, [this, recent] { listRecentPlaces(*recent); });
    menu->addAction("Connect to a &hub…", this,
                    [this] { (new ConnectDialog(m_context, m_workspace.keychain(), m_trials, this))->open(); });
    if (m_context.feed.about().hub.isEmpty()) {
        menu->addAction("Export &for a hub…", this, [this] {
            if (hasSettings())
                (new ServiceExportDialog(m_context, m_workspace.workspace(), this))->open();
        });
    } else {
        menu->addAction("&Leave the hub", this, [this] { emit m_context.navigator.hubWanted(std::nullopt); });
    }
    menu->addSeparator();
    menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, qApp, &QApplication::closeAllWindows)
        ->setMenuRole(QAction::QuitRole);
}

void MainWindow::listRecentPlaces(QMenu& menu) {
    menu.clear();
    for (const QString& place : recentPlaces()) {
        const bool isHub = place.contains("://");
        const QString title = isHub ? "The hub at " + place : QDir::toNativeSeparators(place);
        menu.addAction(QString(title).replace('&', "&&"), this, [this, place, isHub] {
            if (!isHub)
                openWorkspace(place);
            else if (const Result<HubAccess> hub = HubAccess::parse(place))
                emit m_context.navigator.hubWanted(*hub);
        });
    }
    menu.setEnabled(!menu.isEmpty());
}

void MainWindow::addSourceMenu() {
    QMenu* menu = menuBar()->addMenu("&Sources");
    menu->addAction("&Add source…", QKeySequence::New, this, &MainWindow::addSourceByAddress);
    menu->addAction("&Edit source…", Qt::CTRL | Qt::Key_E, this,
                    [this] { editSource(m_sidebar->selectedSource()); });
    menu->addAction("Re&move source…", Qt::CTRL | Qt::Key_Delete, this,
                    [this] { removeSource(m_sidebar->selectedSource()); });
    menu->addSeparator();
    menu->addAction("&Workspace…", this, [this] {
        if (hasSettings())
            (new WorkspaceDialog(m_context, m_workspace, this))->open();
    });
    menu->addAction("&Doctor…", this, [this] {
        if (m_context.feed.about().isLocal())
            (new DoctorDialog(m_context, m_workspace, m_trials, this))->open();
        else
            notify(Health::Unknown, "This window polls no server",
                   "Run `highwater doctor` where the workspace is.");
    });
    menu->addAction("&Refresh all", this,
                    [this] {
                        for (const SourceRow& source : m_context.board.sources().rows())
                            m_context.feed.request(source.source, {Request::Kind::Refresh});
                    })
        ->setShortcuts({Qt::Key_F5, Qt::CTRL | Qt::Key_R});
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu("&View");
    for (int index = 0; index < m_pages.size(); ++index)
        menu->addAction(m_pages[index]->identity().title, QKeySequence(QString("Ctrl+%1").arg(index + 1)), this,
                        [this, index] { showPageAt(index); });
    menu->addSeparator();
    menu->addAction("&Search this page", QKeySequence::Find, this, [this] { m_topBar->search().setFocus(); });
    menu->addAction("Find a &pipeline or command…", Qt::CTRL | Qt::Key_K, this, &MainWindow::find);
    menu->addSeparator();
    menu->addAction("&Wall", Qt::Key_F11, this, [this] { emit m_context.navigator.wallWanted({}); });
    QMenu* screens = menu->addMenu("Wall &on");
    for (const auto changed : {&QGuiApplication::screenAdded, &QGuiApplication::screenRemoved})
        connect(qApp, changed, screens, [this, screens] { listScreens(*screens); }, Qt::QueuedConnection);
    listScreens(*screens);
    menu->addSeparator();

    QAction* local = menu->addAction("&Local time", Qt::CTRL | Qt::Key_T, this,
                                     [this](bool on) { m_context.time.setZone(on ? Zone::Local : Zone::Utc); });
    QAction* light = menu->addAction("Light &theme", Qt::CTRL | Qt::Key_L, this,
                                     [this](bool on) { m_context.theme.apply(!on); });
    const auto showChoices = [this, local, light] {
        local->setChecked(m_context.time.zone() == Zone::Local);
        light->setChecked(!m_context.theme.dark());
    };
    local->setCheckable(true);
    light->setCheckable(true);
    connect(&m_context.time, &TimeView::changed, this, showChoices);
    connect(&m_context.theme, &Theme::changed, this, showChoices);
    showChoices();
}

void MainWindow::listScreens(QMenu& menu) {
    menu.clear();
    int number = 0;
    for (const QScreen* each : QGuiApplication::screens()) {
        const QString name = each->name().isEmpty() ? QString::number(number + 1) : each->name();
        menu.addAction(QString("screen %1, %2×%3 %4")
                           .arg(++number)
                           .arg(each->size().width())
                           .arg(each->size().height())
                           .arg(each->name()),
                       this, [this, name] { emit m_context.navigator.wallWanted(name); });
    }
}

void MainWindow::addTimeMenu() {
    QMenu* menu = menuBar()->addMenu("&Time");
    Replay& replay = m_context.replay;
    menu->addAction("&Go to time…", Qt::CTRL | Qt::Key_G, this,
                    [this] { (new GoToTimeDialog(m_context, this))->open(); });
    menu->addAction("&Previous event", Qt::Key_BracketLeft, this, [&replay] { replay.step(false); });
    menu->addAction("&Next event", Qt::Key_BracketRight, this, [&replay] { replay.step(true); });
    menu->addAction("&Back to live", Qt::Key_Escape, this, [this, &replay] {
        if (leaveLargeChart())
            return;
        m_topBar->search().clear();
        m_context.time.setZoom(std::nullopt);
        replay.goTo(std::nullopt);
    });
    menu->addSeparator();
    for (const Duration span : TimeView::spans)
        menu->addAction("Show the last " + spelled(span), this, [this, span] { m_context.time.setSpan(span); });
    menu->addAction("Show &another range…", Qt::CTRL | Qt::SHIFT | Qt::Key_G, this,
                    [this] { (new TimeRangeDialog(m_context, this))->open(); });
}

void MainWindow::addFindingsMenu() {
    QMenu* menu = menuBar()->addMenu("F&indings");
    QAction* note = menu->addAction("Add &note…", Qt::CTRL | Qt::SHIFT | Qt::Key_N, this, [this] {
        (new AnnotationDialog(m_context, Annotation::Type::Note, {}, this))->open();
    });
    QAction* silence =
        menu->addAction("Plan a &silence…", this, [this] { (new SilenceDialog(m_context, this))->open(); });
    const auto enable = [note, silence, &about = m_context.feed.about()] {
        note->setEnabled(about.mayAct);
        silence->setEnabled(about.mayAct);
    };
    connect(&m_context.feed, &Feed::aboutChanged, this, enable);
    enable();
    menu->addAction("&Copy status update", Qt::CTRL | Qt::SHIFT | Qt::Key_C, this,
                    [this] { copyStatusUpdate(m_context); });
    menu->addSeparator();
    menu->addAction("&Thresholds and labels…", this, [this] { emit m_context.navigator.thresholdsWanted({}, {}); });
    menu->addAction("&Alerts…", this, [this] {
        if (hasSettings())
            (new AlertsDialog(m_context, m_workspace, m_trials, this))->open();
    });
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("&Manual", this, [this] {
        if (const Result<void> opened = openManual(); !opened)
            notify(Health::Unknown, "The manual was not opened", sentence(opened.error().message));
    });
    menu->addAction("&Keyboard shortcuts", this, [this] { showShortcuts(m_context.theme, *menuBar(), this); })
        ->setShortcuts({Qt::Key_Question, Qt::Key_F1});
    menu->addAction("&About Highwater", this, [this] { showAbout(this); })->setMenuRole(QAction::AboutRole);
}

} // namespace hw::ui
