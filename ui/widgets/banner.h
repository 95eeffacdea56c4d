#pragma once

#include "ui/widgets/text_block.h"

class QHBoxLayout;

namespace hw::ui {

/// A statement in the page, never a dialog: a mark, a headline, some detail, and links at the right.
class Banner : public QWidget {
    Q_OBJECT

public:
    explicit Banner(const Theme& theme, bool tinted = false, int detailLines = 2);

    void say(Health health, const QString& headline, const QString& detail = {}, const QString& nextStep = {});
    /// A line under the rest, for what the configuration gives no way to check.
    void setBlindSpots(const QStringList& spots);
    /// Puts a widget under the text.
    void addBelow(QWidget* widget);
    void addLink(QWidget* link);
    void setLinksVisible(bool visible) { m_links->setVisible(visible); }
    /// Puts the detail beside the headline, to take less height.
    void makeLow();

    Health health() const { return m_health; }
    QString headline() const { return m_headline->text(); }
    QString detail() const { return m_detail->text(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Theme& m_theme;
    bool m_tinted;
    bool m_low = false;
    Health m_health = Health::Unknown;
    TextBlock* m_headline;
    TextBlock* m_detail;
    TextBlock* m_nextStep;
    TextBlock* m_blindSpots;
    QHBoxLayout* m_top;
    QWidget* m_links;
};

} // namespace hw::ui
