#pragma once

#include "models/systems/couchdb/session_table.h"
#include "ui/frame/view_context.h"

#include <QListView>

namespace hw::ui {

/// The two checkpoint histories side by side, a session to a row. Sessions that only one end has, and shared ones
/// whose sequences differ, stand out, and the one that decides the restart is marked.
class SessionList : public QListView {
    Q_OBJECT

public:
    explicit SessionList(const ViewContext& context);

    /// `notes` follow the two ends' headings.
    void showPair(const couchdb::CheckpointPair& pair, const std::pair<QString, QString>& notes);
    const couchdb::SessionTable& sessions() const { return *m_sessions; }
    const couchdb::CheckpointPair& pair() const { return m_pair; }

    QSize minimumSizeHint() const override { return {200, 76}; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    class Delegate;

    void paintHeading(QPainter& painter) const;

    const ViewContext& m_context;
    couchdb::SessionTable* m_sessions;
    couchdb::CheckpointPair m_pair;
    std::pair<QString, QString> m_notes;
    QWidget* m_heading;
};

} // namespace hw::ui
