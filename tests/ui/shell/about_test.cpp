#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/shell/about.h"

#include <QDialog>
#include <QPlainTextEdit>
#include <QPointer>
#include <QTreeWidget>

namespace hw::test {

class AboutTest : public Suite {
    Q_OBJECT

private slots:
    void eachComponentShowsItsLicence() {
        ui::Theme theme;
        theme.apply(false);
        QWidget parent;
        parent.show();
        ui::showAbout(&parent);
        const QPointer dialog = visible<QDialog>(parent, "about");
        QVERIFY(dialog);
        auto* list = visible<QTreeWidget>(*dialog);
        const auto* text = visible<QPlainTextEdit>(*dialog);
        HW_CONTAINS(text->toPlainText(), "GNU GENERAL PUBLIC LICENSE");

        QList<const char*> names{"Qt",         "Boost.Beast", "QCoro",  "QtKeychain",
                                 "libdeflate", "librdkafka",  "SQLite", "Zstandard"};
#ifndef HIGHWATER_WITHOUT_QT_CHARTS
        names << "Qt Charts";
#endif
        for (const char* name : std::as_const(names)) {
            const QString before = text->toPlainText();
            const auto found = list->findItems(name, Qt::MatchExactly);
            QVERIFY2(found.size() == 1, name);
            list->setCurrentItem(found.first());
            QVERIFY2(!text->toPlainText().isEmpty() && text->toPlainText() != before, name);
        }
        picture(*dialog, "about");
        click(*dialog, "Close");
        QTRY_VERIFY(!dialog);
    }
};

HW_SUITE(AboutTest)

} // namespace hw::test

#include "about_test.moc"
