#pragma once

#include "models/core/update.h"
#include "models/history/state_log.h"

/// A Verdict as records for the journal, and back.
namespace hw {

/// What makes `held` say what `verdict` does.
QList<Record> changesIn(const Verdict& verdict, const StateLog::Records& held);
/// A Verdict with every record, from records that have their types.
Verdict verdictFrom(const QString& source, const QList<Record>& records);
/// A Verdict that has every record, with the removal of each other one that `held` has.
Verdict withRemovals(Verdict whole, const StateLog::Records& held);
/// Gives a stored record its type. Nothing if no reader knows it.
std::optional<Record> withType(const Record& stored, const QList<RecordReader>& systemReaders);

} // namespace hw
