#pragma once

#include "ui/frame/view_context.h"

class QAbstractItemView;

/// Saving a chart as a picture, and a chart or a table as CSV.
namespace hw::ui {

/// Hands the bytes to its argument, now or later.
using Contents = std::function<void(const std::function<void(const QByteArray&)>&)>;

/// Writes the file off the GUI thread, whole or not at all, and private to the user.
QFuture<Result<void>> saveFile(const QString& path, const QByteArray& bytes);

/// Gives the widget a context menu, and Ctrl+S while it has the focus. Files are named by its accessible name.
void offerCsv(const ViewContext& context, QWidget& widget, const Contents& contents);
void offerCsv(const ViewContext& context, QAbstractItemView& table);
void offerPicture(const ViewContext& context, QWidget& widget);

/// Every row that the model shows, with numbers and times in forms that programs read.
QByteArray tableAsCsv(const QAbstractItemModel& model);

} // namespace hw::ui
