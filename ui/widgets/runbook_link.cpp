#include "ui/widgets/runbook_link.h"

#include "models/workspace/routing_keys.h"
#include "ui/widgets/parts.h"

#include <QDesktopServices>

namespace hw::ui {

RunbookLink::RunbookLink() : QPushButton("Runbook") {
    styleAsLink(*this);
    hide();
    connect(this, &QPushButton::clicked, this, [this] { QDesktopServices::openUrl(QUrl(m_address)); });
}

void RunbookLink::setRunbook(const QString& address) {
    m_address = isWebAddress(address) ? address : QString();
    setToolTip(plainToolTip(m_address));
    setVisible(!m_address.isEmpty());
}

} // namespace hw::ui
