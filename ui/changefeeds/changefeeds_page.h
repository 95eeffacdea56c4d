#pragma once

#include "ui/changefeeds/feed_detail.h"
#include "ui/frame/page.h"
#include "ui/table/data_table.h"
#include "ui/widgets/finding_banner.h"

namespace hw::ui {

/// CockroachDB changefeeds: the table of jobs, and the selected one's findings and charts.
class ChangefeedsPage : public Page {
    Q_OBJECT

public:
    explicit ChangefeedsPage(const ViewContext& context);

    bool openFiles(const QStringList& paths) override;
    bool openText(const QString& text) override;

protected:
    QWidget* makeContent() override;
    void searchContent(const QString& text) override { m_table->rows().setSearch(text); }
    void revealInContent(const QString& source, const QString& pipeline, const QString& rule) override;
    void refresh() override;

private:
    QList<ColumnStyle> columns() const;

    cockroach::ChangefeedTable& m_feeds;
    DataTable* m_table = nullptr;
    FindingBanner* m_finding = nullptr;
    QPushButton* m_copyHighWater = nullptr;
    FeedDetail* m_detail = nullptr;
};

} // namespace hw::ui
