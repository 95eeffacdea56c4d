#include "models/systems/debezium/additional_data.h"

#include <algorithm>

namespace hw::debezium {

AdditionalData::AdditionalData(const QMap<QString, QString>& map) {
    m_entries.reserve(map.size());
    for (auto entry = map.begin(); entry != map.end(); ++entry)
        m_entries << Entry{entry.key(), entry.value()};
}

const AdditionalData::Entry* AdditionalData::find(const QString& key) const {
    const auto found = std::ranges::lower_bound(m_entries, key, {}, &Entry::key);
    return found != m_entries.end() && found->key == key ? &*found : nullptr;
}

QString AdditionalData::value(const QString& key, const QString& otherwise) const {
    const Entry* entry = find(key);
    return entry ? entry->value : otherwise;
}

void AdditionalData::insert(const QString& key, const QString& value) {
    const auto place = std::ranges::lower_bound(m_entries, key, {}, &Entry::key);
    if (place != m_entries.end() && place->key == key)
        place->value = value;
    else
        m_entries.insert(place, {key, value});
}

} // namespace hw::debezium
