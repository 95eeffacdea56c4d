#pragma once

#include "models/board/board.h"
#include "models/feed/notices.h"
#include "models/text/wording.h"

namespace hw::ui {

/// What the wall says at one moment, in words. The painter only lays it out.
struct WallScene {
    static constexpr int cardsAtOnce = 3;
    static constexpr int mostCardsInTurn = 13;

    struct Card {
        Health health = Health::Unknown;
        QString title;
        QString headline;
        QString since;
        QString outlook;
        SeriesKey series;
        QString seriesTitle;
        double calmBelow = 1;
        Trace trace;
        QString labels;
    };
    struct Line {
        QString time;
        Health health = Health::Unknown;
        QString text;
        bool over = false;
        /// A person's, which has no health.
        bool isNote = false;
    };
    /// In place of the cards, or as a band above them.
    struct Statement {
        Health health = Health::Unknown;
        QString headline;
        QString detail;
        /// The first few, under a statement that all is well.
        QStringList blindSpots;
    };

    Tally tally;
    QString clock;
    /// Says that this is the past, a recording or a simulation.
    QString caveat;
    bool past = false;
    /// Set if some sources cannot be read, but not all.
    std::optional<Statement> staleBand;
    /// Set if there are no cards. With `blind`, no source can be read.
    std::optional<Statement> statement;
    bool blind = false;
    QList<Card> cards;
    int page = 0;
    int pages = 1;
    QList<Line> lines;
    QString moreLines;
    QList<Notices::Notice> notices;
    TimeRange range;

    /// The worst pipeline always has a card, as does a second critical one, and the others take theirs by `turn`.
    static WallScene of(const Board& board, const Notices& notices, Zone zone, int turn);
};

} // namespace hw::ui
