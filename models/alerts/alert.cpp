#include "models/alerts/alert.h"

namespace hw {

QString topicOf(const Finding& finding) {
    return QStringList{finding.source, finding.pipeline, finding.rule}.join('\n');
}

QString Alert::id() const {
    // An alert that an earlier release queued has no number, but is the only one of its kind.
    const QString place = number > 0 ? QString::number(number) : 'c' + QString::number(static_cast<int>(change));
    return finding.id() + '-' + place;
}

} // namespace hw
