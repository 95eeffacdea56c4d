#pragma once

#include "models/systems/debezium/operation_tree.h"
#include "models/systems/debezium/snapshot_signal.h"
#include "ui/frame/view_context.h"
#include "ui/widgets/card.h"
#include "ui/widgets/fact_sheet.h"
#include "ui/widgets/text_block.h"

class QPushButton;

namespace hw::ui {

/// What the selected row of a timeline means, with its notification's payload.
class ItemDetail : public Card {
    Q_OBJECT

public:
    explicit ItemDetail(const ViewContext& context);

    void showItem(const debezium::TimelineItem& item, const debezium::Topics& topics);
    void showNothing();

private:
    const ViewContext& m_context;
    TextBlock* m_headline;
    TextBlock* m_meaning;
    FactSheet* m_payload;
    QPushButton* m_copyJson;
    QPushButton* m_copySignal;
    QString m_json;
    QList<Command> m_commands;
};

} // namespace hw::ui
