#include "ui/frame/saving.h"

#include "models/report/csv.h"

#include <QAbstractItemView>
#include <QAction>
#include <QBuffer>
#include <QFileDialog>
#include <QRegularExpression>
#include <QSaveFile>

namespace hw::ui {
namespace {

void offerSaving(const ViewContext& context, QWidget& widget, const QString& suffix, QKeySequence keys,
                 const Contents& contents) {
    auto* action = new QAction("Save as " + suffix.toUpper() + "…", &widget);
    action->setShortcut(keys);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    widget.addAction(action);
    if (widget.contextMenuPolicy() == Qt::DefaultContextMenu)
        widget.setContextMenuPolicy(Qt::ActionsContextMenu);

    const auto save = [&context, &widget, contents](const QString& path) {
        contents([&context, &widget, path](const QByteArray& bytes) {
            whenReady(saveFile(path, bytes), &widget, [&context, path](const Result<void>& saved) {
                if (saved)
                    emit context.navigator.noticeWanted(Health::Ok, "Saved", path);
                else
                    emit context.navigator.noticeWanted(Health::Warning, "That was not saved",
                                                        sentence(saved.error().message));
            });
        });
    };
    QObject::connect(action, &QAction::triggered, &widget, [&widget, suffix, save] {
        static const QRegularExpression unsafe(R"(\W+)");
        auto* chooser = new QFileDialog(widget.window(), "Save as " + suffix.toUpper(), {}, "*." + suffix);
        chooser->setAttribute(Qt::WA_DeleteOnClose);
        chooser->setAcceptMode(QFileDialog::AcceptSave);
        chooser->setDefaultSuffix(suffix);
        chooser->selectFile(widget.accessibleName().toLower().replace(unsafe, "-").left(60) + '.' + suffix);
        QObject::connect(chooser, &QFileDialog::fileSelected, &widget, save);
        chooser->open();
    });
}

QString csvText(const QModelIndex& index) {
    const Cell cell = index.data(CellRole).value<Cell>();
    if (const auto* number = std::get_if<qint64>(&cell))
        return QString::number(*number);
    if (const auto* time = std::get_if<Instant>(&cell))
        return timeText(*time, Zone::Utc, "yyyy-MM-dd'T'HH:mm:ss.zzz'Z'");
    return index.data().toString();
}

void addCsvRows(const QAbstractItemModel& model, const QModelIndex& parent, QList<QStringList>& rows) {
    for (int row = 0; row < model.rowCount(parent); ++row) {
        QStringList& cells = rows.emplaceBack();
        for (int column = 0; column < model.columnCount(); ++column)
            cells << csvText(model.index(row, column, parent));
        addCsvRows(model, model.index(row, 0, parent), rows);
    }
}

} // namespace

QFuture<Result<void>> saveFile(const QString& path, const QByteArray& bytes) {
    return inBackground<Result<void>>([path, bytes](const Progress& /*progress*/) -> Result<void> {
        QSaveFile file(path);
        const bool written = file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size();
        file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
        if (!written || !file.commit())
            return fail(Failure::Kind::Storage, "cannot write " + path + ": " + file.errorString());
        return {};
    });
}

QByteArray tableAsCsv(const QAbstractItemModel& model) {
    QList<QStringList> rows(1);
    for (int column = 0; column < model.columnCount(); ++column) {
        const bool isMark = std::holds_alternative<Health>(model.index(0, column).data(CellRole).value<Cell>());
        rows[0] << (isMark ? "Health" : model.headerData(column, Qt::Horizontal, TitleRole).toString());
    }
    addCsvRows(model, {}, rows);
    // Sparklines and bars have no text.
    for (int column = model.columnCount() - 1; column >= 0; --column) {
        if (std::ranges::all_of(std::as_const(rows),
                                [column](const QStringList& row) { return row[column].isEmpty(); })) {
            for (QStringList& row : rows)
                row.removeAt(column);
        }
    }
    return asCsv(rows);
}

void offerCsv(const ViewContext& context, QWidget& widget, const Contents& contents) {
    offerSaving(context, widget, "csv", QKeySequence::Save, contents);
}

void offerCsv(const ViewContext& context, QAbstractItemView& table) {
    offerCsv(context, table, [&table](const auto& deliver) { deliver(tableAsCsv(*table.model())); });
}

void offerPicture(const ViewContext& context, QWidget& widget) {
    offerSaving(context, widget, "png", Qt::CTRL | Qt::SHIFT | Qt::Key_S, [&widget](const auto& deliver) {
        QBuffer png;
        widget.grab().save(&png, "PNG");
        deliver(png.data());
    });
}

} // namespace hw::ui
