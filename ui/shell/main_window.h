#pragma once

#include "models/alerts/trials.h"
#include "models/workspace/open_workspace.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/top_bar.h"

#include <QMainWindow>
#include <QPointer>

class QBoxLayout;
class QSettings;
class QStackedWidget;

namespace hw::ui {

class LargeChart;

/// The window: a sidebar, a top bar and the pages that it is given. It knows no system.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(const ViewContext& context, OpenWorkspace& workspace, Trials& trials, QList<Page*> pages);

    /// False if there is no such page.
    bool showPage(const QString& id);
    /// Leaves a page whose system has no source for the first one that has.
    void showPageWithSources();
    Page& currentPage() const;
    /// Shows a message at the top until the user dismisses it.
    void notify(Health health, const QString& headline, const QString& detail);
    void openFiles(QStringList paths);

    /// The geometry, theme, zone, range, page and dividers.
    void restore(const QSettings& settings);
    void save(QSettings& settings) const;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addFileMenu();
    void addSourceMenu();
    void addViewMenu();
    void addTimeMenu();
    void addFindingsMenu();
    void listScreens(QMenu& menu);
    void listRecentPlaces(QMenu& menu);
    void reveal(const QString& source, const QString& pipeline, const QString& rule);
    void find();
    void answerNavigator();
    /// Builds one page at a time, so that opening it for the first time takes no longer than later.
    void preparePagesWhenIdle();
    /// Fills the page with that chart, or if one fills it, goes back.
    void toggleLargeChart(QWidget* chart);
    /// False if no chart was filling the page.
    bool leaveLargeChart();
    /// Tells the user if the workspace's settings cannot be changed.
    bool hasSettings();
    void addHelpMenu();
    void showPageAt(int index);
    void showWorkspace();
    void openWorkspace(const QString& path);
    void open(const QMimeData& data);
    void addSourceByAddress();
    void addSource(const QString& type);
    void addSourceWith(const QJsonObject& keys);
    void editSource(const QString& id);
    void removeSource(const QString& id);
    /// Tells the user if `id` is no source that can be changed.
    bool changeable(const QString& id);

    const ViewContext& m_context;
    OpenWorkspace& m_workspace;
    Trials& m_trials;
    QList<Page*> m_pages;
    Sidebar* m_sidebar;
    TopBar* m_topBar;

    Banner* m_notice;
    QStackedWidget* m_stack;
    QBoxLayout* m_pageColumn = nullptr;
    /// Made when it is first wanted.
    LargeChart* m_largeChart = nullptr;
    QPointer<QWidget> m_enlarged;
    QStringList m_unreadKeys;
};

} // namespace hw::ui
