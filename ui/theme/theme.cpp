#include "ui/theme/theme.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QPalette>
#include <QStyleFactory>

#include <array>

namespace hw::ui {
namespace {

Theme::Colours coloursFor(bool dark) {
    if (dark)
        return {0x10141a, 0x0b0e12, 0x171d25, 0x1f2630, 0x28313d, 0xe4e9f0, 0x8c98a8,
                0x56b0e8, 0x1e3142, 0x3fc1a5, 0xf0b23a, 0xff6b5e, 0xb3a2e6};
    return {0xf3f5f8, 0xe8ecf1, 0xffffff, 0xf0f3f7, 0xd5dbe4, 0x1a222d, 0x596677,
            0x0b6cb8, 0xdbeaf8, 0x0c8570, 0xad6a00, 0xcf3326, 0x6f54c4};
}

QColor blend(const QColor& under, const QColor& over, float share) {
    return QColor::fromRgbF(std::lerp(under.redF(), over.redF(), share),
                            std::lerp(under.greenF(), over.greenF(), share),
                            std::lerp(under.blueF(), over.blueF(), share));
}

QPalette paletteFor(const Theme::Colours& colours) {
    QPalette palette(colours.raised, colours.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.muted);
    }
    palette.setColor(QPalette::Base, colours.card);
    palette.setColor(QPalette::Mid, colours.border);
    palette.setColor(QPalette::AlternateBase, colours.raised);
    palette.setColor(QPalette::ToolTipBase, colours.raised);
    palette.setColor(QPalette::PlaceholderText, colours.muted);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.card);
    palette.setColor(QPalette::Link, colours.accent);
    return palette;
}

QString styleSheetFor(const Theme::Colours& colours) {
    QFile file(":/themes/highwater.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@window", colours.window},       {"@sidebar", colours.sidebar},
        {"@card", colours.card},           {"@raised", colours.raised},
        {"@border", colours.border},       {"@text", colours.text},
        {"@muted", colours.muted},         {"@accent", colours.accent},
        {"@selection", colours.selection}, {"@past", blend(colours.window, colours.violet, 0.3F)}};
    for (const auto& [name, colour] : names)
        sheet.replace(name, colour.name());
    return sheet;
}

} // namespace

Theme::Theme(bool stylesWidgets) : m_stylesWidgets(stylesWidgets) {
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle(QStyleFactory::create("Fusion"));
    QApplication::setFont(font(Face::Body));
}

void Theme::apply(bool dark) {
    m_dark = dark;
    m_colours = coloursFor(dark);
    QApplication::setPalette(paletteFor(m_colours));
    if (m_stylesWidgets)
        qApp->setStyleSheet(styleSheetFor(m_colours));
    // Windows and macOS give these a font of their own, and again whenever the style changes.
    for (const char* kind : {"QMenuBar", "QMenu", "QAbstractItemView", "QListView", "QMessageBox", "QTipLabel"})
        QApplication::setFont(font(Face::Body), kind);
    emit changed();
}

void Theme::styleWidgets() {
    if (!std::exchange(m_stylesWidgets, true))
        apply(m_dark);
}

QColor Theme::colour(Health health) const {
    switch (health) {
    case Health::Ok: return m_colours.ok;
    case Health::Warning: return m_colours.warning;
    case Health::Critical: return m_colours.critical;
    case Health::Unknown: break;
    }
    return m_colours.muted;
}

QColor Theme::colour(Ink ink) const {
    const std::array inks{m_colours.accent,  m_colours.ok,       m_colours.violet,
                          m_colours.warning, m_colours.critical, m_colours.muted};
    return inks.at(static_cast<size_t>(ink));
}

QColor Theme::tint(Health health) const {
    return blend(m_colours.card, colour(health), m_dark ? 0.13F : 0.11F);
}

QFont Theme::font(Face face, int pixels) {
    QFont font;
    font.setFamilies(face == Face::Mono
                         ? QStringList{"JetBrains Mono", "Menlo", "Consolas", "DejaVu Sans Mono"}
                         : QStringList{"Inter", "Segoe UI", ".AppleSystemUIFont", "Noto Sans", "DejaVu Sans"});
    font.setStyleHint(face == Face::Mono ? QFont::Monospace : QFont::SansSerif);
    font.setHintingPreference(QFont::PreferVerticalHinting);
#ifdef Q_OS_LINUX
    // Qt blends grey edges several times as fast as coloured ones, which also suit no screen that stands on its
    // side.
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
#endif
    const QList<int> usual{13, 13, 11, 12, 14, 20};
    font.setPixelSize(pixels > 0 ? pixels : usual.value(static_cast<int>(face)));
    font.setWeight(face == Face::Strong || face == Face::Heading || face == Face::Title ? QFont::DemiBold
                                                                                        : QFont::Normal);
    return font;
}

const Lettering& Theme::lettering(Face face) const {
    if (!m_letterings.contains(face))
        m_letterings.emplace(face, font(face));
    return m_letterings.at(face);
}

void Theme::paintMark(QPainter& painter, QPointF centre, Health health, qreal size) const {
    paintHealthShape(painter, centre, health, colour(health), size);
}

void paintHealthShape(QPainter& painter, QPointF centre, Health health, const QColor& colour, qreal size) {
    const qreal half = size / 2;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    if (health == Health::Ok) {
        painter.drawEllipse(QPointF(), half * 0.9, half * 0.9);
    } else if (health == Health::Warning) {
        painter.drawPolygon(QPolygonF({{0, -half * 1.1}, {half * 1.2, half}, {-half * 1.2, half}}));
    } else if (health == Health::Critical) {
        painter.drawPolygon(QPolygonF({{0, -half * 1.25}, {half * 1.25, 0}, {0, half * 1.25}, {-half * 1.25, 0}}));
    } else {
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(colour, size / 7));
        painter.drawEllipse(QPointF(), half * 0.8, half * 0.8);
    }
    painter.restore();
}

void Theme::paintCard(QPainter& painter, const QRect& rect, const QColor& fill, bool focused) const {
    paintRoundedBox(painter, rect, {.fill = fill, .border = focused ? m_colours.accent : m_colours.border});
}

void paintRoundedBox(QPainter& painter, const QRect& rect, const BoxColours& colours) {
    constexpr int radius = Theme::radius;
    const QRect tall = rect.adjusted(radius, 0, -radius, 0);
    const QRect wide = rect.adjusted(0, radius, 0, -radius);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(wide, colours.fill);
    for (const int y : {rect.top(), wide.bottom() + 1})
        painter.fillRect(tall.left(), y, tall.width(), radius, colours.fill);
    for (const int y : {rect.top(), rect.bottom()})
        painter.fillRect(tall.left(), y, tall.width(), 1, colours.border);
    for (const int x : {rect.left(), rect.right()})
        painter.fillRect(x, wide.top(), 1, wide.height(), colours.border);

    painter.setPen(colours.border);
    painter.setBrush(colours.fill);
    // Each corner is a quarter of a circle.
    for (const bool left : {true, false}) {
        for (const bool top : {true, false}) {
            const QRect corner(left ? rect.left() : tall.right() + 1, top ? rect.top() : wide.bottom() + 1, radius,
                               radius);
            const QPointF centre(left ? tall.left() : corner.left(), top ? wide.top() : corner.top());
            painter.save();
            painter.setClipRect(corner, Qt::IntersectClip);
            painter.fillRect(corner, colours.behind);
            painter.setRenderHint(QPainter::Antialiasing);
            painter.drawEllipse(centre, radius - 0.5, radius - 0.5);
            painter.restore();
        }
    }
    painter.restore();
}

} // namespace hw::ui
