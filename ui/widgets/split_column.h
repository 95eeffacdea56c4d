#pragma once

#include "ui/frame/view_choices.h"

#include <QSplitter>

namespace hw::ui {

/// One pane above another. The upper takes the height that it asks for, up to a share of the whole, until the user
/// drags the divider, whose place is then remembered under `name`.
class SplitColumn : public QSplitter {
    Q_OBJECT

public:
    SplitColumn(ViewChoices& choices, const QString& name, QWidget* top, QWidget* bottom, double mostShare);

    /// The upper pane takes its share, whatever it asks for.
    void keepToShare() { m_keepsToShare = true; }

protected:
    bool event(QEvent* event) override;
    QSplitterHandle* createHandle() override;

private:
    void place();

    ViewChoices& m_choices;
    double m_mostShare;
    bool m_keepsToShare = false;
};

} // namespace hw::ui
