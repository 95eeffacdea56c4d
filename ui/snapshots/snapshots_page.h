#pragma once

#include "ui/frame/page.h"
#include "ui/snapshots/timeline_view.h"
#include "ui/widgets/finding_banner.h"

namespace hw::ui {

/// Debezium: the timeline of snapshots, and the signals that asked for them.
class SnapshotsPage : public Page {
    Q_OBJECT

public:
    explicit SnapshotsPage(const ViewContext& context);

    std::pair<Health, int> badge() const override;
    bool shows(const QString& rule) const override;
    bool openFiles(const QStringList& paths) override;

protected:
    QWidget* makeContent() override;
    void searchContent(const QString& text) override { m_timeline->setSearch(text); }
    void revealInContent(const QString& source, const QString& pipeline, const QString& rule) override;
    void refresh() override;

private:
    debezium::SnapshotModels& m_models;
    FindingBanner* m_findings = nullptr;
    TimelineView* m_timeline = nullptr;
};

} // namespace hw::ui
