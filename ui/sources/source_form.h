#pragma once

#include "models/source/system.h"

#include <QWidget>

class QFormLayout;
class QLineEdit;

namespace hw::ui {

/// A system's fields as a form. It changes only the keys that the user changes.
class SourceForm : public QWidget {
    Q_OBJECT

public:
    static constexpr int labelWidth = 150;

    SourceForm(const System& system, QJsonObject keys, bool editing);

    /// The source's keys. No password is among them, not even one typed into an address.
    QJsonObject keys() const;
    /// The passwords that were typed, by keychain account.
    QHash<QString, QString> passwords(const SourceConfig& source) const;
    /// Takes the address and the login, for a user who had chosen the wrong kind of source.
    void takeTypedFrom(const SourceForm& other);
    void showAdvanced(bool shown);
    bool usesAdvanced() const;

signals:
    void edited();

private:
    struct Entry {
        Field field;
        QWidget* editor = nullptr;
        QString initial;

        QString text() const;
    };

    QWidget* makeEditor(Entry& entry, bool editing);
    QString typedPassword(const Entry& entry) const;

    QJsonObject m_keys;
    QList<Entry> m_entries;
    QFormLayout* m_layout;
};

} // namespace hw::ui
