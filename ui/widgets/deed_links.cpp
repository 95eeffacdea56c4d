#include "ui/widgets/deed_links.h"

#include "ui/widgets/parts.h"

namespace hw::ui {

DeedLinks::DeedLinks() {
    using enum Deed::Kind;
    setLayout(rowOf({}, 4));
    for (const Deed::Kind kind : {Details, Runbook, Acknowledge, Silence, Dismiss}) {
        QPushButton* link = linkButton({});
        m_links.insert(kind, link);
        layout()->addWidget(link);
        link->hide();
        connect(link, &QPushButton::clicked, this, [this, kind] {
            // Running it may replace the list.
            const QList<Deed> deeds = m_deeds;
            if (const auto deed = std::ranges::find(deeds, kind, &Deed::kind); deed != deeds.end())
                deed->run();
        });
    }
}

void DeedLinks::showDeeds(const QList<Deed>& deeds) {
    m_deeds = deeds;
    for (auto link = m_links.cbegin(); link != m_links.cend(); ++link) {
        const auto deed = std::ranges::find(deeds, link.key(), &Deed::kind);
        if (deed != deeds.end())
            link.value()->setText(deed->title);
        link.value()->setVisible(deed != deeds.end());
    }
}

} // namespace hw::ui
