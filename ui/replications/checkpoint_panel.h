#pragma once

#include "models/systems/couchdb/replication.h"
#include "ui/replications/session_list.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/card.h"

class QHBoxLayout;
class QLabel;
class QMenu;
class QPushButton;

namespace hw::ui {

/// A replication's checkpoints: where a restart resumes and why, the diff, and the way back through earlier
/// versions.
class CheckpointPanel : public Card {
    Q_OBJECT

public:
    explicit CheckpointPanel(const ViewContext& context);

    /// While `subject` stays the same, so does the version that the user has stepped back to. `whenEmpty` says why
    /// there is no version.
    void showLog(const QString& subject, const couchdb::CheckpointLog& log, const QString& whenEmpty);
    /// The latest version is not the present, because the source cannot be read.
    void setStale(bool stale) { m_stale = stale; }
    void addLink(QWidget* link);

private:
    void refresh();
    void showVerification();
    void step(int by);
    qsizetype position() const;
    QString statusText() const;
    void fillOrphanMenu(QMenu& menu) const;

    const ViewContext& m_context;
    QString m_subject;
    couchdb::CheckpointLog m_log;
    QString m_whenEmpty;
    bool m_stale = false;
    /// When the version being looked at was read; nothing for the present one.
    std::optional<Instant> m_stepped;
    TextBlock* m_about;
    QPushButton* m_earlier;
    QPushButton* m_later;
    QPushButton* m_orphans;
    QPushButton* m_copy;
    QHBoxLayout* m_links;
    Banner* m_verdict;
    Banner* m_verified;
    TextBlock* m_status;
    SessionList* m_sessions;
};

} // namespace hw::ui
