#pragma once

#include "ui/frame/view_context.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/placeholder.h"

class QMimeData;
class QPushButton;
class QStackedLayout;

namespace hw::ui {

/// A page of one system, or with no source type of all. It shows its content when there are pipelines to show, and
/// otherwise says whether that is because there is no source, no answer yet, no answer at all, or simply nothing
/// running. A hidden page does no work, and its content is not built until it has something to show.
class Page : public QWidget {
    Q_OBJECT

public:
    struct Identity {
        QString id; ///< As in --page.
        QString title;
        QString sourceType;
        QString systemTitle;
        /// What the page is for, said when it has no source.
        QString invitation;
        /// Said when its sources have no pipelines.
        QString nothingRunning;
    };

    Page(const ViewContext& context, Identity identity);

    const Identity& identity() const { return m_identity; }
    /// The worst health among its sources and pipelines, and how many have it.
    virtual std::pair<Health, int> badge() const;
    /// Whether it is the page of its system to show that rule on. The rule may be empty.
    virtual bool shows(const QString& /*rule*/) const { return true; }

    /// Builds its content ahead of time. False if it is built already, or there is nothing to show.
    bool prepare();
    void setSearch(const QString& text);
    /// Selects the pipeline, with the charts that best show the rule if one is given.
    void reveal(const QString& source, const QString& pipeline, const QString& rule);
    /// Controls of its own for the top bar, which takes them over.
    virtual QWidget* tools() { return nullptr; }
    /// Its entries for the File menu.
    virtual QList<QAction*> fileActions() { return {}; }
    /// Opens files that were chosen or dropped, if they are its kind.
    virtual bool openFiles(const QStringList& /*paths*/) { return false; }
    /// Opens text that was pasted or dropped, if it is its kind.
    virtual bool openText(const QString& /*text*/) { return false; }

signals:
    void addSourceWanted(const QString& type);
    void editSourceWanted(const QString& id);

protected:
    /// Called once, before any of the three below.
    virtual QWidget* makeContent() = 0;
    virtual void searchContent(const QString& text) = 0;
    virtual void revealInContent(const QString& /*source*/, const QString& /*pipeline*/, const QString& /*rule*/) {}
    /// Brings the content up to date with the Board.
    virtual void refresh() = 0;
    /// Whether there is anything to show in place of the placeholder.
    virtual bool hasContent() const;
    static std::pair<Health, int> badgeFor(const Tally& tally);
    /// What its sources say of how they are being read.
    QString remarks() const;
    const ViewContext& context() const { return m_context; }

    /// The window has too little height for two rows of charts. The page is refreshed when this changes.
    bool isLow() const { return window()->height() < 850; }

    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void needContent();
    QList<SourceRow> ownSources() const;
    void showState();
    void showPlaceholder(const QList<SourceRow>& sources, const QList<SourceRow>& troubled);

    const ViewContext& m_context;
    Identity m_identity;
    Banner* m_problem;
    Placeholder* m_placeholder;
    QPushButton* m_add;
    QPushButton* m_retry;
    QPushButton* m_edit;
    QStackedLayout* m_stack;
    QStringList m_troubled;
    bool m_pending = false;
    bool m_wasLow = false;
};

} // namespace hw::ui
