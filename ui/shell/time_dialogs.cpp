#include "ui/shell/time_dialogs.h"

#include "models/report/report.h"
#include "ui/frame/saving.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/segments.h"

#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QRegularExpression>
#include <QStandardPaths>

namespace hw::ui {
namespace {

constexpr auto timeForms = "14:05, 2026-12-25 14:05:30 or 20m ago";

Result<Instant> timeTypedIn(const QLineEdit& line, const ViewContext& context) {
    if (const auto time = parseTypedTime(line.text(), context.time.zone(), context.board.present()))
        return *time;
    return invalid(QString("\"%1\" is not a time like %2").arg(line.text(), timeForms));
}

QString zoneNote(const ViewContext& context) {
    return " Times are in " + zoneName(context.time.zone(), context.board.time()) + '.';
}

} // namespace

GoToTimeDialog::GoToTimeDialog(const ViewContext& context, QWidget* parent)
    : FormDialog(context, "Go to time", "Every page shows what was known then." + zoneNote(context), "Go", parent),
      m_time(addLine("Time", {}, timeForms)) {}

Result<void> GoToTimeDialog::submit() {
    Replay& replay = context().replay;
    return timeTypedIn(*m_time, context()).and_then([&](Instant time) -> Result<void> {
        if (time > replay.reach().to || time < replay.reach().from - 1s)
            return invalid(replay.confined() ? "that is outside the recording" : "that time has not come yet");
        replay.goTo(time);
        return {};
    });
}

TimeRangeDialog::TimeRangeDialog(const ViewContext& context, QWidget* parent)
    : FormDialog(context, "Time range",
                 "Every chart shows this range. With no end, it moves on with the clock." + zoneNote(context),
                 "Show", parent),
      m_from(addLine("From", typedTime(context.range().from, context.time.zone()), timeForms)),
      m_to(addLine("To", context.time.live() ? QString() : typedTime(context.range().to, context.time.zone()),
                   "Now")) {
    m_from->selectAll();
}

Result<void> TimeRangeDialog::submit() {
    const Instant shown = context().board.time();
    const bool hasEnd = !m_to->text().trimmed().isEmpty() && m_to->text().trimmed().toLower() != "now";
    const Result<Instant> from = timeTypedIn(*m_from, context());
    const Result<Instant> to = hasEnd ? timeTypedIn(*m_to, context()) : shown;
    if (!from || !to)
        return fail(from ? to.error() : from.error());
    const TimeRange range{*from, std::min(*to, shown)};
    if (range.length() < 10s)
        return invalid("the range must begin at least 10 s before it ends, and before the time on the clock");
    if (range.length() > 366 * 24h)
        return invalid("the range can be at most a year long");
    if (hasEnd)
        context().time.setZoom(range);
    else
        context().time.setSpan(std::chrono::round<std::chrono::seconds>(range.length()));
    return {};
}

ExportDialog::ExportDialog(const ViewContext& context, bool report, QWidget* parent)
    : FormDialog(context, report ? "Save report" : "Export incident",
                 (report ? "What was late or missing, why, and who did what, up to the time that the window shows."
                         : "One file that opens in Highwater on any machine, with no network and no credentials.") +
                     zoneNote(context),
                 report ? "Save" : "Export", parent) {
    static const QRegularExpression unsafe(R"(\W+)");
    const TimeRange range = context.range();
    const Zone zone = context.time.zone();
    m_from = addLine("From", typedTime(std::max(range.from, context.replay.reach().from), zone), timeForms);
    if (report) {
        m_format = new Segments({}, {"HTML", "Markdown", "JSON"});
        addRow("Format", {m_format, nullptr});
    } else {
        m_to = addLine(
            "To", context.board.showsPast() || !context.time.live() ? typedTime(range.to, zone) : QString(), "Now");
    }
    QPushButton* browse = linkButton("Browse…");
    const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    const QString name = QString(context.feed.about().name).replace(unsafe, "-") +
                         timeText(range.to, zone, "-yyyy-MM-dd-HHmm.") + suffix();
    m_path = addLine(
        "File",
        QDir::toNativeSeparators(QDir(QFileInfo::exists(documents) ? documents : QDir::homePath()).filePath(name)),
        {}, browse);
    connect(browse, &QPushButton::clicked, this, &ExportDialog::browse);
    if (m_format)
        connect(m_format, &Segments::chosen, this,
                [this] { m_path->setText(m_path->text().section('.', 0, -2) + '.' + suffix()); });
}

QString ExportDialog::suffix() const {
    return m_format ? QStringList{"html", "md", "json"}.value(m_format->current()) : "highwater";
}

void ExportDialog::browse() {
    auto* chooser = new QFileDialog(this, windowTitle(), m_path->text(), "*." + suffix());
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setDefaultSuffix(suffix());
    connect(chooser, &QFileDialog::fileSelected, this,
            [this](const QString& path) { m_path->setText(m_replace = path); });
    chooser->open();
}

Result<void> ExportDialog::submit() {
    const Board& board = context().board;
    const auto from = timeTypedIn(*m_from, context());
    Result<Instant> to = m_to ? board.present() : board.time();
    if (m_to && !m_to->text().trimmed().isEmpty())
        to = timeTypedIn(*m_to, context());
    if (!from || !to)
        return fail(from ? to.error() : from.error());
    const TimeRange range{std::max(*from, context().replay.reach().from), std::min(*to, board.present())};
    // Explorer's "Copy as path" adds the quotes.
    const QString path = m_path->text().trimmed().remove('"');
    if (range.from > range.to || path.isEmpty())
        return invalid(path.isEmpty() ? "give the file a name" : "the range ends before it begins");
    if (QFileInfo::exists(path) && std::exchange(m_replace, path) != path)
        return invalid("that file exists already: choose " + submitButton().text() + " again to replace it");

    const auto done = [this, path](const Result<void>& saved) { finish(path, saved); };
    Feed& feed = context().feed;
    submitButton().setEnabled(false);
    if (m_format) {
        const auto format =
            QList{ReportFormat::Html, ReportFormat::Markdown, ReportFormat::Json}.value(m_format->current());
        const Story story = Story::of(board, range.from, feed.about().name, feed.about().simulated);
        whenReady(writeReport(story, format, feed), this,
                  [this, path, done](const QByteArray& report) { whenReady(saveFile(path, report), this, done); });
    } else {
        whenReady(feed.exportTo(path, range), this, done);
    }
    return fail(Failure::Kind::UnderWay, "Writing…");
}

void ExportDialog::finish(const QString& path, const Result<void>& saved) {
    submitButton().setEnabled(true);
    if (!saved) {
        report(Health::Warning, "That was not saved", saved.error().message);
        return;
    }
    emit context().navigator.noticeWanted(Health::Ok, "Saved", path);
    done(Accepted);
}

} // namespace hw::ui
