#pragma once

#include "ui/frame/view_context.h"

class QAbstractItemView;

/// What a person can do about a finding or a pipeline, for every place that offers it: links, menus and Ctrl+K.
namespace hw::ui {

struct Deed {
    enum class Kind : std::uint8_t { Acknowledge, Silence, Dismiss, Details, Runbook, Command, Settings };

    Kind kind = Kind::Command;
    QString title;
    std::function<void()> run;
};

/// Dialogs belong to `window`.
QList<Deed> deedsFor(const ViewContext& context, const FindingRow& finding, QWidget* window);
/// Those of its worst finding, if it has one. `commands` are offered if that has none of its own.
QList<Deed> deedsFor(const ViewContext& context, const QString& source, const QString& pipeline, QWidget* window,
                     const QList<Command>& commands = {});

/// Gives the view a context menu of what `deedsAt` says for the current row, and then of the view's own actions.
void offerDeeds(QAbstractItemView& view, const std::function<QList<Deed>(const QModelIndex&)>& deedsAt);
/// The same, for a view whose rows are pipelines.
void offerDeeds(const ViewContext& context, QAbstractItemView& view);

/// A pipeline's open findings with the cause first: by rank, but those that follow from another come last.
QList<FindingRow> causesFirst(QList<FindingRow> findings);
/// Sentences on who has acknowledged or silenced it, if anyone has.
QStringList attendanceOf(const ViewContext& context, const FindingRow& finding);

} // namespace hw::ui
