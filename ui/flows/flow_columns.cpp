#include "ui/flows/flow_columns.h"

#include "models/flows/flow_words.h"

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
        const std::optional<StageName>& stage = flows.rows()[index.row()].flow.heldUpBy;
        return stage ? stage->title() : QString();
    };
    const auto complete = [&context, &flows](const QModelIndex& index) {
        return completeText(flows.rows()[index.row()].flow, context.time.zone(), context.board.time());
    };
    auto* table = new DataTable(context, flows,
                                {{.stretch = 0, .width = 28},
                                 {.title = "Flow"},
                                 {.title = "Path", .dropOrder = 2},
                                 {.title = "Complete up to", .text = complete},
                                 {.title = "Behind", .text = behind},
                                 {.stretch = 0, .dropOrder = 1, .width = 130, .leastScale = 180},
                                 {.title = "Held up by", .text = heldUpBy},
                                 {.title = "Deadline", .text = deadline}});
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
