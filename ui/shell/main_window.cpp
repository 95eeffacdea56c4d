#include "ui/shell/main_window.h"

#include "models/board/labelled.h"
#include "models/workspace/unread_keys.h"
#include "ui/findings/annotation_dialog.h"
#include "ui/findings/silence_dialog.h"
#include "ui/shell/command_palette.h"
#include "ui/shell/large_chart.h"
#include "ui/shell/strips.h"
#include "ui/shell/time_dialogs.h"
#include "ui/sources/address_dialog.h"
#include "ui/sources/source_dialog.h"
#include "ui/sources/thresholds_dialog.h"
#include "ui/widgets/parts.h"

#include <QCoreApplication>
#include <QDropEvent>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QProcess>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QTimer>

namespace hw::ui {

namespace {

bool openInAnotherWindow(const QStringList& arguments) {
    return QProcess::startDetached(QCoreApplication::applicationFilePath(), arguments);
}

} // namespace

MainWindow::MainWindow(const ViewContext& context, OpenWorkspace& workspace, Trials& trials, QList<Page*> pages)
    : m_context(context),
      m_workspace(workspace),
      m_trials(trials),
      m_pages(std::move(pages)),
      m_sidebar(new Sidebar(context, m_pages)),
      m_topBar(new TopBar(context)),

      m_notice(new Banner(context.theme, true, 3)),
      m_stack(new QStackedWidget) {
    auto* strips = new Strips(context);
    QPushButton* dismiss = linkButton("Dismiss");
    m_notice->setObjectName("notice");
    m_notice->addLink(dismiss);

    // What comes and goes is below the page, where it moves nothing from under the pointer.
    m_pageColumn = columnOf({m_topBar, m_stack, new NoticeBanners(context), m_notice});
    m_pageColumn->setContentsMargins(Theme::pageMargin, Theme::gap + 2, Theme::pageMargin, Theme::gap);
    QVBoxLayout* right = columnOf({strips}, 0);
    right->insertLayout(0, m_pageColumn, 1);
    QHBoxLayout* across = rowOf({m_sidebar}, 0);
    across->addLayout(right, 1);
    setCentralWidget(widgetAround(across));
    m_notice->hide();
    // A message must squeeze the page, and never make the window higher than the screen.
    m_stack->setMinimumHeight(400);
    setAcceptDrops(true);
    constexpr QMargins roomForFrame(8, 40, 8, 8);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize().shrunkBy(roomForFrame)));

    for (Page* each : std::as_const(m_pages)) {
        m_stack->addWidget(each);
        if (each->tools())
            m_topBar->adopt(each->tools());
        connect(each, &Page::addSourceWanted, this, &MainWindow::addSource);
        connect(each, &Page::editSourceWanted, this, &MainWindow::editSource);
    }
    connect(strips, &Strips::addSourceWanted, this, &MainWindow::addSourceByAddress);
    connect(strips, &Strips::goToTimeWanted, this, [this] { (new GoToTimeDialog(m_context, this))->open(); });
    connect(m_sidebar, &Sidebar::findWanted, this, &MainWindow::find);
    connect(m_topBar, &TopBar::otherRangeWanted, this, [this] { (new TimeRangeDialog(m_context, this))->open(); });
    answerNavigator();
    preparePagesWhenIdle();
    connect(m_sidebar, &Sidebar::addSourceWanted, this, &MainWindow::addSourceByAddress);
    connect(m_sidebar, &Sidebar::editSourceWanted, this, &MainWindow::editSource);
    connect(m_sidebar, &Sidebar::removeSourceWanted, this, &MainWindow::removeSource);
    connect(m_sidebar, &Sidebar::pageChosen, this, &MainWindow::showPageAt);
    connect(dismiss, &QPushButton::clicked, m_notice, &QWidget::hide);
    connect(&m_topBar->search(), &QLineEdit::textChanged, this,
            [this](const QString& text) { currentPage().setSearch(text); });
    connect(&context.feed, &Feed::aboutChanged, this, &MainWindow::showWorkspace);
    connect(&m_workspace.keychain(), &Keychain::keptInMemoryOnly, this, [this](const QString& cause) {
        notify(Health::Warning, "The secret is kept in memory only",
               "The keychain did not take it (" + cause +
                   "), so type it again after a restart, or name an environment variable or a file for it in the "
                   "workspace.");
    });

    addFileMenu();
    addSourceMenu();
    addViewMenu();
    addTimeMenu();
    addFindingsMenu();
    addHelpMenu();
    showPageAt(0);
    showWorkspace();
    centralWidget()->setFocus();
}

void MainWindow::answerNavigator() {
    const Navigator* navigator = &m_context.navigator;
    connect(navigator, &Navigator::pageWanted, this, &MainWindow::showPage);
    connect(navigator, &Navigator::pipelineWanted, this, &MainWindow::reveal);
    connect(navigator, &Navigator::flowWanted, this, [this](const QString& source, const QString& pipeline) {
        if (showPage("flows"))
            currentPage().reveal(source, pipeline, {});
    });
    connect(navigator, &Navigator::sourceWanted, this, &MainWindow::addSourceWith);
    connect(navigator, &Navigator::noticeWanted, this, &MainWindow::notify);
    connect(navigator, &Navigator::thresholdsWanted, this, [this](const QString& source, const QString& pipeline) {
        if (hasSettings())
            (new ThresholdsDialog(m_context, m_workspace, source, pipeline, this))->open();
    });
    connect(navigator, &Navigator::annotationWanted, this, [this](Annotation::Type type, const Finding& finding) {
        (new AnnotationDialog(m_context, type, finding, this))->open();
    });
    connect(navigator, &Navigator::liftingWanted, this,
            [this](const FindingRow& finding) { liftSilenceOf(m_context, finding, this); });
    connect(navigator, &Navigator::silenceWanted, this, [this](const QString& source, const QString& pipeline) {
        auto* dialog = new SilenceDialog(m_context, this);
        dialog->choose(source, pipeline);
        dialog->open();
    });
    connect(navigator, &Navigator::largeChartWanted, this, &MainWindow::toggleLargeChart);
}

void MainWindow::preparePagesWhenIdle() {
    auto* pause = new QTimer(this);
    pause->setSingleShot(true);
    pause->setInterval(500ms);
    connect(&m_context.board, &Board::changed, pause, [this, pause] {
        if (isVisible() && !isMinimized() && !pause->isActive())
            pause->start();
    });
    connect(pause, &QTimer::timeout, this, [this, pause] {
        if (std::ranges::any_of(m_pages, &Page::prepare))
            pause->start();
    });
}

void MainWindow::toggleLargeChart(QWidget* chart) {
    if (leaveLargeChart())
        return;
    if (!m_largeChart) {
        m_largeChart = new LargeChart(m_context);
        m_pageColumn->insertWidget(m_pageColumn->indexOf(m_stack), m_largeChart, 1);
        connect(m_largeChart, &LargeChart::backWanted, this, &MainWindow::leaveLargeChart);
    }
    m_enlarged = chart;
    m_stack->hide();
    m_largeChart->show();
    m_largeChart->enlarge(*qobject_cast<TimeChart*>(chart));
}

bool MainWindow::leaveLargeChart() {
    if (!m_stack->isHidden() || !m_largeChart)
        return false;
    m_largeChart->hide();
    m_stack->show();
    if (m_enlarged)
        m_enlarged->setFocus();
    return true;
}

Page& MainWindow::currentPage() const {
    return *m_pages[m_stack->currentIndex()];
}

bool MainWindow::showPage(const QString& id) {
    const auto page = std::ranges::find(m_pages, id, [](const Page* each) { return each->identity().id; });
    if (page != m_pages.end())
        showPageAt(static_cast<int>(page - m_pages.begin()));
    return page != m_pages.end();
}

void MainWindow::showPageWithSources() {
    const QList<SourceConfig> sources = m_workspace.workspace().sources();
    const auto hasSource = [&](const Page* page) {
        return std::ranges::find(sources, page->identity().sourceType, &SourceConfig::type) != sources.end();
    };
    if (const auto page = std::ranges::find_if(m_pages, hasSource);
        page != m_pages.end() && !hasSource(&currentPage()) && !currentPage().identity().sourceType.isEmpty())
        showPage((*page)->identity().id);
}

void MainWindow::reveal(const QString& source, const QString& pipeline, const QString& rule) {
    const SourceRow* row = m_context.board.source(source);
    if (!pipeline.isEmpty() && !hasLabel(m_context.board, source, pipeline, m_context.choices.label()))
        m_context.choices.setLabel({});
    for (Page* page : std::as_const(m_pages)) {
        if (row && page->identity().sourceType == row->type() && page->shows(rule) && showPage(page->identity().id))
            page->reveal(source, pipeline, rule);
    }
}

void MainWindow::find() {
    (new CommandPalette(m_context, *menuBar(), this))->open();
}

void MainWindow::showPageAt(int index) {
    // A search left behind would hide rows of a page that is not being looked at.
    m_topBar->search().clear();
    leaveLargeChart();
    m_stack->setCurrentIndex(index);
    m_sidebar->setCurrentPage(index);
    m_topBar->showPage(currentPage().identity().title, currentPage().tools());
}

void MainWindow::showWorkspace() {
    const Workspace& workspace = m_workspace.workspace();
    const QString name =
        plainLine(m_context.feed.about().name) + (m_context.feed.about().simulated ? ", simulated" : "");
    const QString file = QFileInfo(m_context.feed.about().file).fileName();
    const QString shown = name.isEmpty() ? m_context.feed.about().hub : name;
    setWindowTitle((file.isEmpty() ? shown : file) + " – Highwater");
    m_sidebar->setWorkspaceName(name);

    QStringList unread = unreadKeys(workspace, m_workspace.systems());
    // A source of an unknown type has no page on which to say so.
    for (const SourceConfig& source : workspace.sources()) {
        if (!findSystem(m_workspace.systems(), source.type()))
            unread << QString(R"(The source %1 has the type "%2", which this version does not read.)")
                          .arg(source.name(), source.type());
    }
    if (std::exchange(m_unreadKeys, unread) != unread && !unread.isEmpty())
        notify(Health::Warning, "Part of the workspace is not used", unread.join(' '));
}

void MainWindow::notify(Health health, const QString& headline, const QString& detail) {
    m_notice->say(health, headline, detail);
    m_notice->show();
}

void MainWindow::openWorkspace(const QString& path) {
    if (!m_context.feed.about().isLocal())
        openInAnotherWindow({"--workspace", path});
    else if (const auto workspace = Workspace::load(path))
        m_workspace.open(*workspace);
    else
        notify(Health::Warning, "That workspace cannot be opened", sentence(workspace.error().message));
}

bool MainWindow::hasSettings() {
    const Feed::About& about = m_context.feed.about();
    if (!about.file.isEmpty())
        notify(Health::Unknown, "An incident file cannot be changed", "It shows what was recorded.");
    else if (!about.hub.isEmpty())
        notify(Health::Unknown, "The workspace is the hub's",
               "Edit it on the hub's machine. It takes effect there within a second or two.");
    else if (m_workspace.simulated())
        notify(Health::Unknown, "The demo's sources cannot be changed",
               "They go when you add one of your own, and then there are settings too.");
    return about.isLocal() && !m_workspace.simulated();
}

bool MainWindow::changeable(const QString& id) {
    if (!hasSettings())
        return false;
    if (id.isEmpty())
        notify(Health::Unknown, "Select a source first", "The sources are listed at the bottom of the sidebar.");
    return !id.isEmpty();
}

void MainWindow::addSourceByAddress() {
    if (!m_workspace.simulated() && !hasSettings())
        return;
    auto* dialog = new AddressDialog(m_context, m_workspace, m_trials, this);
    connect(dialog, &AddressDialog::accepted, this, &MainWindow::showPageWithSources);
    connect(dialog, &AddressDialog::formWanted, this, [this](const QJsonObject& keys) {
        keys.isEmpty() ? addSource(currentPage().identity().sourceType) : addSourceWith(keys);
    });
    dialog->open();
}

void MainWindow::addSource(const QString& type) {
    addSourceWith({{"type", type}});
}

void MainWindow::addSourceWith(const QJsonObject& keys) {
    // The demo has no settings either, but a new source ends it.
    if (!m_workspace.simulated() && !hasSettings())
        return;
    auto* dialog = new SourceDialog(m_context.theme, m_workspace, m_trials, keys, {}, this);
    connect(dialog, &SourceDialog::accepted, this, &MainWindow::showPageWithSources);
    dialog->open();
}

void MainWindow::editSource(const QString& id) {
    if (!changeable(id))
        return;
    // The file may have been edited by hand since it was opened.
    const auto source = m_workspace.onDisk().value_or(m_workspace.workspace()).source(id);
    if (!source || !findSystem(m_workspace.systems(), source->type())) {
        notify(Health::Unknown, "That source cannot be edited here",
               "Edit it in " + m_workspace.workspace().path() + '.');
        return;
    }
    (new SourceDialog(m_context.theme, m_workspace, m_trials, source->keys, id, this))->open();
}

void MainWindow::removeSource(const QString& id) {
    const SourceRow* source = m_context.board.source(id);
    if (!changeable(id) || !source)
        return;
    auto* question = new QMessageBox(QMessageBox::NoIcon, "Remove source", {}, QMessageBox::Cancel, this);
    question->setTextFormat(Qt::PlainText);
    question->setText(
        "Stop watching " + source->name() +
        "? Its saved password goes too, and its history stays until it is old. Nothing changes on the server.");
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question->addButton("Remove", QMessageBox::DestructiveRole), &QPushButton::clicked, this, [this, id] {
        if (const auto removed = m_workspace.remove(id); !removed)
            notify(Health::Warning, "The source was not removed", sentence(removed.error().message));
    });
    question->open();
}

void MainWindow::openFiles(QStringList paths) {
    // Each incident file gets a program of its own, so that this one goes on watching.
    paths.removeIf([](const QString& path) {
        return path.endsWith(".highwater", Qt::CaseInsensitive) &&
               openInAnotherWindow({QFileInfo(path).absoluteFilePath()});
    });
    if (!paths.isEmpty())
        std::ignore = std::ranges::any_of(m_pages, [&](Page* page) { return page->openFiles(paths); });
}

void MainWindow::open(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    openFiles(paths);
    if (paths.isEmpty() && !data.text().isEmpty())
        std::ignore = std::ranges::any_of(m_pages, [&](Page* page) { return page->openText(data.text()); });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(event->mimeData()->hasUrls() || event->mimeData()->hasText());
}

void MainWindow::dropEvent(QDropEvent* event) {
    open(*event->mimeData());
}

void MainWindow::restore(const QSettings& settings) {
    restoreGeometry(settings.value("geometry").toByteArray());
    if (const bool dark = settings.value("theme") != "light"; dark != m_context.theme.dark())
        m_context.theme.apply(dark);
    m_context.time.setZone(settings.value("zone") == "local" ? Zone::Local : Zone::Utc);
    m_context.time.setSpan(
        std::max<Duration>(1min, parseDuration(settings.value("range").toString()).value_or(1h)));
    for (const QString& key : settings.allKeys().filter("divider/"))
        m_context.choices.dividers.insert(key.section('/', 1),
                                          std::clamp(settings.value(key).toDouble(), 0.0, 1.0));
    showPage(settings.value("page").toString());
}

void MainWindow::save(QSettings& settings) const {
    settings.setValue("geometry", saveGeometry());
    settings.setValue("theme", m_context.theme.dark() ? "dark" : "light");
    settings.setValue("zone", m_context.time.zone() == Zone::Utc ? "utc" : "local");
    settings.setValue("range", compactly(m_context.time.span()));
    settings.setValue("page", currentPage().identity().id);
    const QMap<QString, double>& dividers = m_context.choices.dividers;
    for (auto divider = dividers.begin(); divider != dividers.end(); ++divider)
        settings.setValue("divider/" + divider.key(), *divider);
}

} // namespace hw::ui
