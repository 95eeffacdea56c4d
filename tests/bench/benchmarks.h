#pragma once

#include <QJsonObject>

/// Each benchmark prints its figures through `judge`. A role is the part of one that runs in a process of its own.
namespace hw::bench {

void benchRecord();
void benchParser();
void benchStorage();
void benchFleet();
void benchTenfold();
void benchSources();
void benchPaging();
void benchFloods();
void benchCharts();
void benchScale();
void benchLabels();
void benchWall();
void benchHub();

QJsonObject watchInWindow(const QJsonObject& request);
QJsonObject fillStore(const QJsonObject& request);
QJsonObject workCharts(const QJsonObject& request);
QJsonObject attachWindow(const QJsonObject& request);
QJsonObject playWall(const QJsonObject& request);

/// Prints a figure beside its target.
void judge(const QString& what, const QString& figure, const QString& target, bool met);
/// Prints what helps to read the figures.
void remark(const QString& text);

/// The value below which `fraction` of them lie.
double percentile(std::vector<double> values, double fraction);
/// `prometheus` or `promtool`.
QString prometheusProgram(const QString& name);

} // namespace hw::bench
