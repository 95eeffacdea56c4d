#include "app/demo/stand_in.h"

#include "models/text/json.h"

namespace hw::demo {

StandIn::Reply StandIn::json(const QJsonValue& value, int status) {
    return {status, compactJson(value)};
}

} // namespace hw::demo
