#pragma once

#include "ui/frame/view_context.h"
#include "ui/widgets/banner.h"

class QLabel;
class QPushButton;

namespace hw::ui {

/// One finding with its evidence and next step, and what can be done about it.
class FindingCard : public Banner {
    Q_OBJECT

public:
    FindingCard(const ViewContext& context, int detailLines);

    void showFinding(const FindingRow& finding);
    const FindingRow& finding() const { return m_finding; }

private:
    void reveal();

    const ViewContext& m_context;
    FindingRow m_finding;
    QLabel* m_since;
    QPushButton* m_open;
    QPushButton* m_acknowledge;
    QPushButton* m_silence;
    QPushButton* m_dismiss;
};

} // namespace hw::ui
