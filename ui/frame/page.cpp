#include "ui/frame/page.h"

#include "ui/widgets/parts.h"

#include <QStackedLayout>

namespace hw::ui {

Page::Page(const ViewContext& context, Identity identity)
    : m_context(context),
      m_identity(std::move(identity)),
      m_problem(new Banner(context.theme, true, 3)),
      m_placeholder(new Placeholder(context.theme)),
      m_add(new QPushButton(QString("Add a " + m_identity.systemTitle + " source").simplified())),
      m_retry(new QPushButton("Try again")),
      m_edit(new QPushButton("Edit source")),
      m_stack(new QStackedLayout) {
    setObjectName(m_identity.id);
    m_problem->setObjectName("sourceProblem");
    QPushButton* retryLink = linkButton("Try again");
    QPushButton* editLink = linkButton("Edit source");
    m_problem->makeLow();
    m_problem->addLink(retryLink);
    m_problem->addLink(editLink);
    editLink->setVisible(context.feed.about().isLocal());
    m_add->setDefault(true);
    for (QPushButton* button : {m_add, m_retry, m_edit})
        m_placeholder->addButton(button);
    // Below the content, where its coming and going moves no row from under the pointer.
    QVBoxLayout* column = columnOf({m_problem});
    column->insertLayout(0, m_stack, 1);
    setLayout(column);
    m_stack->addWidget(m_placeholder);

    connect(m_add, &QPushButton::clicked, this, [this] { emit addSourceWanted(m_identity.sourceType); });
    for (QPushButton* button : {m_edit, editLink})
        connect(button, &QPushButton::clicked, this, [this] { emit editSourceWanted(m_troubled.value(0)); });
    for (QPushButton* button : {m_retry, retryLink}) {
        connect(button, &QPushButton::clicked, this, [this] {
            for (const QString& source : std::as_const(m_troubled))
                m_context.feed.request(source, {Request::Kind::Refresh});
        });
    }
    const auto schedule = [this] {
        if (isVisible() && !std::exchange(m_pending, true))
            QMetaObject::invokeMethod(this, &Page::showState, Qt::QueuedConnection);
    };
    connect(&context.board, &Board::changed, this, schedule);
    connect(&context.board, &Board::allChanged, this, schedule);
    connect(&context.time, &TimeView::changed, this, schedule);
    connect(&context.choices, &ViewChoices::labelChanged, this, schedule);
    connect(&context.feed, &Feed::aboutChanged, this, schedule);
    connect(&context.feed.notices(), &Notices::changed, this, schedule);
}

void Page::needContent() {
    if (m_stack->count() == 1)
        m_stack->addWidget(makeContent());
}

bool Page::prepare() {
    if (m_stack->count() > 1 || !hasContent())
        return false;
    needContent();
    m_stack->widget(1)->ensurePolished();
    return true;
}

void Page::setSearch(const QString& text) {
    needContent();
    searchContent(text);
}

void Page::reveal(const QString& source, const QString& pipeline, const QString& rule) {
    needContent();
    revealInContent(source, pipeline, rule);
}

void Page::showEvent(QShowEvent* /*event*/) {
    showState();
}

void Page::resizeEvent(QResizeEvent* /*event*/) {
    if (isVisible() && m_wasLow != isLow())
        showState();
}

QList<SourceRow> Page::ownSources() const {
    QList<SourceRow> sources = m_context.board.sources().rows();
    sources.removeIf([this](const SourceRow& row) {
        return !m_identity.sourceType.isEmpty() && row.type() != m_identity.sourceType;
    });
    return sources;
}

QString Page::remarks() const {
    const QList<SourceRow> sources = ownSources();
    QStringList parts;
    for (const SourceRow& source : sources) {
        if (!source.remark.isEmpty())
            parts << (sources.size() > 1 ? source.name() + ": " + source.remark : source.remark);
    }
    return parts.join("  ·  ");
}

std::pair<Health, int> Page::badge() const {
    return badgeFor(m_identity.sourceType.isEmpty() ? Tally() : m_context.board.tally(m_identity.sourceType));
}

std::pair<Health, int> Page::badgeFor(const Tally& tally) {
    // A known warning says more here than an unknown does, which the list of sources shows.
    for (const Health health : {Health::Critical, Health::Warning, Health::Unknown}) {
        if (tally[health] > 0)
            return {health, tally[health]};
    }
    return {Health::Ok, 0};
}

void Page::showPlaceholder(const QList<SourceRow>& sources, const QList<SourceRow>& troubled) {
    using enum Placeholder::Mood;
    const auto loading = std::ranges::find_if(sources, [](const SourceRow& source) { return !source.lastPoll; });
    const bool isNamedForThings = !m_identity.sourceType.isEmpty() && m_identity.title != m_identity.systemTitle;
    const QString things = isNamedForThings ? m_identity.title.toLower() : "pipelines";
    const bool past = m_context.board.showsPast();
    const bool isLocal = m_context.feed.about().isLocal();
    if (sources.isEmpty() && m_context.feed.notices().hasNoData())
        m_placeholder->say(Failed, "Nothing is known yet", "The " + things + " appear as soon as the hub answers.");
    else if (sources.isEmpty() && past)
        m_placeholder->say(Empty, "No " + things + " were recorded at this time",
                           "History begins when Highwater first watches a source.");
    else if (sources.isEmpty())
        m_placeholder->say(Empty, "No " + m_identity.systemTitle + " source yet",
                           isLocal ? m_identity.invitation : "Sources are added to the hub's workspace.");
    else if (!troubled.isEmpty())
        m_placeholder->say(Failed, m_problem->headline(), m_problem->detail());
    else if (loading != sources.end())
        m_placeholder->say(Loading, "Reading " + loading->name() + "…",
                           "Its " + things + " appear as soon as it answers.");
    else
        m_placeholder->say(Empty, "No " + things, m_identity.nothingRunning);
    m_add->setVisible(sources.isEmpty() && !past && isLocal);
    m_retry->setVisible(!troubled.isEmpty() && !past);
    m_edit->setVisible(!troubled.isEmpty() && !past && isLocal);
}

bool Page::hasContent() const {
    const System* system = findSystem(m_context.board.systems(), m_identity.sourceType);
    const auto& pipelines = m_context.board.pipelines().rows();
    if (!system)
        return !pipelines.isEmpty() || !m_context.board.findings().rows().isEmpty();
    return std::ranges::find(pipelines, system->pipelineKind, &AnyPipelineRow::usualKind) != pipelines.end();
}

void Page::showState() {
    m_pending = false;
    m_wasLow = isLow();
    const QList<SourceRow> sources = ownSources();
    QList<SourceRow> troubled = sources;
    troubled.removeIf([](const SourceRow& source) { return !source.lastPoll || source.readable == Health::Ok; });
    std::ranges::stable_sort(troubled, std::greater(), &SourceRow::readable);
    m_troubled.clear();
    QStringList causes;
    for (const SourceRow& source : std::as_const(troubled)) {
        m_troubled << source.source;
        causes << (troubled.size() > 1 ? source.name() + ": " : QString()) + sentence(source.problem);
    }
    if (!troubled.isEmpty()) {
        const SourceRow& first = troubled.first();
        QString headline =
            first.name() + (troubled.size() > 1 ? QString(" and %1 more").arg(troubled.size() - 1) : QString());
        if (first.readable == Health::Unknown)
            headline += " cannot be read";
        else
            headline = "Part of " + headline + " cannot be read";
        if (first.readable == Health::Unknown && first.lastGood)
            headline += ", last seen " + roughly(m_context.board.time() - *first.lastGood) + " ago";
        m_problem->say(first.readable, headline, causes.join("  "));
    }

    // Where all systems are shown, a source that cannot be read is a finding like any other.
    const bool content = hasContent();
    const bool isSaidAbove = m_context.feed.notices().hasNoData();
    m_problem->setVisible(content && !troubled.isEmpty() && !m_identity.sourceType.isEmpty() && !isSaidAbove);
    m_problem->setLinksVisible(!m_context.board.showsPast());
    if (content)
        needContent();
    m_stack->setCurrentIndex(content ? 1 : 0);
    if (content)
        refresh();
    else
        showPlaceholder(sources, troubled);
}

} // namespace hw::ui
