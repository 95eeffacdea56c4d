#include "ui/sources/source_form.h"

#include "models/source/keychain_accounts.h"
#include "models/text/address.h"
#include "models/workspace/key_table.h"
#include "ui/widgets/parts.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QJsonArray>
#include <QLineEdit>

namespace hw::ui {
namespace {

QString writtenText(const QJsonValue& value) {
    return value.isArray() ? value.toVariant().toStringList().join(", ") : value.toVariant().toString();
}

QString siblingKey(const QString& key, const QString& name) {
    return key.left(key.lastIndexOf('.') + 1) + name;
}

/// The key that takes the place of the keychain, if the file has one.
QString secretOrigin(const QJsonObject& keys, const QString& passwordKey) {
    for (const char* name : key::secretOrigins) {
        if (const QString value = valueAt(keys, siblingKey(passwordKey, name)).toString(); !value.isEmpty())
            return QString("From %1 (%2)").arg(value, name);
    }
    return {};
}

} // namespace

QString SourceForm::Entry::text() const {
    if (const auto* choice = qobject_cast<QComboBox*>(editor))
        return choice->currentText();
    const QString typed = qobject_cast<QLineEdit*>(editor)->text();
    return field.kind == Field::Kind::Password ? typed : typed.trimmed();
}

SourceForm::SourceForm(const System& system, QJsonObject keys, bool editing)
    : m_keys(std::move(keys)), m_layout(new QFormLayout(this)) {
    m_keys["type"] = system.type;
    m_layout->setContentsMargins({});
    m_layout->setSpacing(8);
    QList<Field> fields = system.fields + fieldsOfEverySource(system);
    fields.removeIf([](const Field& field) { return !field.inDialog(); });
    std::ranges::stable_partition(fields, [](const Field& field) { return !field.advanced; });
    for (const Field& field : std::as_const(fields)) {
        Entry& entry = m_entries.emplaceBack(
            Entry{field, nullptr, (field.toText ? field.toText : writtenText)(valueAt(m_keys, field.key))});
        QLabel* label = plainLabel(field.label, Theme::Face::Body, true);
        label->setFixedWidth(labelWidth);
        m_layout->addRow(label, makeEditor(entry, editing));
        label->setBuddy(entry.editor);
        entry.editor->setObjectName(field.key);
        entry.editor->setAccessibleName(field.label);
    }
}

QWidget* SourceForm::makeEditor(Entry& entry, bool editing) {
    const Field& field = entry.field;
    if (field.kind == Field::Kind::Choice) {
        auto* choice = new QComboBox;
        choice->addItems(field.choices);
        choice->setCurrentIndex(std::max(0, choice->findText(entry.initial, Qt::MatchFixedString)));
        entry.initial = choice->currentText();
        connect(choice, &QComboBox::currentTextChanged, this, &SourceForm::edited);
        return entry.editor = choice;
    }

    auto* line = new QLineEdit;
    entry.editor = line;
    line->setPlaceholderText(field.hint);
    connect(line, &QLineEdit::textEdited, this, &SourceForm::edited);
    if (field.kind == Field::Kind::Password) {
        const QString origin = secretOrigin(m_keys, field.key);
        entry.initial.clear();
        line->setEchoMode(QLineEdit::Password);
        line->setPlaceholderText(origin.isEmpty() && editing ? "Unchanged, unless the address or the user changes"
                                                             : origin);
        line->setEnabled(origin.isEmpty());
        return line;
    }
    // A password that the file has in an address is not put on screen.
    const auto address = parseAnyAddress(entry.initial);
    line->setText(field.kind == Field::Kind::Url && address && !address->username.isEmpty()
                      ? address->url.toString()
                      : entry.initial);
    if (field.kind != Field::Kind::File)
        return line;

    QPushButton* browse = linkButton("Choose…");
    connect(browse, &QPushButton::clicked, line, [this, line, title = field.label] {
        if (const QString path = QFileDialog::getOpenFileName(this, title); !path.isEmpty())
            line->setText(path);
    });
    return widgetAround(rowOf({line, browse}, 4));
}

void SourceForm::takeTypedFrom(const SourceForm& other) {
    const auto firstOf = [](const SourceForm& form, const auto& isIt) {
        const auto entry = std::ranges::find_if(form.m_entries, isIt, &Entry::field);
        return entry == form.m_entries.end() ? nullptr : qobject_cast<QLineEdit*>(entry->editor);
    };
    const QList<std::function<bool(const Field&)>> carried{
        [](const Field& field) { return field.kind == Field::Kind::Url || field.kind == Field::Kind::Address; },
        [](const Field& field) { return field.key == key::username && !field.advanced; },
        [](const Field& field) { return field.key == key::password && !field.advanced; }};
    for (const auto& isIt : carried) {
        QLineEdit* to = firstOf(*this, isIt);
        const QLineEdit* from = firstOf(other, isIt);
        if (to && from && !from->text().isEmpty())
            to->setText(from->text());
    }
}

void SourceForm::showAdvanced(bool shown) {
    for (int row = 0; row < m_entries.size(); ++row)
        m_layout->setRowVisible(row, shown || !m_entries[row].field.advanced);
}

bool SourceForm::usesAdvanced() const {
    return std::ranges::any_of(m_entries, [this](const Entry& entry) {
        return entry.field.advanced && !valueAt(m_keys, entry.field.key).isUndefined();
    });
}

QJsonObject SourceForm::keys() const {
    QJsonObject keys = m_keys;
    for (const Entry& entry : m_entries) {
        if (const QString text = entry.text(); text != entry.initial && entry.field.kind != Field::Kind::Password)
            setValueAt(keys, entry.field.key, entry.field.valueOf(text, valueAt(m_keys, entry.field.key)));
    }
    for (const Entry& entry : m_entries) {
        if (entry.field.kind != Field::Kind::Url)
            continue;
        for (const QString& written : {entry.text(), entry.initial}) {
            const auto address = parseAnyAddress(written);
            const QString userKey = siblingKey(entry.field.key, key::username);
            if (!address || address->username.isEmpty() || entry.text().isEmpty())
                continue;
            if (valueAt(keys, userKey).isUndefined())
                setValueAt(keys, userKey, address->username);
            if (written == entry.text())
                setValueAt(keys, entry.field.key, address->url.toString());
        }
    }
    return keys;
}

QString SourceForm::typedPassword(const Entry& entry) const {
    if (!entry.text().isEmpty())
        return entry.text();
    for (const Entry& other : m_entries) {
        if (!entry.field.addressKeys.contains(other.field.key))
            continue;
        const auto typed = parseAnyAddress(other.text());
        const auto saved = parseAnyAddress(other.initial);
        if (typed && !typed->password.isEmpty())
            return typed->password;
        if (typed && saved && originOf(typed->url) == originOf(saved->url) && !saved->password.isEmpty())
            return saved->password;
    }
    return {};
}

QHash<QString, QString> SourceForm::passwords(const SourceConfig& source) const {
    QHash<QString, QString> byAccount;
    for (const Entry& entry : m_entries) {
        const QString password = entry.field.kind == Field::Kind::Password ? typedPassword(entry) : QString();
        for (const QString& account : password.isEmpty() ? QStringList() : keychainAccounts(source, entry.field))
            byAccount.insert(account, password);
    }
    return byAccount;
}

} // namespace hw::ui
