#include "models/source/system.h"

#include "models/core/shared_catalogue.h"

#include <algorithm>

namespace hw {

QStringList ruleIdsOf(const Systems& systems) {
    QStringList ids;
    for (const Rule& rule : shared_rules::catalogue)
        ids << rule.id;
    for (const System& system : systems) {
        for (const Rule& rule : system.rules)
            ids << rule.id;
    }
    return ids;
}

const System* findSystem(const Systems& systems, const QString& type) {
    const auto found = std::ranges::find(systems, type, &System::type);
    return found == systems.end() ? nullptr : &*found;
}

} // namespace hw
