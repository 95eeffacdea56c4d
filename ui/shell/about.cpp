#include "ui/shell/about.h"

#include "ui/widgets/parts.h"

#include <QApplication>
#include <QDesktopServices>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QTreeWidget>

namespace hw::ui {
namespace {

QLayout* aboutHeading() {
    auto* icon = new QLabel;
    icon->setPixmap(QIcon(":/icons/highwater.svg").pixmap(56));
    QLabel* title = plainLabel("Highwater " + QApplication::applicationVersion(), Theme::Face::Title);
    QLabel* purpose =
        plainLabel("Shows how far each pipeline's data has safely got, and changes nothing in what it "
                   "watches.");
    QLabel* terms = plainLabel(QString("Free software, with no warranty, under the GNU GPL, version 3 or later. "
                                       "Running on Qt %1.")
                                   .arg(qVersion()),
                               Theme::Face::Body, true);
    return rowOf({icon, widgetAround(columnOf({title, purpose, terms}, 2)), nullptr}, Theme::padding);
}

/// The build gathers the files: a name, a licence, an empty line, and the text.
QTreeWidget* licenceList() {
    auto* list = new QTreeWidget;
    list->setAccessibleName("Components");
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->setFrameShape(QFrame::NoFrame);
    list->header()->setSectionResizeMode(QHeaderView::Stretch);
    list->setFixedWidth(290);
    for (const QFileInfo& entry : QDir(":/licences").entryInfoList(QDir::Files, QDir::Name | QDir::IgnoreCase)) {
        QFile file(entry.filePath());
        if (!file.open(QIODevice::ReadOnly | QIODevice::Text))
            continue;
        const QString content = QString::fromUtf8(file.readAll());
        auto* item = new QTreeWidgetItem(list, {content.section('\n', 0, 0), content.section('\n', 1, 1)});
        item->setData(0, Qt::UserRole, content.section('\n', 3));
        item->setSizeHint(0, {0, Theme::rowHeight});
    }
    return list;
}

} // namespace

Result<void> openManual() {
    // From the program's folder: on Linux, on Windows, on macOS, and in a checkout.
    for (const char* folder : {"../share/doc/highwater", ".", "../Resources", ".."}) {
        const QDir manual(QDir(QApplication::applicationDirPath()).filePath(folder));
        if (!manual.exists("docs/first-steps.md"))
            continue;
        const QString path = QDir::cleanPath(manual.filePath("README.md"));
        if (!QDesktopServices::openUrl(QUrl::fromLocalFile(path)))
            return invalid("open " + QDir::toNativeSeparators(path) + " in any text editor");
        return {};
    }
    return invalid("it is not installed with this copy of Highwater");
}

void showAbout(QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("about");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("About Highwater");

    auto* text = new QPlainTextEdit;
    text->setFrameShape(QFrame::NoFrame);
    text->setAccessibleName("Licence text");
    text->setReadOnly(true);
    text->setFont(Theme::font(Theme::Face::Mono));
    QTreeWidget* list = licenceList();
    QObject::connect(list, &QTreeWidget::currentItemChanged, text, [text](const QTreeWidgetItem* item) {
        text->setPlainText(item ? item->data(0, Qt::UserRole).toString() : QString());
    });
    list->setCurrentItem(list->findItems("Highwater", Qt::MatchExactly).value(0));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);

    QHBoxLayout* licences = rowOf({cardAround(list)});
    licences->addWidget(cardAround(text), 1);
    auto* layout = new QVBoxLayout(dialog);
    layout->setContentsMargins(Theme::pageMargin, Theme::pageMargin, Theme::pageMargin, Theme::pageMargin);
    layout->setSpacing(Theme::padding);
    layout->addLayout(aboutHeading());
    layout->addLayout(licences, 1);
    layout->addWidget(buttons);
    dialog->resize(980, 620);
    dialog->open();
}

} // namespace hw::ui
