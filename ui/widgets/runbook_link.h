#pragma once

#include <QPushButton>

namespace hw::ui {

/// Opens a pipeline's runbook in the browser. It is hidden unless it has a web address, since a hub or an incident
/// file could give any text.
class RunbookLink : public QPushButton {
public:
    RunbookLink();

    void setRunbook(const QString& address);

private:
    QString m_address;
};

} // namespace hw::ui
