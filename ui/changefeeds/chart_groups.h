#pragma once

#include "models/systems/cockroach/changefeed_table.h"
#include "models/systems/cockroach/rule_catalogue.h"
#include "ui/charts/chart_spec.h"

/// Which charts the Changefeeds page has, in the groups that an operator chooses between.
namespace hw::ui {

using cockroach::ChartGroup;

QStringList chartGroupTitles();

/// Whose figures the charts show.
struct FigureScope {
    /// The pipeline that the series are under; empty for the cluster.
    QString pipeline;
    /// "label orders, shared by 2 feeds"
    QString note;
};

struct ChartSubject {
    cockroach::ChangefeedRow feed;
    cockroach::Cluster cluster;
    FigureScope scope;
    /// The figures that the user has asked for.
    QStringList custom;
    QList<cockroach::NodeRanges> rangesByNode;
};

QList<ChartSpec> chartsOf(ChartGroup group, const ChartSubject& subject);

} // namespace hw::ui
