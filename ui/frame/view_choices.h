#pragma once

#include <QMap>
#include <QObject>

namespace hw::ui {

/// What the user has chosen for every page: the label to keep to, and where the dividers are.
class ViewChoices : public QObject {
    Q_OBJECT

public:
    /// "team=payments", or empty for all.
    const QString& label() const { return m_label; }
    void setLabel(const QString& label) {
        if (label == m_label)
            return;
        m_label = label;
        emit labelChanged();
    }

    /// By each dragged divider's name, the share of the height that is above it.
    QMap<QString, double> dividers;

signals:
    void labelChanged();

private:
    QString m_label;
};

} // namespace hw::ui
