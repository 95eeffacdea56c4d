#include "ui/slots/slots_page.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/split_column.h"

namespace hw::ui {
namespace {

FactSheet::Facts slotFacts(const PipelineSummary& slot, const QString& server) {
    const QJsonObject& values = slot.values;
    const auto bytes = [&values](const char* name, double times = 1) {
        return values[name].isDouble() ? inBytes(std::max(0.0, values[name].toDouble() * times)) : QString();
    };
    const bool unlimited = !slot.outOfSight && values["limit_bytes"].isNull();
    return {{"server", server},
            {"database", values["database"].toString()},
            {"client", values["active"] == false ? "none" : values["client"].toString()},
            {"wal_status", values["wal_status"].toString()},
            {"WAL held", bytes("retained_bytes")},
            {"limit", unlimited ? "none: the WAL can fill the disk" : bytes("limit_bytes")},
            {"left until the limit", bytes("safe_wal_bytes")},
            {"written in a minute", bytes("wal_bytes_per_second", 60)},
            {"confirmed LSN", values["confirmed_lsn"].toString()}};
}

} // namespace

SlotsPage::SlotsPage(const ViewContext& context)
    : Page(context, {"slots", "Slots", "postgres", "PostgreSQL",
                     "Add a server to see how much WAL each replication slot holds, and how long until it is lost.",
                     "The server answers, but has no logical replication slot."}),
      m_slots(context.board.models<postgres::SlotTable>("postgres")) {}

QWidget* SlotsPage::makeContent() {
    constexpr double calmBytes = 256 * 1024 * 1024;
    m_table = new DataTable(
        context(), m_slots,
        {healthColumn(),
         {.title = "Slot", .help = "The logical replication slot."},
         {.title = "Database", .dropOrder = 2, .help = "The database whose changes it decodes."},
         {.title = "State", .help = "Whether its client is connected, and confirms the changes that it is sent."},
         {.title = "Holds", .help = "The WAL that PostgreSQL keeps on disk for this slot."},
         trendColumn("The WAL that it holds", 1, calmBytes),
         {.title = "Complete up to", .help = "Its client has confirmed every change made before this time."},
         {.title = "Outlook",
          .help = "When it reaches max_slot_wal_keep_size at the present rate. PostgreSQL then invalidates the "
                  "slot."}});
    m_table->rows().followLabel();
    offerDeeds(context(), *m_table);
    m_table->setAccessibleName("Slots");
    m_table->makeSortable();
    m_table->fitHeightToRows(10);
    m_finding = new FindingBanner(context(), "Copy SQL");
    m_held = new TimeChart(context());
    m_facts = new FactSheet(context().theme);
    QHBoxLayout* row = rowOf({});
    row->addWidget(m_held, 3);
    row->addWidget(cardAround(m_facts, Theme::padding), 2);
    QVBoxLayout* below = columnOf({m_finding});
    below->addLayout(row, 1);
    connect(m_table, &DataTable::selectedChanged, this, &SlotsPage::refresh);
    return new SplitColumn(context().choices, "slots", cardAround(m_table), widgetAround(below), 0.35);
}

void SlotsPage::revealInContent(const QString& source, const QString& pipeline, const QString& rule) {
    m_finding->choose(pipeline, rule);
    m_table->reveal(source, pipeline);
}

void SlotsPage::refresh() {
    const postgres::SlotRow* row = m_table->selectedIn(m_slots);
    m_finding->parentWidget()->setVisible(row != nullptr);
    if (!row)
        return;
    const PipelineSummary& slot = *row->summary;
    m_finding->showPipeline(*row, "Slot");
    m_facts->setFacts(slotFacts(slot, slot.transit.writes.value(0).addresses.value(0)));
    ChartSpec spec{
        .title = "WAL held by the slot",
        .unit = Unit::Bytes,
        .lines = {{{row->source, slot.id, slot.glance.series}, "held"}},
        .source = row->source,
        .pipeline = slot.id,
        .labelsEvents = true,
        .help =
            "The WAL that PostgreSQL keeps until the slot's client confirms it. At the limit the slot is lost."};
    if (!slot.glance.limitSeries.isEmpty())
        spec.lines << ChartLine{{row->source, slot.id, slot.glance.limitSeries}, "limit", Ink::Red, true};
    m_held->setSpec(spec);
}

} // namespace hw::ui
