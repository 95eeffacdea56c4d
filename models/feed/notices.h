#pragma once

#include <QMap>
#include <QObject>

namespace hw {

/// Standing problems of Highwater's own, such as a full disk or an alert that cannot be delivered. Every front
/// shows each for as long as it lasts.
class Notices : public QObject {
    Q_OBJECT

public:
    enum class Topic : std::uint8_t {
        Workspace,
        Instance,
        History,
        Alerts,
        Users,   ///< A hub's file of tokens.
        Asking,  ///< Something that this front asked of its hub was not done.
        Loading, ///< It has its hub's verdicts, but not yet the detail behind them.
        NoData,  ///< The Feed itself is lost, so nothing is known of the present.
    };
    struct Notice {
        QString headline;
        QString detail;

        bool operator==(const Notice&) const = default;
    };

    /// An empty headline ends it.
    void set(Topic topic, const Notice& notice);
    bool hasNoData() const { return m_standing.contains(Topic::NoData); }
    const QMap<Topic, Notice>& standing() const { return m_standing; }

signals:
    void changed(hw::Notices::Topic topic);

private:
    QMap<Topic, Notice> m_standing;
};

} // namespace hw
