#pragma once

#include "models/flows/flow_gaps.h"
#include "ui/frame/view_context.h"

namespace hw::ui {

/// One flow as boxes in columns, from its origin on the left, and the arrows between them.
struct FlowScene {
    struct Box {
        /// `More` stands for the boxes of a column that there is no room for.
        enum class Kind : std::uint8_t { Stage, Topics, Gap, More };

        Kind kind = Kind::Stage;
        /// What opening it shows. Topics have no pipeline, and a gap has neither.
        QString source;
        QString pipeline;
        QString title;
        QString noun;
        QString headline;
        QString detail;
        QString toolTip;
        Health health = Health::Ok;
        /// The flow is held up here.
        bool blamed = false;
        /// A gap's: the server to add, if that is known.
        std::optional<Endpoint> endpoint;
        int column = 0;

        QString key() const {
            return QStringList{source, pipeline, noun, kind == Kind::Gap ? title : ""}.join('\n');
        }
        bool operator==(const Box&) const = default;
    };
    struct Arrow {
        qsizetype from = 0;
        qsizetype to = 0;
        /// "120/s"
        QString label;
        /// Critical where the data has stopped, and unknown to or from a gap.
        Health health = Health::Ok;

        bool operator==(const Arrow&) const = default;
    };

    /// Within a column, from the top.
    QList<Box> boxes;
    QList<Arrow> arrows;

    static FlowScene of(const ViewContext& context, const Flow& flow);
    bool operator==(const FlowScene&) const = default;
};

} // namespace hw::ui
