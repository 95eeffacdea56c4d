#include "models/systems/debezium/attached_rows.h"

#include "models/systems/debezium/table_filters.h"

namespace hw::debezium {
namespace {

/// The name under which the connector now gets the table's changes, if it did not get its rows under that name.
std::optional<QString> nameThatLacksTheRows(const Attachment& attachment, const ConnectStatus& connector,
                                            const Unpublished& unpublished) {
    const QString name = unpublished.sentAs.value(attachment.table).value(0, attachment.table);
    const bool getsChanges =
        !unpublished.tables.contains(attachment.table) && !withinLists({name}, connector.filters).isEmpty();
    const bool gotRows = name == attachment.formerName && !attachment.lackedBy.contains(connector.publication);
    return getsChanges && !gotRows ? std::optional(name) : std::nullopt;
}

} // namespace

void noteAttachedRows(const FirstLook& look, const Neighbours& neighbours, Transit& transit) {
    if (!neighbours.last) {
        // A new connector copies what was attached before it.
        transit.attachmentsNotedUpTo = look.now;
        return;
    }
    const Transit& last = neighbours.last->transit;
    transit.attachmentsNotedUpTo = std::min(last.attachmentsNotedUpTo, look.now);
    transit.rowsAttachedTo = last.rowsAttachedTo;
    transit.rowsAttachedTo.removeIf([&](const auto& each) {
        return each.value().noticed <= transit.attachedRows.settled || !mayCapture(look.connector, each.key());
    });
    if (!neighbours.holder || neighbours.holder->outOfSight)
        return;
    const Holding& holding = *neighbours.holder->transit.holding;
    if (!holding.unpublished || !holding.unpublished->contains(look.connector.publication))
        return;

    for (const Attachment& attachment : holding.tables.attachments) {
        if (attachment.noticed <= last.attachmentsNotedUpTo)
            continue;
        transit.attachmentsNotedUpTo = std::max(transit.attachmentsNotedUpTo, attachment.noticed);
        const auto name = nameThatLacksTheRows(attachment, look.connector,
                                               holding.unpublished->value(look.connector.publication));
        // `missed_changes` tells of a table that has an omission.
        if (name && !transit.omissions.contains(*name))
            transit.rowsAttachedTo.insert(*name, {.noticed = attachment.noticed, .until = attachment.noticed});
    }
}

} // namespace hw::debezium
