#pragma once

#include "models/text/wording.h"

#include <QDeadlineTimer>
#include <QObject>

#include <algorithm>
#include <array>

namespace hw::ui {

/// How the user is looking at time, which every chart and table shares: the span, any zoom, the zone and the
/// crosshair.
class TimeView : public QObject {
    Q_OBJECT

public:
    static constexpr std::array<Duration, 5> spans{15min, 1h, 6h, 24h, 7 * 24h};
    /// The shortest span that is at least this long, or else the longest.
    static Duration spanCovering(Duration length) {
        return *std::lower_bound(spans.begin(), spans.end() - 1, length);
    }

    /// The zoomed range, or else the span up to `now`.
    TimeRange range(Instant now) const { return m_zoom.value_or(TimeRange{now - m_span, now}); }
    Duration span() const { return m_span; }
    bool live() const { return !m_zoom; }
    Zone zone() const { return m_zone; }
    std::optional<Instant> cursor() const { return m_cursor; }

    void setSpan(Duration span) {
        m_span = span;
        setZoom(std::nullopt);
    }
    /// Nothing goes back to live.
    void setZoom(std::optional<TimeRange> zoom) {
        m_zoom = zoom;
        emit changed();
    }
    void setZone(Zone zone) {
        m_zone = zone;
        emit changed();
    }
    void setCursor(std::optional<Instant> time) {
        if (std::exchange(m_cursor, time) != time)
            emit cursorMoved();
    }

    /// How long a chart should wait before it redraws, so that input is heard between any two.
    Duration bookFrame() {
        const Duration wait(m_framesBooked.remainingTime());
        m_framesBooked.setRemainingTime(wait + 4ms);
        return wait;
    }

signals:
    void changed();
    void cursorMoved();

private:
    Duration m_span = 1h;
    std::optional<TimeRange> m_zoom;
    std::optional<Instant> m_cursor;
    Zone m_zone = Zone::Utc;
    QDeadlineTimer m_framesBooked;
};

} // namespace hw::ui
