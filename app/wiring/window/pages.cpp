#include "app/wiring/window/pages.h"

#include "ui/brokers/brokers_page.h"
#include "ui/changefeeds/changefeeds_page.h"
#include "ui/connectors/connectors_page.h"
#include "ui/findings/findings_page.h"
#include "ui/flows/flows_page.h"
#include "ui/overview/overview_page.h"
#include "ui/replications/replications_page.h"
#include "ui/slots/slots_page.h"
#include "ui/snapshots/snapshots_page.h"

namespace hw::app {

QList<ui::Page*> makePages(const ui::ViewContext& context) {
    const QList<ui::Page*> systems{new ui::ChangefeedsPage(context), new ui::ReplicationsPage(context),
                                   new ui::SlotsPage(context),       new ui::ConnectorsPage(context),
                                   new ui::SnapshotsPage(context),   new ui::BrokersPage(context)};
    ui::LaneTitles lanes;
    for (const ui::Page* page : systems) {
        if (lanes.isEmpty() || lanes.last().first != page->identity().sourceType)
            lanes.emplaceBack(page->identity().sourceType, page->identity().title);
    }
    return QList<ui::Page*>{new ui::OverviewPage(context, lanes), new ui::FlowsPage(context)}
           << systems << new ui::FindingsPage(context);
}

} // namespace hw::app
