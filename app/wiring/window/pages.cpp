#include "app/wiring/window/pages.h"

#include "ui/brokers/brokers_page.h"
#include "ui/changefeeds/changefeeds_page.h"
#include "ui/findings/findings_page.h"
#include "ui/overview/overview_page.h"
#include "ui/replications/replications_page.h"
#include "ui/snapshots/snapshots_page.h"

namespace hw::app {

QList<ui::Page*> makePages(const ui::ViewContext& context) {
    const QList<ui::Page*> systems{new ui::ChangefeedsPage(context), new ui::ReplicationsPage(context),
                                   new ui::SnapshotsPage(context), new ui::BrokersPage(context)};
    ui::LaneTitles lanes;
    for (const ui::Page* page : systems)
        lanes.emplaceBack(page->identity().sourceType, page->identity().title);
    return QList<ui::Page*>{new ui::OverviewPage(context, lanes)} << systems << new ui::FindingsPage(context);
}

} // namespace hw::app
