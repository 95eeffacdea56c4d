#pragma once

#include "models/board/board.h"
#include "models/board/flow_figures.h"
#include "models/feed/notices.h"
#include "models/text/wording.h"

namespace hw::ui {

/// What the wall says at one moment, in words. The painter only lays it out.
struct WallScene {
    static constexpr int mostCardsInTurn = 13;
    static constexpr int tilesAcross = 6;
    static constexpr int mostTiles = 4 * tilesAcross;

    /// A flow that an incident holds up, or else the pipeline that it is about.
    struct Row {
        QString name;
        QString detail;   ///< "complete up to 13:52"
        QString headline; ///< "27 min behind"
        Health health = Health::Unknown;
        SeriesKey series;
        double calmBelow = 1;
        Trace trace;
    };
    /// An incident, or a pipeline that is not ok and has no finding yet.
    struct Card {
        Health health = Health::Unknown;
        QString title;
        QString since;
        QList<Row> rows;
        QString moreRows;
        QString nextStep;
        /// Who has it in hand. Empty if nobody has.
        QString attendance;
        QString labels;
    };
    /// A flow, something that is part of none, or the count of those that have no room.
    struct Tile {
        Health health = Health::Unknown;
        QString name;
        QString figure;
    };
    /// In place of the cards, or as a band above them.
    struct Statement {
        Health health = Health::Unknown;
        QString headline;
        QString detail;
        /// The first few, under a statement that all is well.
        QStringList blindSpots;
    };

    QString name;
    /// What the tiles stand for.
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
    /// The first is the large one.
    QList<Card> cards;
    int page = 0;
    int pages = 1;
    /// Set if a loss is in sight, and there are cards.
    std::optional<FlowFigure> nextLoss;
    /// The latest note, with its time and author.
    QString note;
    QList<Tile> tiles;
    QList<Notices::Notice> notices;
    TimeRange range;

    /// The worst incident always has a card, and the others take theirs by `turn`.
    static WallScene of(const Board& board, const Notices& notices, Zone zone, int turn);
};

} // namespace hw::ui
