#pragma once

#include "ui/frame/page.h"
#include "ui/table/data_table.h"

#include <QButtonGroup>
#include <QTimer>

namespace hw::ui {

/// The pages with their worst health, and the sources with the age of their last good reading.
class Sidebar : public QFrame {
    Q_OBJECT

public:
    Sidebar(const ViewContext& context, const QList<Page*>& pages);

    void setWorkspaceName(const QString& name);
    void setCurrentPage(int index);
    /// The selected source's id, or the only one's.
    QString selectedSource() const;

signals:
    void pageChosen(int index);
    void findWanted();
    void addSourceWanted();
    void editSourceWanted(const QString& id);
    void removeSourceWanted(const QString& id);

private:
    void showSourceMenu(QPoint place);

    const ViewContext& m_context;
    TextBlock* m_workspace;
    QButtonGroup m_pages;
    QTimer m_badgesDue;
    DataTable* m_sources;
};

} // namespace hw::ui
