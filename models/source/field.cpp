#include "models/source/field.h"

#include "models/source/key_names.h"

#include <QJsonArray>

namespace hw {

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
