#pragma once

#include <QMap>
#include <QStringList>

namespace hw {

/// The workspace's own words for a pipeline, such as the team that owns it, by name.
using Labels = QMap<QString, QString>;

/// Each as "team=payments".
inline QStringList labelPairs(const Labels& labels) {
    QStringList pairs;
    for (auto label = labels.begin(); label != labels.end(); ++label)
        pairs << label.key() + '=' + *label;
    return pairs;
}

} // namespace hw
