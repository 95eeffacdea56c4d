#pragma once

#include "ui/frame/view_context.h"
#include "ui/widgets/segments.h"

#include <QTimer>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace hw::ui {

/// Above every page: its title, the search, the label to keep to, the time range, and the clock.
class TopBar : public QWidget {
    Q_OBJECT

public:
    explicit TopBar(const ViewContext& context);

    /// A page's own controls; those of the page before are hidden.
    void showPage(const QString& title, QWidget* tools);
    void adopt(QWidget* tools);
    QLineEdit& search() const { return *m_search; }

signals:
    void otherRangeWanted();

private:
    void showTime();
    void showLabels();

    const ViewContext& m_context;
    QWidget* m_tools = nullptr;
    QLabel* m_title;
    QLineEdit* m_search;
    QComboBox* m_labels;
    Segments* m_spans;
    QPushButton* m_backToLive;
    QPushButton* m_clock;
    QTimer m_labelsDue;
};

} // namespace hw::ui
