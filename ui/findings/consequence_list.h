#pragma once

#include "ui/frame/view_context.h"

#include <QWidget>

namespace hw::ui {

/// The other findings of an incident, as branches under its card. Each is a link to where it shows.
class ConsequenceList : public QWidget {
    Q_OBJECT

public:
    explicit ConsequenceList(const ViewContext& context);

    /// `findings` are by rank. Past a few, one line counts the rest.
    void showFindings(const QList<FindingRow>& findings);

private:
    class Line;

    QList<Line*> m_lines;
};

} // namespace hw::ui
