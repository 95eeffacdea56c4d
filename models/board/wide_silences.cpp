#include "models/board/wide_silences.h"

namespace hw {

bool isWide(const Annotation& silence) {
    return silence.broad ? silence.pipeline.isEmpty() : !silence.rule.isEmpty();
}

QList<Annotation> wideSilences(const Board& board) {
    QList<Annotation> silences = board.happenings().annotations().silences(board.time());
    silences.removeIf([&](const Annotation& each) { return !isWide(each) || each.begins() > board.time(); });
    return silences;
}

QString wideSilencesText(const Board& board, Zone zone) {
    constexpr qsizetype mostNamed = 2;
    const QList<Annotation> silences = wideSilences(board);
    QStringList parts;
    for (const Annotation& silence : silences.mid(0, mostNamed))
        parts << plainLine(QString("%1, until %2, by %3")
                               .arg(silence.subject, datedText(silence.until, zone, board.time()), silence.author));
    if (silences.size() > mostNamed)
        parts << QString("and %1 more").arg(silences.size() - mostNamed);
    return parts.join("; ");
}

} // namespace hw
