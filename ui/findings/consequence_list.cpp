#include "ui/findings/consequence_list.h"

#include "ui/widgets/parts.h"

#include <QPainter>

namespace hw::ui {

class ConsequenceList::Line : public QAbstractButton {
public:
    explicit Line(const ViewContext& context) : m_theme(context.theme) {
        setFixedHeight(22);
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        connect(this, &QAbstractButton::clicked, this, [this, &context] {
            if (m_finding)
                emit context.navigator.pipelineWanted(m_finding->source, m_finding->pipeline, m_finding->rule);
            else
                emit context.navigator.pageWanted("findings");
        });
    }

    void say(Health health, const QString& words, const std::optional<Finding>& finding, bool isLast) {
        m_finding = finding;
        if (std::tie(health, words, isLast) == std::tie(m_health, m_words, m_isLast))
            return;
        std::tie(m_health, m_words, m_isLast) = std::tie(health, words, isLast);
        setAccessibleName(healthName(health) + ": " + words);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        constexpr int textLeft = 40;
        const Theme::Colours& colours = m_theme.colours();
        const int middle = height() / 2;
        QPainter painter(this);
        painter.setPen(colours.border);
        painter.drawLine(4, 0, 4, m_isLast ? middle : height());
        painter.drawLine(4, middle, 16, middle);
        m_theme.paintMark(painter, QPointF(27, middle), m_health, 9);
        painter.setPen(hasFocus() || !m_finding ? colours.accent : colours.text);
        m_theme.lettering(Theme::Face::Body).paint(painter, rect().adjusted(textLeft, 0, 0, 0), plainLine(m_words));
    }

private:
    const Theme& m_theme;
    std::optional<Finding> m_finding;
    Health m_health = Health::Ok;
    QString m_words;
    bool m_isLast = false;
};

ConsequenceList::ConsequenceList(const ViewContext& context) {
    constexpr int mostLines = 4;
    setLayout(columnOf({}, 0));
    layout()->setContentsMargins(0, 4, 0, 0);
    for (int line = 0; line < mostLines; ++line)
        layout()->addWidget(m_lines.emplaceBack(new Line(context)));
    hide();
}

void ConsequenceList::showFindings(const QList<FindingRow>& findings) {
    setVisible(!findings.isEmpty());
    const qsizetype named = findings.size() > m_lines.size() ? m_lines.size() - 1 : findings.size();
    for (qsizetype at = 0; at < m_lines.size(); ++at) {
        m_lines[at]->setVisible(at < findings.size());
        if (at < named) {
            const FindingRow& finding = findings[at];
            const bool sharesCause = finding.follows && !finding.follows->isCause;
            m_lines[at]->say(finding.health(),
                             finding.diagnosis.summary + (sharesCause ? ", for the same reason" : ""), finding,
                             at == findings.size() - 1);
        }
    }
    const QList<FindingRow> rest = findings.sliced(named);
    if (rest.isEmpty())
        return;
    QString words = counted(rest.size(), "more finding");
    if (const qsizetype critical = std::ranges::count(rest, Health::Critical, &FindingRow::health); critical > 0)
        words += ", " + grouped(critical) + " of them critical";
    m_lines.last()->say(rest.first().health(), words, std::nullopt, true);
}

} // namespace hw::ui
