#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "models/clients/http/http_client.h"
#include "models/systems/couchdb/checkpoint_diff.h"

namespace hw::app {

int runDiff(const Options& options) {
    const Clock clock;
    HttpClient http;
    const auto pair = QCoro::waitFor(couchdb::compare(options.comparison, &http, &clock));
    if (!pair)
        return failWith(pair.error().message);

    const couchdb::DiffExplanation explanation = couchdb::explain(*pair);
    const auto point = pair->restart();
    if (!point)
        return failWith(sentence(explanation.headline) + ' ' + explanation.rule);
    if (options.json) {
        QJsonObject json = couchdb::diffAsJson(*point);
        const bool doubtful =
            point->verdict == couchdb::RestartPoint::Verdict::SkipsChanges && !pair->settled && !pair->since;
        json["doubt"] = doubtful ? QJsonValue(explanation.advice) : QJsonValue();
        print(json);
    } else {
        print(couchdb::diffAsText(*pair, Zone::Utc));
    }
    return exitCodeFor(explanation.health);
}

} // namespace hw::app
