#include "models/alerts/alert.h"

#include <QCryptographicHash>

namespace hw {

QString findingId(const Finding& finding) {
    const QByteArray digest = QCryptographicHash::hash(finding.key().toUtf8(), QCryptographicHash::Sha256);
    return QString::fromLatin1(digest.toHex().left(16));
}

QString topicOf(const Finding& finding) {
    return QStringList{finding.source, finding.pipeline, finding.rule}.join('\n');
}

QString Alert::id() const {
    // An alert that an earlier release queued has no number, but is the only one of its kind.
    const QString place = number > 0 ? QString::number(number) : 'c' + QString::number(static_cast<int>(change));
    return findingId(finding) + '-' + place;
}

} // namespace hw
