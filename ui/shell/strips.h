#pragma once

#include "ui/frame/view_context.h"
#include "ui/widgets/banner.h"

class QLabel;
class QPushButton;

namespace hw::ui {

/// Across the bottom of the window, whenever it shows something other than real sources as they are now: the demo,
/// an incident file, the past, only one label's pipelines, or a hub that is lost.
class Strips : public QWidget {
    Q_OBJECT

public:
    explicit Strips(const ViewContext& context);

signals:
    void addSourceWanted();
    void goToTimeWanted();

private:
    void refresh();
    void showFilter();

    const ViewContext& m_context;
    QWidget* m_demo;
    QWidget* m_past;
    QLabel* m_pastTitle;
    TextBlock* m_pastText;
    QPushButton* m_back;
    QWidget* m_noData;
    QLabel* m_noDataCause;
    QWidget* m_silenced;
    TextBlock* m_silences;
    QWidget* m_filtered;
    TextBlock* m_hidden;
};

/// A banner for each of Highwater's own standing problems.
class NoticeBanners : public QWidget {
    Q_OBJECT

public:
    explicit NoticeBanners(const ViewContext& context);
};

} // namespace hw::ui
