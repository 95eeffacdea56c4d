#include "models/core/finding.h"

#include <QCryptographicHash>

#include <algorithm>

namespace hw {

QString sortableTime(Instant time) {
    return QString::number(std::max<qint64>(0, unixMs(time))).rightJustified(15, '0');
}

QString outcomeName(Finding::Outcome outcome) {
    switch (outcome) {
    case Finding::Outcome::Withdrawn: return QStringLiteral("withdrawn");
    case Finding::Outcome::Dismissed: return QStringLiteral("dismissed");
    case Finding::Outcome::Resolved: break;
    }
    return QStringLiteral("resolved");
}

std::optional<Finding::Outcome> Finding::outcome() const {
    if (!ended)
        return std::nullopt;
    if (dismissed)
        return Outcome::Dismissed;
    return abandoned ? Outcome::Withdrawn : Outcome::Resolved;
}

QString Finding::key() const {
    return QStringList{sortableTime(since), source, pipeline, rule}.join('\n');
}

QString Finding::idForKey(const QString& key) {
    const QByteArray digest = QCryptographicHash::hash(key.toUtf8(), QCryptographicHash::Sha256);
    return QString::fromLatin1(digest.toHex().left(16));
}

QString Finding::ruleInKey(const QString& key) {
    return key.mid(key.lastIndexOf('\n') + 1);
}

std::pair<QString, QString> Finding::pipelineInKey(const QString& key) {
    return {key.section('\n', 1, 1), key.section('\n', 2, -2)};
}

QString Finding::label() const {
    // A bare number says little alone, so it follows the word for what the rule is about.
    const bool isNumber = subject.toInt() > 0 || subject == "0";
    const QString name = isNumber ? rule.section('.', 0, 0) + ' ' + subject : subject;
    return name + ": " + title();
}

QString Finding::nextStep() const {
    if (ended)
        return {};
    if (!clearing)
        return diagnosis.nextStep;
    const QString wait = "Wait, and see whether it comes back.";
    return diagnosis.nextStep.isEmpty() ? wait : wait + " If it does: " + diagnosis.nextStep;
}

QString Finding::evidence() const {
    QStringList parts;
    if (outOfSight && !ended)
        parts << "This cannot be checked at present; it is the last that was known.";
    if (clearing && !ended)
        parts << "This seems to be over. The finding ends if the trouble stays away.";
    // Evidence may end in a server's own words.
    const bool runsOn =
        (follows || coincidence) && !diagnosis.evidence.isEmpty() && !diagnosis.evidence.endsWith('.');
    parts << (runsOn ? diagnosis.evidence + '.' : diagnosis.evidence);
    if (follows && follows->isOver)
        parts << "It began with “" + follows->label + "”, which has ended.";
    else if (follows && follows->isCause)
        parts << "This is because of “" + follows->label + "”.";
    else if (follows)
        parts << "It has the same cause as “" + follows->label + "”.";
    else if (coincidence)
        parts << coincidence->text;
    parts.removeAll(QString());
    return parts.join(' ');
}

} // namespace hw
