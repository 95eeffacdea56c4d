#pragma once

#include "models/report/story.h"

/// A Story in each format. What servers and people wrote stays text in all of them.
namespace hw {

enum class ReportFormat : std::uint8_t { Markdown, Html, Json };

/// The report in UTF-8, once any charts and what the Board had forgotten have been fetched.
QFuture<QByteArray> writeReport(const Story& story, ReportFormat format, Feed& feed);

QString asMarkdown(const Story& story);
/// One page, which loads nothing and runs nothing.
QString asHtml(const Story& story);
QJsonObject asJson(const Story& story);

/// The Board's open findings in a few lines, for the incident channel.
QString statusUpdate(const Board& board, const QString& name, bool simulated);

} // namespace hw
