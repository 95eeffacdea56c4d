#include "models/source/system.h"

#include <algorithm>

namespace hw {

const System* findSystem(const Systems& systems, const QString& type) {
    const auto found = std::ranges::find(systems, type, &System::type);
    return found == systems.end() ? nullptr : &*found;
}

} // namespace hw
