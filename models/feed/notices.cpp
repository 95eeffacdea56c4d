#include "models/feed/notices.h"

namespace hw {

void Notices::set(Topic topic, const Notice& notice) {
    if (m_standing.value(topic) == notice)
        return;
    if (notice.headline.isEmpty())
        m_standing.remove(topic);
    else
        m_standing.insert(topic, notice);
    emit changed(topic);
}

} // namespace hw
