#pragma once

#include "models/history/history.h"
#include "models/report/story.h"

/// A Story in each format. What servers and people wrote stays text in all of them.
namespace hw {

enum class ReportFormat : std::uint8_t { Markdown, Html, Json };

/// Fetches any charts and what the Board had forgotten, and hands `then` the report in UTF-8.
void writeReport(Story story, ReportFormat format, History& archive, QObject* receiver,
                 const std::function<void(const QByteArray&)>& then);

QString asMarkdown(const Story& story);
/// One page, which loads nothing and runs nothing.
QString asHtml(const Story& story);
QJsonObject asJson(const Story& story);

/// The Board's open findings in a few lines, for the incident channel.
QString statusUpdate(const Board& board, const QString& name, bool simulated);

} // namespace hw
