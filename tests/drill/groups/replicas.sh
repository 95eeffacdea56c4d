# shellcheck shell=bash disable=SC2154,SC2016
# Two brokers, of which the first is the controller, and what becomes of partitions that lack a replica.

# shellcheck source=tests/drill/consumers.sh
source "$drills/consumers.sh"

by_metrics='{name: "kafka", type: "kafka", brokers: [{name: "1", jolokia_url: .["kafka-jolokia"]},
    {name: "2", jolokia_url: .["kafka-2-jolokia"]}]}'
time_to_restart='{"open_after": "60s", "clear_after": "30s"}'

prepare() {
    lab start brokers
}

# topic_on NAME ASSIGNMENT [OPTION...]
topic_on() {
    make_topic "$1" --replica-assignment "${@:2}"
    afterwards eventually 60 kafka_tool org.apache.kafka.tools.TopicCommand --bootstrap-server "$(address kafka)" --delete --topic "$1"
}

both_brokers() {
    echo "$(address kafka),127.0.0.1:$(port kafka-2)"
}

takes_writes() {
    if echo value | timeout 30 kcat -b "$(both_brokers)" -P -t "$1" -X acks=all -X retries=0 -X message.timeout.ms=4000; then
        echo "a write with acks=all is taken"
    else
        echo "a write with acks=all fails"
        return 1
    fi
}

restart_second() {
    lab down kafka-2
    sleep "$1"
    lab up kafka-2
}

# below_min_isr RULE
below_min_isr() {
    afterwards revive kafka-2
    lab down kafka-2
    staged
    expect_finding --rule "$1" --severity critical --says 'refuses writes' -- takes_writes payments
    lab up kafka-2
    expect_recovery takes_writes payments
}

incident under-min-isr "A broker stops, and leaves a topic below its min.insync.replicas"
drill_under_min_isr() {
    topic_on payments 1:2 --config min.insync.replicas=2
    watch_sources "[$kafka_source]"
    below_min_isr broker.down
}

incident under-min-isr-metrics "The same, on a cluster that is watched by its metrics alone"
drill_under_min_isr_metrics() {
    topic_on payments 1:2 --config min.insync.replicas=2
    watch_sources "[$by_metrics]"
    below_min_isr broker.under_replicated
}

control broker-restarted "A broker that has a partition's only replica is restarted once"
drill_broker_restarted() {
    topic_on single 2
    watch_sources "[$kafka_source]" "$time_to_restart"
    restart_second 0
    expect_calm --for 40 --state healthy -- takes_writes single
}

incident broker-crash-loop "That broker keeps going down, each time for less than open_after"
drill_broker_crash_loop() {
    local round
    topic_on single 2
    watch_sources "[$kafka_source]" "$time_to_restart"
    afterwards revive kafka-2
    for round in 1 2 3 4 5 6; do
        echo "restart $round"
        restart_second 20
        sleep 2
        if look && reported 'any(.findings[]; .rule == "broker.down")' >/dev/null; then break; fi
    done
    # It must have opened by now, and not by the outage that follows.
    reported 'any(.findings[]; .rule == "broker.down")' >/dev/null || flunk "no finding after six restarts"
    lab down kafka-2
    expect_finding --pipeline 2 --rule broker.down --severity critical -- takes_writes single
}

is_moving() {
    kcat -b "$(address kafka)" -L -t moving | grep -E 'replicas: [0-9],[0-9], isrs: 1$'
}

# fill_moving [OPTION...] makes a topic on the first broker that takes over a minute to copy under the throttle.
fill_moving() {
    topic_on moving 1 "$@"
    head -c 3000000 /dev/urandom | base64 -w 1000 | kcat -b "$(address kafka)" -P -t moving
}

# reassign REPLICAS_JSON OPTION...
reassign() {
    jq -n --argjson replicas "$1" '{version: 1, partitions: [{topic: "moving", partition: 0, $replicas}]}' >"$out/plan.json"
    kafka_tool org.apache.kafka.tools.reassign.ReassignPartitionsCommand --bootstrap-server "$(address kafka)" \
        --reassignment-json-file "$out/plan.json" "${@:2}"
}

control reassignment "A partition is being copied to another broker, under a throttle"
drill_reassignment() {
    fill_moving
    watch_sources "[$kafka_source]"
    reassign '[2]' --execute --throttle 40000
    sleep 15
    is_moving || flunk "could not be staged: the move is over already"
    eventually 180 eval '! is_moving'
    expect_calm --for 5 --state healthy -- takes_writes moving
}

# adding_replica SOURCE
adding_replica() {
    fill_moving --config min.insync.replicas=2
    watch_sources "[$1]"
    reassign '[1, 2]' --execute --throttle 10000
    staged
    expect_finding --rule broker.under_replicated --severity critical --says 'throttle or cancel' -- takes_writes moving
    reassign '[1, 2]' --execute --additional --throttle 10000000
    expect_recovery takes_writes moving
}

incident replica-added "A partition is given a second replica, which writes need before it is filled"
drill_replica_added() {
    adding_replica "$kafka_source"
}

incident replica-added-metrics "The same, on a cluster that is watched by its metrics alone"
drill_replica_added_metrics() {
    adding_replica "$by_metrics"
}

incident controller-killed "The only controller is killed, and the other broker goes on listing it"
drill_controller_killed() {
    watch_sources '[{name: "kafka", type: "kafka", kafka: {bootstrap: "'"$(both_brokers)"'"}}]'
    afterwards revive kafka
    lab kill kafka
    staged
    expect_finding --rule source.partly_readable --says 'Broker 1 does not answer.*quorum' -- takes_writes compacted
    reported '.pipelines[] | select(.id == "1") | .health != "ok"' >/dev/null || flunk "false ok for the broker that is down"
}
