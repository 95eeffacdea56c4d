#include "models/text/pairs_text.h"

#include <QJsonArray>

namespace hw {

QString pairsText(const QJsonObject& object) {
    QStringList pairs;
    for (auto each = object.begin(); each != object.end(); ++each) {
        const QVariant value = each->toVariant();
        pairs << each.key() + '=' + (each->isArray() ? value.toStringList().join('|') : value.toString());
    }
    return pairs.join(", ");
}

QJsonValue pairsIn(const QString& typed) {
    QJsonObject object;
    for (const QString& pair : typed.split(',', Qt::SkipEmptyParts)) {
        if (!pair.contains('='))
            return typed;
        QJsonArray choices;
        for (const QString& choice : pair.section('=', 1).split('|'))
            choices << choice.trimmed();
        object[pair.section('=', 0, 0).trimmed()] = choices.size() == 1 ? choices.at(0) : QJsonValue(choices);
    }
    return object;
}

} // namespace hw
