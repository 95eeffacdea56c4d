#include "ui/snapshots/file_window.h"

#include "ui/widgets/parts.h"

#include <QFileInfo>
#include <QLineEdit>
#include <QStackedLayout>

namespace hw::ui {

FileWindow::FileWindow(const ViewContext& context, const QString& path, QWidget* parent)
    : QDialog(parent),
      m_board(context.board.time()),
      m_context{.theme = context.theme,
                .time = m_time,
                .choices = m_choices,
                .navigator = context.navigator,
                .feed = context.feed,
                .board = m_board,
                .replay = context.replay},
      m_placeholder(new Placeholder(context.theme)),
      m_cancel(new QPushButton("Cancel")),
      m_stack(new QStackedLayout) {
    setWindowTitle(QFileInfo(path).fileName() + " – saved notifications");
    setAttribute(Qt::WA_DeleteOnClose);
    m_time.setZone(context.time.zone());
    m_placeholder->addButton(m_cancel);
    QVBoxLayout* column = columnOf({});
    column->addLayout(m_stack);
    column->setContentsMargins(Theme::pageMargin, Theme::padding, Theme::pageMargin, Theme::padding);
    setLayout(column);
    m_stack->addWidget(m_placeholder);
    resize(1180, 700);

    connect(m_cancel, &QPushButton::clicked, this, &QDialog::close);
    m_placeholder->say(Placeholder::Mood::Loading, "Reading " + QFileInfo(path).fileName() + "…", {});
    using Timeline = Result<debezium::SavedTimeline>;
    const auto read = [path](const Progress& progress) { return debezium::SavedTimeline::read(path, progress); };
    m_reading.await(inBackground<Timeline>(read), [this](const Timeline& timeline) { showTimeline(timeline); });
    m_reading.followProgress([this](double fraction) { m_placeholder->setProgress(fraction); });
}

FileWindow::~FileWindow() {
    // The views go before the members that they show.
    m_reading.cancel();
    delete m_stack->widget(1);
}

void FileWindow::showTimeline(const Result<debezium::SavedTimeline>& timeline) {
    m_cancel->setText("Close");
    if (!timeline) {
        m_placeholder->say(Placeholder::Mood::Failed, "The file cannot be read",
                           sentence(timeline.error().message));
        return;
    }
    if (timeline->notifications == 0) {
        m_placeholder->say(
            Placeholder::Mood::Empty, "No notifications in this file",
            "A worker's log has them only if the connector's notification.enabled.channels includes log.");
        return;
    }
    if (const auto span = timeline->span()) {
        const Duration margin = std::max<Duration>(500ms, span->length() / 40);
        m_board.setPresent(span->to);
        m_time.setZoom(TimeRange{span->from - margin, span->to + margin});
    }
    m_models.apply(timeline->asVerdict());
    auto* view = new TimelineView(m_context, m_models, false);
    auto* search = new QLineEdit;
    search->setPlaceholderText("Search");
    search->setFixedWidth(200);
    connect(search, &QLineEdit::textChanged, view, &TimelineView::setSearch);
    view->addTool(search);
    view->setRemark(counted(timeline->notifications, "notification") +
                    (timeline->forgotSome ? "; older ones are left out" : ""));
    m_stack->setCurrentIndex(m_stack->addWidget(view));
}

} // namespace hw::ui
