#include "ui/flows/flow_columns.h"

#include "models/board/labelled.h"
#include "models/flows/flow_words.h"
#include "ui/widgets/deeds.h"

namespace hw::ui {

DataTable* makeFlowTable(const ViewContext& context) {
    FlowTable& flows = context.board.flows();
    const auto behind = [&context, &flows](const QModelIndex& index) {
        return behindText(flows.rows()[index.row()].flow, context.board.time());
    };
    const auto deadline = [&context, &flows](const QModelIndex& index) {
        const std::optional<Expiry>& expiry = flows.rows()[index.row()].flow.deadline;
        return expiry ? expiry->brief + ' ' + timeLeftText(*expiry, context.board.time()) : QString();
    };
    const auto heldUpBy = [&flows](const QModelIndex& index) {
        const Flow& flow = flows.rows()[index.row()].flow;
        // A stage that cannot be checked may be doing fine.
        if (flow.pace == Flow::Pace::Unknown)
            return QString("not known");
        return flow.heldUpBy ? flow.heldUpBy->title() : QString();
    };
    const auto complete = [&context, &flows](const QModelIndex& index) {
        return completeText(flows.rows()[index.row()].flow, context.time.zone(), context.board.time());
    };
    auto* table = new DataTable(
        context, flows,
        {healthColumn(),
         {.title = "Flow", .help = "The flow is named after the pipeline that takes its data from the origin."},
         {.title = "Path", .dropOrder = 2, .help = "The systems that its data passes through."},
         {.title = "Complete up to",
          .text = complete,
          .help = "Every change made before this time has reached the end of the flow."},
         {.title = "Behind", .text = behind, .help = "The time from then until now."},
         trendColumn("How far it is behind", 1, 180),
         {.title = "Held up by", .text = heldUpBy, .help = "The stage at which the data waits."},
         {.title = "Deadline", .text = deadline, .help = "When data is lost if nothing is done."}});
    table->rows().followLabel([&context, &flows](const QModelIndex& row, const QString& label) {
        return hasLabel(context.board, flows.rows()[row.row()].flow, label);
    });
    offerDeeds(*table, [&context, &flows, table](const QModelIndex& row) {
        const Flow& flow = flows.rows()[table->rows().mapToSource(row).row()].flow;
        const StageName stage = flow.heldUpBy.value_or(flow.origin);
        return deedsFor(context, stage.source, stage.id, table->window());
    });
    table->setAccessibleName("Flows");
    table->rows().setOrder(
        [&flows](const QModelIndex& left, const QModelIndex& right) {
            const FlowRow& first = flows.rows()[left.row()];
            const FlowRow& second = flows.rows()[right.row()];
            return std::forward_as_tuple(first.rank(), first.flow.origin.name, first.source) <
                   std::forward_as_tuple(second.rank(), second.flow.origin.name, second.source);
        },
        FlowRow::Mark);
    table->makeSortable();
    return table;
}

} // namespace hw::ui
