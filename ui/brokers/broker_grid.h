#pragma once

#include "models/systems/kafka/broker.h"
#include "ui/table/worded_model.h"

#include <QListView>

namespace hw::ui {

/// A tile for each broker, worst first. With many brokers the tiles shrink to a mark and a name, and only those in
/// trouble are tinted, so that they stand out among a hundred.
class BrokerGrid : public QListView {
    Q_OBJECT

public:
    BrokerGrid(const ViewContext& context, kafka::BrokerTable& brokers);

    WordedModel& rows() const { return *m_rows; }
    /// Selects the worst broker unless the user has picked one, and returns the selected one, or null.
    const kafka::BrokerRow* settleSelection();

    void reveal(const QString& source, const QString& name);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {100, m_tile.height()}; }

signals:
    void picked();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Tile;

    void fitTiles();
    bool compact() const;

    const Theme& m_theme;
    const Board& m_board;
    kafka::BrokerTable& m_brokers;
    WordedModel* m_rows;
    QSize m_tile{200, 80};
    bool m_userPicked = false;
};

} // namespace hw::ui
