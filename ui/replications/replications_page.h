#pragma once

#include "models/systems/couchdb/replication_table.h"
#include "ui/charts/time_chart.h"
#include "ui/frame/page.h"
#include "ui/replications/checkpoint_panel.h"
#include "ui/table/data_table.h"
#include "ui/widgets/finding_banner.h"
#include "ui/widgets/segments.h"

namespace hw::ui {

/// CouchDB replications: the table of jobs, and the selected one's findings, sequences and checkpoints.
class ReplicationsPage : public Page {
    Q_OBJECT

public:
    explicit ReplicationsPage(const ViewContext& context);

    QList<QAction*> fileActions() override;
    bool openFiles(const QStringList& paths) override;
    QWidget* tools() override { return m_filter; }

protected:
    QWidget* makeContent() override;
    void searchContent(const QString& text) override { m_table->rows().setSearch(text); }
    void revealInContent(const QString& source, const QString& pipeline, const QString& rule) override;
    void refresh() override;

private:
    void applyFilter();
    void arrange();
    void focusOn(const QString& source, const QString& key);
    void ask(Request::Kind kind) const { context().feed.request(m_focusSource, {kind, m_focusKey}); }

    couchdb::ReplicationTable& m_jobs;
    Segments* m_filter;
    DataTable* m_table = nullptr;
    QWidget* m_detail = nullptr;
    FindingBanner* m_finding = nullptr;
    TimeChart* m_chart = nullptr;
    Segments* m_views = nullptr;
    CheckpointPanel* m_checkpoints = nullptr;
    QPushButton* m_verify = nullptr;
    bool m_verifying = false;
    QString m_focusSource;
    QString m_focusKey;
};

} // namespace hw::ui
