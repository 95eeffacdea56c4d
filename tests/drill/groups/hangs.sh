# shellcheck shell=bash disable=SC2154,SC2016,SC2034
# Stages of a flow that hang while their server calls them running.

# shellcheck source=tests/drill/flows.sh
source "$drills/flows.sh"
# shellcheck source=tests/drill/consumers.sh
source "$drills/consumers.sh"

prepare() {
    lab start postgres kafka connect
}

incident walsender-hung "A busy slot's walsender is frozen"
drill_walsender_hung() {
    local sender
    postgres_connector frozen
    watch_flow frozen
    keep_writing frozen
    sender=$(postgres_sql "SELECT active_pid FROM pg_replication_slots WHERE slot_name = 'frozen'")
    afterwards kill -CONT "$sender"
    kill -STOP "$sender"
    staged
    expect_finding --pipeline frozen --rule connector.stalled --says walsender -- delivered frozen
    kill -CONT "$sender"
    expect_recovery delivered frozen
}

incident connector-resumed "A connector whose slot is watched is stopped for longer than stalled_after, and resumed"
drill_connector_resumed() {
    postgres_connector resumed
    watch_flow resumed
    keep_writing resumed
    rest connectors/resumed-source/stop -X PUT
    staged
    expect_finding --pipeline resumed --rule connector.not_running --cause stopped -- delivered resumed
    rest connectors/resumed-source/resume -X PUT
    expect_recovery delivered resumed
    if reported 'all_findings[] | select(.severity == "critical")' >/dev/null; then
        flunk "false page as it was resumed"
    fi
}

write_without_committing() {
    exec "$(postgres_bin)/psql" -X -q -At -h 127.0.0.1 -p "$(port postgres)" -U lab "$1" \
        <<<"BEGIN; INSERT INTO returns (item) SELECT 'item' FROM generate_series(1, 3) \\watch 0.5"
}

control transaction-open "The only writer never commits, so the WAL's end is not on the disk"
drill_transaction_open() {
    postgres_connector uncommitted
    watch_flow uncommitted
    launch writer write_without_committing uncommitted
    afterwards stop_server writer TERM
    expect_calm --pipeline uncommitted -- delivered uncommitted
}

incident topic-shrunk "A topic of three partitions is deleted, and comes back with one"
drill_topic_shrunk() {
    postgres_connector shrunk '{"topic.creation.default.partitions": "3"}'
    watch_flow shrunk
    # Until it has seen how often Connect commits, Highwater allows two minutes.
    keep_writing shrunk
    sleep 5
    stop_doing shrunk
    await_soundness delivered shrunk
    sql shrunk "TRUNCATE orders"
    kafka_tool org.apache.kafka.tools.TopicCommand --bootstrap-server "$(address kafka)" --delete --topic "$(topic_of shrunk)"
    make_topic "$(topic_of shrunk)" --partitions 1
    insert shrunk 20
    staged
    sleep 2
    keep_writing shrunk
    expect_finding --pipeline shrunk --rule connector.stalled --says 'fewer partitions, restart the task' -- delivered shrunk
    rest connectors/shrunk-source/tasks/0/restart -X POST
    expect_recovery delivered shrunk
}

control sink-topic-dropped "A busy topic is taken off a sink's list"
drill_sink_topic_dropped() {
    postgres_connector fewer
    keep_doing returns 1 insert fewer 1 returns
    sink_connector fewer
    rest connectors/fewer-sink/config -X PATCH --data "{\"topics\": \"$(topic_of fewer),$(topic_of fewer returns)\"}"
    watch_flow fewer
    sleep 8
    rest connectors/fewer-sink/config -X PATCH --data "{\"topics\": \"$(topic_of fewer)\"}"
    expect_calm --for 30 --pipeline fewer-sink -- sunk fewer
}

# Lets a sink that waits for a reader of its pipe go on, into a file.
replace_pipe() {
    [[ -p $out/pipe ]] || return 0
    mv "$out/pipe" "$out/old-pipe"
    ln -s sunk.keys "$out/pipe"
    timeout 5 cat "$out/old-pipe" >>"$out/sunk.keys" || true
}

incident sink-hung "A sink hangs before its first commit, and is put out of its group"
drill_sink_hung() {
    postgres_connector hung
    watch_flow hung
    touch "$out/sunk.keys"
    mkfifo "$out/pipe"
    afterwards eventually 90 is_deleted hung-sink
    afterwards replace_pipe
    configure hung-sink "$(sink_settings hung "$out/pipe" | jq '. + {"consumer.override.max.poll.interval.ms": "10000"}')"
    staged
    expect_finding --pipeline hung-sink --rule pipeline.unknown --says 'its task may hang' --check skip -- sunk hung
    replace_pipe
    expect_recovery sunk hung
}
