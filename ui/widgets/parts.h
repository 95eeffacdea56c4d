#pragma once

#include "models/core/finding.h"
#include "ui/theme/theme.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

class QMenu;

/// The small parts that pages are built from. Text in them is always plain, since much of it comes from servers.
namespace hw::ui {

QLabel* plainLabel(const QString& text = {}, Theme::Face face = Theme::Face::Body, bool muted = false);
void styleAsLink(QPushButton& button);
QPushButton* linkButton(const QString& text);
/// A link that opens a menu, which `fill` fills each time.
QPushButton* menuLink(const QString& text, const std::function<void(QMenu&)>& fill);
/// A rounded panel around `content`.
QFrame* cardAround(QWidget* content, int margin = 6);
QFrame* cardAround(QLayout* content, int margin = Theme::padding);
/// Layouts with no margins; a null widget is a stretch.
QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, int spacing = Theme::gap);
QVBoxLayout* columnOf(std::initializer_list<QWidget*> widgets, int spacing = Theme::gap);
QWidget* widgetAround(QLayout* layout);
/// Scrolls `content` when there is less room than it needs.
QScrollArea* scrollAround(QWidget* content);

/// Gives a dialog that height, and moves it up if its buttons would then be below the screen.
void setHeightOnScreen(QWidget& dialog, int height);

/// Qt would take a tooltip that looks like HTML for HTML.
QString plainToolTip(const QString& text);
/// Copies `text`, and says so at the pointer.
void copyText(const QString& text);
/// The finding's own commands, or `otherwise`, and the finding itself as text.
QList<Command> findingCommands(const Finding& finding, const QList<Command>& otherwise);
/// An entry for each command, which shows it and offers to copy it.
void addCopyEntries(QMenu& menu, const QList<Command>& commands);

} // namespace hw::ui
