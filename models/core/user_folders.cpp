#include "models/core/user_folders.h"

#include <QDir>
#include <QStandardPaths>

namespace hw {
namespace {

QString userFolder(const char* variable, QStandardPaths::StandardLocation usual) {
    const QString chosen = QDir::fromNativeSeparators(qEnvironmentVariable(variable));
    const QString parent = QFileInfo(chosen).isAbsolute() ? chosen : QStandardPaths::writableLocation(usual);
    return parent + "/highwater";
}

} // namespace

QString configFolder() {
    return userFolder("XDG_CONFIG_HOME", QStandardPaths::GenericConfigLocation);
}

QString dataFolder() {
    return userFolder("XDG_DATA_HOME", QStandardPaths::GenericDataLocation);
}

} // namespace hw
