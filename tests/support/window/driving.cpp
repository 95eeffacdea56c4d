#include "tests/support/window/driving.h"

#include <QAction>
#include <QTest>

namespace hw::test {

void choose(const QWidget& window, const QString& entry) {
    const QList<QAction*> actions = window.findChildren<QAction*>();
    const auto action = std::ranges::find(actions, entry, &QAction::text);
    QVERIFY2(action != actions.end(), qPrintable("no menu entry " + entry));
    (*action)->trigger();
}

void click(const QWidget& parent, const QString& buttonText) {
    QTRY_VERIFY2(visible<QAbstractButton>(parent, buttonText), qPrintable("no button " + buttonText));
    QTest::mouseClick(visible<QAbstractButton>(parent, buttonText), Qt::LeftButton);
}

void type(const QWidget& parent, const QString& field, const QString& text) {
    auto* line = visible<QLineEdit>(parent, field);
    QVERIFY2(line, qPrintable("no field " + field));
    line->selectAll();
    QTest::keyClick(line, Qt::Key_Backspace);
    QTest::keyClicks(line, text);
}

void clickRow(ui::DataTable& table, const QString& text) {
    QCoreApplication::processEvents();
    for (QModelIndex row = table.model()->index(0, 0); row.isValid(); row = table.indexBelow(row)) {
        for (int column = 0; column < table.model()->columnCount(); ++column) {
            if (row.siblingAtColumn(column).data().toString() != text)
                continue;
            table.scrollTo(row);
            QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                              table.visualRect(row.siblingAtColumn(column)).center());
            return;
        }
    }
    QFAIL(qPrintable("no row has " + text));
}

QStringList columnText(const ui::DataTable& table, int column) {
    QStringList texts;
    for (int row = 0; row < table.model()->rowCount(); ++row)
        texts << table.model()->index(row, column).data().toString();
    return texts;
}

void picture(QWidget& widget, const QString& name) {
    if (const QString folder = qEnvironmentVariable("HIGHWATER_TEST_PICTURES"); !folder.isEmpty()) {
        QTest::qWait(600);
        widget.grab().save(folder + '/' + name + ".png");
    }
}

} // namespace hw::test
