#pragma once

#include <QJsonObject>

/// An object of the workspace as one line to type: "team=payments, severity=critical|unknown".
namespace hw {

QString pairsText(const QJsonObject& object);
/// Text that is not of that form is given back as it is, for the reader of the workspace to refuse.
QJsonValue pairsIn(const QString& typed);

} // namespace hw
