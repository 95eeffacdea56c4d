#pragma once

#include "models/systems/debezium/saved_timeline.h"
#include "ui/snapshots/timeline_view.h"
#include "ui/widgets/errand.h"
#include "ui/widgets/placeholder.h"

#include <QDialog>

class QStackedLayout;

namespace hw::ui {

/// The timeline of a saved file, with progress while it is read. Closing it cancels the read and deletes it.
class FileWindow : public QDialog {
    Q_OBJECT

public:
    FileWindow(const ViewContext& context, const QString& path, QWidget* parent);
    ~FileWindow() override;

private:
    void showTimeline(const Result<debezium::SavedTimeline>& timeline);

    /// The file has a time of its own: that of its last notification.
    TimeView m_time;
    ViewChoices m_choices;
    Board m_board;
    ViewContext m_context;
    debezium::SnapshotModels m_models;
    Placeholder* m_placeholder;
    QPushButton* m_cancel;
    QStackedLayout* m_stack;
    Errand m_reading;
};

} // namespace hw::ui
