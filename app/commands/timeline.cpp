#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "models/systems/debezium/saved_timeline.h"

namespace hw::app {

int runTimeline(const Options& options) {
    const auto timeline = debezium::SavedTimeline::read(options.file);
    if (!timeline)
        return failWith(timeline.error().message);
    if (options.json)
        print(timeline->toJson());
    else
        print(timeline->toText(Zone::Utc));
    return 0;
}

} // namespace hw::app
