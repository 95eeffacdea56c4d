#include "ui/replications/checkpoint_panel.h"

#include "ui/widgets/parts.h"

#include <QMenu>

namespace hw::ui {
namespace {

QString endNote(const couchdb::CheckpointEnd& end, const std::optional<qint64>& documents) {
    QStringList parts;
    if (!end.checkpoint.revision.isEmpty())
        parts << "rev " + end.checkpoint.revision;
    if (documents)
        parts << counted(*documents, "doc");
    return parts.join(", ");
}

} // namespace

CheckpointPanel::CheckpointPanel(const ViewContext& context)
    : m_context(context),
      m_about(new TextBlock(context.theme, Theme::Face::Small, true, 1, Qt::AlignRight)),
      m_earlier(linkButton("‹ Earlier")),
      m_later(linkButton("Later ›")),
      m_orphans(menuLink({}, [this](QMenu& menu) { fillOrphanMenu(menu); })),
      m_copy(linkButton("Copy as text")),
      m_links(rowOf(
          {plainLabel("Checkpoint history", Theme::Face::Heading), m_about, m_earlier, m_later, m_orphans, m_copy},
          6)),
      m_verdict(new Banner(context.theme, true)),
      m_verified(new Banner(context.theme, true)),
      m_status(new TextBlock(context.theme, Theme::Face::Body, false, 2)),
      m_sessions(new SessionList(context)) {
    m_verdict->setObjectName("restartVerdict");
    m_verified->setObjectName("verified");
    m_verified->hide();
    m_status->setObjectName("checkpointStatus");
    m_links->setStretch(1, 1);
    QVBoxLayout* column = columnOf({m_verdict, m_verified, m_status}, 6);
    column->insertLayout(0, m_links);
    column->addWidget(m_sessions, 100);
    column->addStretch(0);
    column->setContentsMargins(Theme::padding, 8, Theme::padding, 8);
    setLayout(column);

    connect(m_earlier, &QPushButton::clicked, this, [this] { step(-1); });
    connect(m_later, &QPushButton::clicked, this, [this] { step(1); });
    connect(m_copy, &QPushButton::clicked, this,
            [this] { copyText(couchdb::diffAsText(m_sessions->pair(), m_context.time.zone())); });
}

void CheckpointPanel::addLink(QWidget* link) {
    m_links->insertWidget(m_links->count() - 1, link);
}

void CheckpointPanel::showLog(const QString& subject, const couchdb::CheckpointLog& log, const QString& whenEmpty) {
    if (std::exchange(m_subject, subject) != subject)
        m_stepped.reset();
    m_log = log;
    m_whenEmpty = whenEmpty;
    refresh();
}

qsizetype CheckpointPanel::position() const {
    const auto stepped = std::ranges::find_if(
        m_log.versions, [this](const auto& pair) { return m_stepped && pair.readAt >= *m_stepped; });
    return stepped == m_log.versions.end() ? m_log.versions.size() - 1 : stepped - m_log.versions.begin();
}

void CheckpointPanel::step(int by) {
    const qsizetype to = std::max<qsizetype>(0, position() + by);
    m_stepped = to < m_log.versions.size() - 1 ? std::optional(m_log.versions[to].readAt) : std::nullopt;
    refresh();
}

QString CheckpointPanel::statusText() const {
    using enum couchdb::CheckpointLog::Recovery;
    const QString at =
        m_log.recoveryAt ? datedText(*m_log.recoveryAt, m_context.time.zone(), m_context.board.time()) : QString();
    QStringList parts;
    if (m_log.recovery == Converged)
        parts << "The checkpoints converged at " + at + ", and have not been through a restart since.";
    if (m_log.recovery == SurvivedRestart)
        parts << "The checkpoints converged, and survived the restart seen at " + at + '.';
    return parts.join(' ');
}

void CheckpointPanel::showVerification() {
    const couchdb::Verification& result = *m_log.verification;
    Health health = Health::Unknown;
    if (result.clean())
        health = result.conflicts > 0 || result.farFromCopied() ? Health::Warning : Health::Ok;
    else if (result.missing > 0)
        health = result.filterUnknown ? Health::Warning : Health::Critical;
    const QString time = datedText(result.started, m_context.time.zone(), m_context.board.time());
    m_verified->say(health, "Verification at " + time, result.text());
}

void CheckpointPanel::refresh() {
    const qsizetype at = position();
    const qsizetype count = m_log.versions.size();
    const bool present = at == count - 1;
    m_earlier->setVisible(count > 1);
    m_later->setVisible(count > 1);
    m_earlier->setEnabled(at > 0);
    m_later->setEnabled(!present);
    m_copy->setVisible(count > 0);
    m_sessions->setVisible(count > 0);
    m_orphans->setVisible(!m_log.orphans.isEmpty());
    m_orphans->setText(counted(m_log.orphans.size(), "orphan"));
    m_verified->setVisible(present && m_log.verification);
    if (m_log.verification)
        showVerification();
    m_status->setText(present ? statusText() : QString());
    m_status->setVisible(!m_status->text().isEmpty());
    if (count == 0) {
        m_about->setText({});
        m_verdict->say(Health::Unknown, "No checkpoints to compare", m_whenEmpty);
        return;
    }

    const couchdb::CheckpointPair& pair = m_log.versions[at];
    const couchdb::DiffExplanation explanation = couchdb::explain(pair);
    const QString read = datedText(pair.readAt, m_context.time.zone(), m_context.board.time());
    QStringList about{"read " + read};
    if (!pair.id.isEmpty())
        about.prepend("_local/" + pair.id.left(12) + (pair.id.size() > 12 ? "…" : ""));
    if (count > 1)
        about << QString("version %1 of %2").arg(at + 1).arg(count);
    m_about->setText(about.join("  ·  "));
    // Checkpoints that agree must not look reassuring once they have hidden a loss.
    const bool lostData = present && m_log.hidesLoss;
    Health health = explanation.health;
    QString detail = explanation.rule;
    if (lostData && health == Health::Ok) {
        health = Health::Warning;
        detail = "The checkpoints agree now, but that does not bring back what was skipped.";
    } else if (!lostData) {
        // With a loss, the one instruction is the finding's.
        detail += ' ' + explanation.advice;
    }
    if (present && m_stale)
        health = worst(health, Health::Unknown);
    const bool current = present && !m_stale;
    m_verdict->say(health, (current ? "" : "As of " + read + ": ") + explanation.headline, detail);
    m_sessions->showPair(pair, {endNote(pair.source, present ? m_log.sourceDocuments : std::nullopt),
                                endNote(pair.target, present ? m_log.targetDocuments : std::nullopt)});
}

void CheckpointPanel::fillOrphanMenu(QMenu& menu) const {
    constexpr int mostShown = 25;
    menu.addAction(
            "Checkpoints of no job on this server: a changed id's, or another server's. Choose one to copy its id.")
        ->setEnabled(false);
    for (const couchdb::Orphan& orphan : m_log.orphans.mid(0, mostShown)) {
        const QString where = orphan.onSource && orphan.onTarget ? "both ends"
                              : orphan.onSource                  ? "source only"
                                                                 : "target only";
        const QString ended =
            orphan.ended ? ", written " + datedText(*orphan.ended, m_context.time.zone(), m_context.board.time())
                         : QString();
        addCopyEntries(menu,
                       {{QString("%1: last seq %2%3, %4").arg(orphan.id.left(32), orphan.last.text(), ended, where),
                         orphan.id}});
    }
}

} // namespace hw::ui
