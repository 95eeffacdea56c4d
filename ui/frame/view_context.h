#pragma once

#include "models/board/replay.h"
#include "models/workspace/hub_access.h"
#include "ui/frame/time_view.h"
#include "ui/frame/view_choices.h"
#include "ui/theme/theme.h"

namespace hw::ui {

/// What a view can ask of the window around it.
class Navigator : public QObject {
    Q_OBJECT

public:
    /// In place of a rule: the source's topics.
    static constexpr auto topics = "topics";

signals:
    void pageWanted(const QString& id);
    /// The pipeline's page, with it selected, and with the charts that show `rule` if one is given.
    void pipelineWanted(const QString& source, const QString& pipeline, const QString& rule);
    /// The Flows page, with the flow of that origin selected if one is given.
    void flowWanted(const QString& source, const QString& pipeline);
    /// The dialog for a new source, filled in with these keys.
    void sourceWanted(const QJsonObject& keys);
    void noticeWanted(hw::Health health, const QString& headline, const QString& detail);
    /// A pipeline's, a source's, or with neither the workspace's.
    void thresholdsWanted(const QString& source, const QString& pipeline);
    /// The dialog that acknowledges, silences or dismisses the finding.
    void annotationWanted(hw::Annotation::Type type, const hw::Finding& finding);
    void liftingWanted(const hw::FindingRow& silenced);
    /// The dialog for a silence of a pipeline that has no finding.
    void silenceWanted(const QString& source, const QString& pipeline);
    /// That TimeChart, in place of the page.
    void largeChartWanted(QWidget* chart);
    /// On the screen of that name or number, or else the one used last.
    void wallWanted(const QString& screen);
    /// A window on that hub in place of this one, or with none on the user's own workspace.
    void hubWanted(const std::optional<hw::HubAccess>& hub);
};

/// What every view is made with. All of it outlives the views.
struct ViewContext {
    Theme& theme;
    TimeView& time;
    ViewChoices& choices;
    Navigator& navigator;
    Feed& feed;
    Board& board;
    Replay& replay;

    /// Whether people can acknowledge and silence what is shown.
    bool mayAct() const { return !board.showsPast() && feed.about().mayAct; }
    /// In the past, it never reaches beyond what was known then.
    TimeRange range() const {
        const TimeRange wanted = time.range(board.time());
        if (!board.showsPast() || wanted.to <= board.time())
            return wanted;
        return {board.time() - wanted.length(), board.time()};
    }
};

} // namespace hw::ui
