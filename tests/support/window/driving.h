#pragma once

#include "ui/table/data_table.h"

#include <QAbstractButton>
#include <QLineEdit>

/// Finding things in a window by what a user sees, and clicking and typing in them.
namespace hw::test {

/// The first visible widget of this type whose object name, accessible name or button text is `name`; any, if that
/// is empty. Null if there is none.
template <class Widget>
Widget* visible(const QWidget& parent, const QString& name = {}) {
    for (Widget* widget : parent.findChildren<Widget*>()) {
        const bool named = name.isEmpty() || widget->objectName() == name || widget->accessibleName() == name ||
                           widget->property("text") == name;
        if (widget->isVisible() && named)
            return widget;
    }
    return nullptr;
}

/// Chooses the menu entry of that text.
void choose(const QWidget& window, const QString& entry);
void click(const QWidget& parent, const QString& buttonText);
void type(const QWidget& parent, const QString& field, const QString& text);
/// Clicks the row that has `text` in some column.
void clickRow(ui::DataTable& table, const QString& text);
/// One column of the top-level rows, as shown.
QStringList columnText(const ui::DataTable& table, int column);
/// Saves a picture of the widget in the folder that HIGHWATER_TEST_PICTURES names, if it is set.
void picture(QWidget& widget, const QString& name);

} // namespace hw::test
