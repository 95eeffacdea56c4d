#include "models/source/field.h"

#include "models/source/key_names.h"
#include "models/text/json.h"
#include "models/text/pairs_text.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace hw {

QJsonValue Field::valueOf(const QString& typed, const QJsonValue& before) const {
    if (typed.isEmpty())
        return QJsonValue::Undefined;
    if (!fromText)
        return typed;
    const Result<QJsonValue> json = parseJson(typed.toUtf8());
    return json ? *json : fromText(typed, before);
}

Field pairsField(Field field) {
    field.toText = [](const QJsonValue& value) {
        const QString pairs = pairsText(value.toObject());
        return !value.isObject() || pairsIn(pairs) == value ? pairs : QString::fromUtf8(compactJson(value));
    };
    field.fromText = [](const QString& typed, const QJsonValue& /*before*/) { return pairsIn(typed); };
    return field;
}

Field jsonField(Field field) {
    // A password that the file has in an address is not put on screen.
    field.toText = [](const QJsonValue& value) {
        static const QRegularExpression password(R"(://[^"/]*:[^"]*@)");
        const QString text = value.isArray() ? QString::fromUtf8(compactJson(value)) : QString();
        return text.contains(password) ? QString() : text;
    };
    field.fromText = [](const QString& typed, const QJsonValue& /*before*/) { return QJsonValue(typed); };
    return field;
}

QList<Field> advanced(QList<Field> fields, const QString& prefix) {
    for (Field& field : fields) {
        field.advanced = true;
        if (!prefix.isEmpty())
            field.label = prefix + ' ' + field.label.left(1).toLower() + field.label.mid(1);
    }
    return fields;
}

Field listField(Field field) {
    field.toText = [](const QJsonValue& list) { return list.toVariant().toStringList().join(", "); };
    field.fromText = [](const QString& typed, const QJsonValue& /*before*/) {
        QJsonArray list;
        for (const QString& word : typed.split(',')) {
            if (!word.trimmed().isEmpty())
                list << word.trimmed();
        }
        return QJsonValue(list);
    };
    return field;
}

Field aliasesField(const QString& hint) {
    return listField({.key = key::aliases, .label = "Also known as", .hint = hint, .advanced = true});
}

QList<Field> fileOnly(const QStringList& keys) {
    QList<Field> fields;
    for (const QString& key : keys)
        fields << Field{.key = key};
    return fields;
}

QList<Field> within(const QString& block, QList<Field> fields) {
    const QString prefix = block + '.';
    for (Field& field : fields) {
        field.key.prepend(prefix);
        for (QString& addressKey : field.addressKeys)
            addressKey.prepend(prefix);
    }
    return fields;
}

QList<Field> inEachEntry(const QString& list, const QStringList& keys) {
    return within(list + "[]", fileOnly(keys));
}

QStringList keysInFile(const QList<Field>& fields) {
    QStringList keys;
    for (const Field& field : fields) {
        if (field.inFile())
            keys << field.key;
    }
    return keys;
}

} // namespace hw
