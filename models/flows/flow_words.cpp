#include "models/flows/flow_words.h"

namespace hw {

QString flowHeadline(const Flow& flow, Zone zone, Instant now) {
    const QString& name = flow.origin.name;
    QString text = "How far " + name + " is complete is not known";
    if (flow.completeUpTo)
        text = QString("%1 is complete %2 %3")
                   .arg(name, flow.mayBeCurrent ? "at least up to" : "up to",
                        datedText(*flow.completeUpTo, zone, now));
    else if (flow.afterLoss)
        text = name + " has lost data";
    else if (flow.firstCopy && flow.health == Health::Ok)
        return name + " is taking its first copy";
    if (!flow.heldUpBy)
        return text;
    if (flow.afterLoss && !flow.completeUpTo)
        return text + ": see " + flow.heldUpBy->title();
    if (flow.pace == Flow::Pace::Unknown)
        return text + ", and " + flow.heldUpBy->title() + " cannot be checked";
    return text + (flow.completeUpTo ? ", and is" : ", and it is") + " held up at " + flow.heldUpBy->title();
}

QString flowOutlook(const Flow& flow, Instant now) {
    QStringList parts;
    if (flow.deadline && !flow.afterLoss && flow.pace != Flow::Pace::Unknown)
        parts << "No loss has been seen yet.";
    if (flow.deadline)
        parts << QString("%1, %2 %3.")
                     .arg(flow.firstCopy && flow.health == Health::Ok ? "Unless the copy ends first"
                                                                      : "If nothing is done",
                          flow.deadline->what, timeLeftText(*flow.deadline, now));
    if (!flow.caveat.isEmpty())
        parts << QString("At %1: %2").arg(flow.furthestBehind.title(), flow.caveat);
    if (parts.isEmpty() && flow.completeUpTo)
        parts << "Every change made before then has reached the end of the flow.";
    return parts.join(' ');
}

QString completeText(const Flow& flow, Zone zone, Instant now) {
    if (flow.completeUpTo)
        return datedText(*flow.completeUpTo, zone, now);
    if (flow.afterLoss)
        return "data is missing";
    return flow.firstCopy ? "first copy" : "not known";
}

QString behindText(const Flow& flow, Instant now) {
    const std::optional<Instant> since = flow.behindSince();
    if (!since)
        return flow.mayBeCurrent ? "idle" : "";
    const Duration behind = std::max<Duration>(1s, std::chrono::round<std::chrono::seconds>(now - *since));
    return (since == flow.completeUpTo ? "" : "at least ") + roughly(behind);
}

QString timeLeftText(const Expiry& expiry, Instant now) {
    return expiry.time - now < 1s ? "at any moment"
                                  : "in " + roughly(std::chrono::floor<std::chrono::seconds>(expiry.time - now));
}

} // namespace hw
