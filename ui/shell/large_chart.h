#pragma once

#include "ui/charts/time_chart.h"

class QLabel;

namespace hw::ui {

/// One of a page's charts, in the place of the whole page.
class LargeChart : public QWidget {
    Q_OBJECT

public:
    explicit LargeChart(const ViewContext& context);

    /// Shows what that chart shows now, and takes the focus.
    void enlarge(const TimeChart& chart);

signals:
    void backWanted();

private:
    const ViewContext& m_context;
    TimeChart* m_chart;
    QLabel* m_subject;
};

} // namespace hw::ui
