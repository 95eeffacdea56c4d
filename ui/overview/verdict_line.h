#pragma once

#include "ui/frame/view_context.h"

#include <QWidget>

namespace hw::ui {

/// The top of the overview: the counts by health, what broke first, and how long there is.
class VerdictLine : public QWidget {
    Q_OBJECT

public:
    explicit VerdictLine(const ViewContext& context);

    /// `open` is by rank.
    void showFindings(const QList<FindingRow>& open);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const ViewContext& m_context;
    Tally m_tally;
    QStringList m_lines;
};

} // namespace hw::ui
