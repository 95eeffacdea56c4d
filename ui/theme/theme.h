#pragma once

#include "models/core/health.h"
#include "ui/theme/lettering.h"

#include <QColor>
#include <QFont>
#include <QObject>

#include <map>

class QPainter;

namespace hw::ui {

/// A chart line's colour, by what it means.
enum class Ink : std::uint8_t { Blue, Green, Violet, Amber, Red, Grey };

struct BoxColours {
    QColor fill;
    QColor border;
    /// What shows outside its corners.
    QColor behind = Qt::transparent;
};

/// A card's shape. Only the corners are smoothed, since at 4K one smooth outline takes milliseconds.
void paintRoundedBox(QPainter& painter, const QRect& rect, const BoxColours& colours);

/// Status has a shape as well as a colour: a dot, a triangle, a diamond, or a ring for unknown.
void paintHealthShape(QPainter& painter, QPointF centre, Health health, const QColor& colour, qreal size);

/// Every colour, font and spacing of the interface.
class Theme : public QObject {
    Q_OBJECT

public:
    struct Colours {
        QColor window, sidebar, card, raised, border, text, muted, accent, selection;
        QColor ok, warning, critical, violet;
    };
    enum class Face : std::uint8_t { Body, Strong, Small, Mono, Heading, Title };

    static constexpr int gap = 10;
    static constexpr int padding = 14;
    static constexpr int pageMargin = 20;
    static constexpr int radius = 8;
    static constexpr int rowHeight = 32;

    /// Gives the application what is the same in both themes, which costs least before there are widgets.
    /// The style sheet takes megabytes even for hidden widgets, so the wall starts without `stylesWidgets`.
    explicit Theme(bool stylesWidgets = true);

    /// Styles the whole application.
    void apply(bool dark);
    /// Adds the style sheet, if it was left out. It is never taken away, since Qt would keep pointers to widgets.
    void styleWidgets();
    bool dark() const { return m_dark; }

    const Colours& colours() const { return m_colours; }
    QColor colour(Health health) const;
    QColor colour(Ink ink) const;
    /// A card's background, tinted by a health.
    QColor tint(Health health) const;
    /// At its usual size, or at this many pixels.
    static QFont font(Face face, int pixels = 0);
    /// For text that changes often.
    const Lettering& lettering(Face face) const;

    /// That health's shape, in its colour.
    void paintMark(QPainter& painter, QPointF centre, Health health, qreal size = 10) const;
    void paintCard(QPainter& painter, const QRect& rect, const QColor& fill, bool focused = false) const;

signals:
    void changed();

private:
    Colours m_colours;
    bool m_dark = true;
    bool m_stylesWidgets;
    /// Each is made when it is first wanted.
    mutable std::map<Face, Lettering> m_letterings;
};

} // namespace hw::ui
