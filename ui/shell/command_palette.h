#pragma once

#include "ui/frame/view_context.h"

#include <QDialog>

class QLineEdit;
class QMenuBar;
class QTreeWidget;

namespace hw::ui {

/// Finds any pipeline, source, menu command or thing to do about a finding by a few of its words.
class CommandPalette : public QDialog {
    Q_OBJECT

public:
    CommandPalette(const ViewContext& context, const QMenuBar& menus, QWidget* parent);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Entry {
        QString text;
        QString hint;
        /// Searched, but not shown.
        QString hidden;
        std::function<void()> run;
    };

    void filter(const QString& typed);
    void choose();

    QList<Entry> m_entries;
    QLineEdit* m_input;
    QTreeWidget* m_list;
};

/// Lists every shortcut: the menus', and those of tables, charts and the wall.
void showShortcuts(const Theme& theme, const QMenuBar& menus, QWidget* parent);

} // namespace hw::ui
