#pragma once

#include "tests/support/flow_site.h"

namespace hw::test {

/// The group `g` reads both partitions of the topic `t`.
struct GroupSite : FlowSite {
    const PartitionId first{"t", 0};
    const PartitionId second{"t", 1};

    GroupSite() { busy()(); }
    void watch(const QString& rules = "{}") { rig.watch({kafkaSource()}, object("{'rules': " + rules + '}')); }
    void settle() {
        watch();
        play(1min, busy());
    }
    FakeKafka::Group& group() { return kafka.groups["g"]; }
    Step unread() {
        return [this] {
            kafka.write(first, 10, now());
            kafka.write(second, 10, now());
            kafka.deleteExpired(now());
        };
    }
    Step busy() {
        return [this] {
            unread()();
            kafka.readAll("g", first);
            kafka.readAll("g", second);
        };
    }
    Step reading(qint64 count) {
        return [this, count] {
            unread()();
            for (const PartitionId& id : {first, second})
                group().commits[id] = std::min<qint64>(group().commits[id] + count, kafka.logs[id].stamps.size());
        };
    }
    bool isComplete() { return rig.pipeline("g").transit.completeUpTo.has_value(); }
    QJsonValue value(const char* name) { return rig.pipeline("g").values[name]; }
};

} // namespace hw::test
