#pragma once

#include "models/alerts/alert.h"
#include "models/alerts/alert_settings.h"

/// Alerts as each channel takes them.
namespace hw {

/// "Critical: Changefeed orders has not advanced for 27 min"
QString alertHeadline(const Alert& alert);
/// With what has ended last.
QList<Alert> worstFirst(QList<Alert> alerts);

/// One element of the `findings` of a webhook's body.
QJsonObject webhookEntry(const Alert& alert);
/// A Slack message, with the same again as data for other receivers. However much its text is shortened, each alert
/// that it names keeps its cause and its next step.
QJsonObject webhookPayload(const QList<Alert>& alerts, const QString& workspace);
/// The body for a webhook, for Teams, or for PagerDuty, which takes one alert at a time.
QJsonObject messageFor(Receiver::Kind kind, const QList<Alert>& alerts, const QString& workspace);
/// PagerDuty pages nobody again for an alert that it has. So a finding whose severity changes is a new alert there,
/// and an end for the old one follows it.
QList<Alert> asPagerDutySteps(const QList<Alert>& alerts);
/// One element of a POST to Alertmanager's /api/v2/alerts.
QJsonObject alertmanagerPayload(const Finding& finding, Instant endsAt, const QString& workspace);

} // namespace hw
