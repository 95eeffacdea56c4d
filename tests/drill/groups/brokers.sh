# shellcheck shell=bash disable=SC2154
# Two brokers, of which the second follows a compacted topic from the first.

prepare() {
    lab start brokers
}

watch_brokers() {
    watch_sources '[{name: "kafka", type: "kafka", brokers: [
        {name: "1", jolokia_url: .["kafka-jolokia"], cleaner_threads: 1},
        {name: "2", jolokia_url: .["kafka-2-jolokia"], cleaner_threads: 2}]}]'
}

# It does not wait for the follower, which may be dead.
write_record() {
    echo "key-$RANDOM|value" | kcat -b "$(address kafka)" -P -t compacted -K '|' -X acks=1
}

log_bytes() {
    cat "$dir/$1"/compacted-0/*.log | wc -c
}

replica_follows() {
    local leader follower
    leader=$(log_bytes kafka)
    sleep 2
    follower=$(log_bytes kafka-2)
    echo "the follower has $((follower < leader ? follower : leader)) of the leader's $leader bytes"
    ((follower >= leader))
}

cleaners_live() {
    local count
    count=$(cat "/proc/$(cat "$dir/kafka-2.pid")"/task/*/comm | grep -c kafka-log-clean)
    echo "the process has $count of 2 cleaner threads"
    ((count == 2))
}

restart_follower() {
    lab down kafka-2
    lab up kafka-2
}

control broker-busy "A follower copies a busy topic"
drill_broker_busy() {
    keep_doing writes 0.5 write_record
    watch_brokers
    expect_calm --state healthy -- replica_follows
}

second_broker_listed() {
    local count
    count=$(kcat -b "$(address kafka)" -L | grep -c '^  broker ')
    echo "the cluster lists $count of 2 brokers"
    ((count == 2))
}

incident broker-gone "A broker is killed, on a cluster that is watched with no metrics"
drill_broker_gone() {
    watch_sources '[{name: "kafka", type: "kafka", kafka: {bootstrap: .kafka}}]'
    afterwards revive kafka-2
    lab kill kafka-2
    staged
    expect_finding --pipeline 2 --rule broker.down --cause 'Broker 2 is down' -- second_broker_listed
    reported '(.findings | length > 1) and (.findings | map(.incident) | unique | length == 1)' >/dev/null ||
        flunk "the under-replicated partitions are no part of the broker's incident"
    lab up kafka-2
    expect_recovery second_broker_listed
}

incident dead-cleaner "A log cleaner thread dies"
drill_dead_cleaner() {
    watch_brokers
    afterwards restart_follower
    lab kill-thread cleaner
    staged
    expect_finding --pipeline 2 --rule broker.dead_cleaner --severity critical --cause cleaner --spares 1 -- cleaners_live
}

incident dead-fetcher "A replica fetcher thread dies"
drill_dead_fetcher() {
    keep_doing writes 0.5 write_record
    watch_brokers
    lab kill-thread fetcher
    staged
    expect_finding --pipeline 2 --rule broker.dead_fetcher --severity critical --cause fetcher -- replica_follows
    restart_follower
    expect_recovery replica_follows
}
