# shellcheck shell=bash disable=SC2154,SC2016
# Consumer groups on a broker that is watched from outside, with no metrics.

# shellcheck source=tests/drill/flows.sh
source "$drills/flows.sh"
# shellcheck source=tests/drill/consumers.sh
source "$drills/consumers.sh"

prepare() {
    HIGHWATER_LAB_BROKER=$'log.retention.check.interval.ms=1000\nlog.initial.task.delay.ms=1000' lab start kafka
}

# reading_group starts a consumer of the drill's name, on a topic of that name.
reading_group() {
    produce "$name" 10 "$@"
    start_consumer "$name" "$name"
    eventually 60 has_read_all "$name" "$name"
    eventually 60 has_committed "$name"
}

incident group-dead "A group's only consumer is killed" quick
drill_group_dead() {
    reading_group
    keep_doing writes 0.5 produce "$name" 5
    watch_group "$name"
    stop_server "consumer-$name" KILL
    staged
    expect_finding --pipeline "$name" --rule group.stalled --severity critical --cause 'no members' --for 2 \
        -- has_read_all "$name" "$name"
    start_consumer "$name" "$name"
    expect_recovery has_read_all "$name" "$name"
}

control partition-added "A topic gets a partition, which its consumer finds only after three minutes"
drill_partition_added() {
    produce "$name" 10
    start_consumer "$name" "$name" -X topic.metadata.refresh.interval.ms=180000
    eventually 60 has_committed "$name"
    keep_doing writes 0.5 produce "$name" 5
    short_thresholds='{}' watch_group "$name"
    kafka_tool org.apache.kafka.tools.TopicCommand --bootstrap-server "$(address kafka)" --alter --topic "$name" --partitions 2
    produce "$name" 5 -p 1
    expect_calm --for 180 --pipeline "$name" -- has_read_all "$name" "$name"
}

incident group-deleted "A stalled group is deleted, and comes back at the end of its topic"
drill_group_deleted() {
    reading_group
    watch_group "$name"
    stop_server "consumer-$name" TERM
    produce "$name" 25
    await_report 60 "the group is stalled, but" 'any(.findings[]; .rule == "group.stalled")'
    kafka_tool org.apache.kafka.tools.consumer.group.ConsumerGroupCommand --bootstrap-server "$(address kafka)" \
        --delete --group "$name"
    await_report 60 "the group is deleted, but" 'any(.findings[]; .rule == "pipeline.gone")'
    start_consumer "$name" "$name" -X auto.offset.reset=latest
    keep_doing writes 0.5 produce "$name" 1
    staged
    expect_finding --pipeline "$name" --rule group.may_have_skipped --says 'offset 10 on partition 0' --check skip \
        -- has_read_all "$name" "$name"
    reported '.flows | length == 1 and .[0].complete_up_to == null' >/dev/null ||
        flunk "the flow is called complete, though messages were skipped"
}

incident topic-recreated "A stalled group's topic is deleted and created again"
drill_topic_recreated() {
    reading_group
    watch_group "$name"
    stop_server "consumer-$name" TERM
    produce "$name" 25
    await_report 60 "the group is stalled, but" 'any(.findings[]; .rule == "group.stalled")'
    kafka_tool org.apache.kafka.tools.TopicCommand --bootstrap-server "$(address kafka)" --delete --topic "$name"
    make_topic "$name"
    start_consumer "$name" "$name"
    keep_doing writes 0.5 produce "$name" 1
    staged
    expect_finding --pipeline "$name" --rule group.may_have_skipped --says 'at least 25 messages' \
        --never earliest --check skip -- has_read_past 10 "$name"
}

# has_read_past NUMBER GROUP is the truth where the topic no longer shows it. Only the deleted messages were higher.
has_read_past() {
    local highest
    highest=$(sort -n "$out/$2.read" | tail -1)
    echo "the highest record that it has read is $highest"
    ((highest > $1))
}

control group-idle "Nothing is written to a group's topic, and its consumer has left"
drill_group_idle() {
    reading_group
    stop_server "consumer-$name" TERM
    watch_group "$name" '{"max_behind": "10s"}'
    expect_calm --pipeline "$name" --state caught_up -- has_read_all "$name" "$name"
}

control group-marker "A transaction's marker is the last offset"
drill_group_marker() {
    reading_group -X transactional.id=drill
    watch_group "$name" '{"max_behind": "20s"}'
    produce "$name" 5 -X transactional.id=drill
    expect_calm --for 35 --pipeline "$name" --state caught_up -- has_read_all "$name" "$name"
}

run_batch() {
    (consume_into_file "$name" "$name" -e)
}

batch_has_caught_up() {
    stop_doing writes
    run_batch
    has_read_all "$name" "$name"
}

control group-batch "A batch job rests for longer than stalled_after, once it has been seen to come and go"
drill_group_batch() {
    local rest
    produce "$name" 10
    run_batch
    keep_doing writes 0.5 produce "$name" 5
    watch_group "$name" '{"stalled_after": "25s"}'
    run_batch
    for rest in 19 19 30 30; do
        sleep "$rest"
        run_batch
    done
    expect_calm --for 0 --pipeline "$name" -- batch_has_caught_up
}

start_offset() {
    kcat -b "$(address kafka)" -Q -t "$1:0:-2" | awk '{ print $NF }'
}

incident retention-countdown "Retention catches up with a consumer that has stopped"
drill_retention_countdown() {
    local lost got
    make_topic "$name" --config retention.ms=45000 --config segment.ms=2000
    reading_group
    keep_doing writes 0.5 produce "$name" 5
    watch_group "$name"
    stop_server "consumer-$name" TERM
    got=$(wc -l <"$out/$name.read")
    staged
    expect_finding --pipeline "$name" --rule group.expiring --severity critical --says retention.ms --for 0 --check skip \
        -- has_read_all "$name" "$name"
    lost=$(now_ms)
    until (($(start_offset "$name") > got)); do
        lost=$(now_ms)
        ((SECONDS - staged_at < 180)) || flunk "could not be staged: nothing was deleted"
        sleep 0.2
    done
    await_report 20 "messages are lost, but" 'any(.findings[]; .rule == "group.lost_messages")
        and (.findings | map(.incident) | unique | length == 1) and .flows[0].complete_up_to == null'
    expect_early_countdown "consumer_group $name" "$lost"
}
