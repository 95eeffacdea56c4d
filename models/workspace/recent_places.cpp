#include "models/workspace/recent_places.h"

#include "models/core/user_folders.h"

#include <QSettings>

namespace hw {
namespace {

QString recentFile() {
    return configFolder() + "/recent.ini";
}

} // namespace

QStringList recentPlaces() {
    return QSettings(recentFile(), QSettings::IniFormat).value("places").toStringList();
}

void noteRecentPlace(const QString& place) {
    constexpr qsizetype mostPlaces = 9;
    QStringList places = QStringList{place} + recentPlaces();
    places.removeDuplicates();
    QSettings(recentFile(), QSettings::IniFormat).setValue("places", places.mid(0, mostPlaces));
}

} // namespace hw
