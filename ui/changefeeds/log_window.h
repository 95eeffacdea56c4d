#pragma once

#include "models/systems/cockroach/log_excerpt.h"
#include "ui/table/data_table.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/errand.h"

#include <QDialog>

namespace hw::ui {

/// The changefeed and Kafka producer lines of a CockroachDB log, with connection failures picked out. It deletes
/// itself when closed.
class LogWindow : public QDialog {
    Q_OBJECT

public:
    /// Reads the file at `path`, or with none, `text`.
    LogWindow(const ViewContext& context, const QString& path, const QString& text, QWidget* parent);

private:
    struct Row {
        enum Column : std::uint8_t { Mark, Number, Time, Message, columnCount };

        QString source;
        cockroach::LogExcerpt::Line line;

        QString key() const { return QString::number(line.number); }
        Health health() const { return line.connectionFailure ? Health::Critical : Health::Ok; }
        bool stale() const { return !line.connectionFailure; }
        Cell cell(int column) const;
        bool operator==(const Row& other) const { return line.number == other.line.number; }
    };

    void showExcerpt(const Result<cockroach::LogExcerpt>& excerpt);

    KeyedTableModel<Row>* m_rows;
    Banner* m_summary;
    Errand m_reading;
};

} // namespace hw::ui
