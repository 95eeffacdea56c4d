#include "models/systems/debezium/sink_links.h"

namespace hw::debezium {
namespace {

void sharpenByGroup(PipelineSummary& summary, const PipelineSummary& group, const QString& groupName) {
    summary.transit.passedUpTo = group.transit.passedUpTo;
    summary.transit.waitingSince = group.transit.waitingSince;
    summary.transit.mayBeCurrent = group.transit.mayBeCurrent;
    summary.transit.caveat = group.transit.caveat;
    summary.transit.rate = group.transit.rate;
    summary.blindSpots.removeAll(unwatchedGroupSpot(groupName));
    if (summary.health != Health::Ok)
        return;
    summary.transit.headline = group.transit.headline;
    summary.glance.behind = group.glance.behind;
    summary.evidence = "Its consumer group is watched.";
    if (group.health == Health::Ok)
        return;
    // The group's own finding tells of it.
    summary.health = group.health;
    summary.note = "Kafka Connect runs all of its tasks, but its consumer group " + groupName + " is in trouble.";
    summary.patience = 24h * 365;
    summary.transit.mirrorsHolder = true;
}

/// A consumer that hangs is put out of its group, and a group with no members and no offsets is not listed.
void sharpenWithoutGroup(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary) {
    const QString& group = look.connector.group;
    Transit& transit = summary.transit;
    transit.caveat = "Kafka does not show its consumer group " + group + '.';
    if (summary.blindSpots.removeAll(unwatchedGroupSpot(group)) > 0)
        summary.blindSpots << QString("Whether it consumes is not checked, because Kafka shows no members or "
                                      "offsets of its consumer group %1. Check that its task does not hang, and "
                                      "that Highwater's Kafka user has Describe on the group.")
                                  .arg(group);
    const PipelineSummary* last = neighbours.last;
    transit.lostItsGroup =
        neighbours.holderIsGone || (last && last->transit.lostItsGroup && last->transit.reads == transit.reads);
    if (!transit.lostItsGroup || summary.health != Health::Ok)
        return;
    summary.state = "unknown";
    summary.health = Health::Unknown;
    summary.note = "Kafka Connect says RUNNING, but Kafka no longer shows its consumer group " + group +
                   ", so its task may hang";
    summary.nextStep =
        "Read the worker's log, and check the system that the sink writes to. Then restart the task.";
    summary.patience = look.stallLimit;
}

} // namespace

void sharpenSink(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary) {
    if (neighbours.holder)
        sharpenByGroup(summary, *neighbours.holder, look.connector.group);
    else if (neighbours.groupsAreListed)
        sharpenWithoutGroup(look, neighbours, summary);
}

} // namespace hw::debezium
