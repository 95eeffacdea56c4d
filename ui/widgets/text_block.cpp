#include "ui/widgets/text_block.h"

#include "models/text/wording.h"
#include "ui/widgets/parts.h"

#include <QPainter>
#include <QTextLayout>

namespace hw::ui {
namespace {

constexpr int leading = 3;

} // namespace

TextBlock::TextBlock(const Theme& theme, Theme::Face face, bool muted, int mostLines, Qt::Alignment alignment)
    : m_theme(theme), m_muted(muted), m_mostLines(mostLines), m_alignment(alignment) {
    setFont(Theme::font(face));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setFixedHeight(0);
}

void TextBlock::setText(const QString& text) {
    if (std::exchange(m_text, plainLine(text)) == m_text)
        return;
    setAccessibleName(m_text);
    wrap();
}

void TextBlock::wrap() {
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    QTextLayout text(m_text, font());
    text.setTextOption(option);
    m_lines.clear();
    bool elided = false;
    text.beginLayout();
    for (QTextLine line = text.createLine(); line.isValid() && !m_text.isEmpty(); line = text.createLine()) {
        line.setLineWidth(width());
        if (m_lines.size() + 1 == m_mostLines) {
            const QString rest = m_text.mid(line.textStart());
            m_lines << fontMetrics().elidedText(rest, Qt::ElideRight, width());
            elided = m_lines.last() != rest;
            break;
        }
        m_lines << m_text.mid(line.textStart(), line.textLength());
    }
    text.endLayout();
    setToolTip(elided ? plainToolTip(m_text) : QString());
    setFixedHeight(static_cast<int>(m_lines.size()) * (fontMetrics().height() + leading));
    update();
}

void TextBlock::resizeEvent(QResizeEvent* /*event*/) {
    wrap();
}

void TextBlock::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(m_muted ? m_theme.colours().muted : m_theme.colours().text);
    QRect line(0, 0, width(), fontMetrics().height() + leading);
    for (const QString& text : std::as_const(m_lines)) {
        painter.drawText(line, static_cast<int>(m_alignment | Qt::AlignVCenter) | Qt::TextDontClip, text);
        line.translate(0, line.height());
    }
}

} // namespace hw::ui
