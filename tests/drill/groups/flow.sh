# shellcheck shell=bash disable=SC2154,SC2016,SC2034
# PostgreSQL → Debezium → Kafka → a consumer and a sink, with every stage watched.

# shellcheck source=tests/drill/flows.sh
source "$drills/flows.sh"
# shellcheck source=tests/drill/consumers.sh
source "$drills/consumers.sh"

prepare() {
    lab start postgres kafka connect
}

# A row's item is the microsecond at which it was made, just before its commit.
write_stamped_rows() {
    exec "$(postgres_bin)/psql" -X -q -At -h 127.0.0.1 -p "$(port postgres)" -U lab "$1" \
        <<<"INSERT INTO orders (item) VALUES ((extract(epoch FROM clock_timestamp()) * 1e6)::bigint) \\watch 0.2"
}

read_stamped_rows() {
    consume "$1-reader" "$(topic_of "$1")" > >(sed -nuE 's/.*"after":\{"id":[0-9]+,"item":"([0-9]+)".*/\1/p' | note_arrivals)
}

list_stamped_rows() {
    sql "$1" "SELECT item || ' ' || item::bigint / 1000 FROM orders WHERE item ~ '^[0-9]+$'" >"$out/made"
}

stamped_flow() {
    postgres_connector "$1" "$(jq -s add <<<'{"poll.interval.ms": "100", "status.update.interval.ms": "1000"}'"${2:-}")"
    launch reader read_stamped_rows "$1"
    afterwards stop_server reader KILL
    launch writer write_stamped_rows "$1"
    afterwards stop_server writer TERM
    eventually 60 has_committed "$1-reader"
}

break_slot() {
    local sender
    sender=$(postgres_sql "SELECT active_pid FROM pg_replication_slots WHERE slot_name = 'shop'")
    afterwards kill -CONT "$sender"
    kill -STOP "$sender"
    expect_blame slot shop connector.stalled
    kill -CONT "$sender"
}

break_connector() {
    rest connectors/shop-source/pause -X PUT
    expect_blame connector shop connector.paused
    rest connectors/shop-source/resume -X PUT
}

break_kafka() {
    afterwards revive kafka
    lab kill kafka
    expect_blame connector shop source.unreachable
    lab up kafka
    # kcat gives up when every broker is down.
    stop_server reader KILL
    launch reader read_stamped_rows shop
}

break_consumer() {
    stop_server reader KILL
    expect_blame consumer_group shop-reader group.stalled
    launch reader read_stamped_rows shop
}

break_sink() {
    rest connectors/shop-sink/pause -X PUT
    expect_blame sink shop-sink connector.paused
    rest connectors/shop-sink/resume -X PUT
}

incident flow-stages "Each stage of a flow breaks in turn, in a random order"
drill_flow_stages() {
    local stage
    stamped_flow shop
    sink_connector shop
    watch_flow shop '{"max_behind": "12s", "open_after": "4s"}'
    # Nothing is proved until the consumer has committed, which it does every five seconds.
    sleep 6
    stay_healthy 15
    for stage in $(shuffled slot connector kafka consumer sink); do
        "break_$stage"
        stay_healthy 5
    done
    stop_server writer TERM
    list_stamped_rows shop
    note_verdict shop-reader
    # Two polls; Connect's commit, the consumer's, Debezium's own poll and the time between rows; and the second by
    # which a sample of the recording may trail its poll.
    expect_lower_bound "consumer_group shop-reader" $((2000 + 1000 + 5000 + 100 + 200 + 1000))
}

control flow-idle "Its tables are idle while another database is busy"
drill_flow_idle() {
    stamped_flow resting
    stop_server writer TERM
    keep_doing elsewhere 0.5 postgres_sql "INSERT INTO audit_log VALUES ('busy')"
    watch_flow resting '{"max_behind": "20s"}'
    sleep 10
    stay_healthy 25
    expect_calm --for 0 --pipeline resting --state 'quiet' -- delivered resting
    reported 'all(.pipelines[]; .kind == "broker" or .blind_spots == [])' >/dev/null || flunk "a whole flow has a blind spot"
    list_stamped_rows resting
    # With nothing to commit, the proof passes through the slot's poll as well, and the client's report to the server.
    expect_lower_bound "consumer_group resting-reader" 7000
}

has_no_client() {
    [[ $(postgres_sql "SELECT active FROM pg_replication_slots WHERE slot_name = '$1'") == f ]]
}

# start_afresh DATABASE SNAPSHOT_MODE: with no slot and no offsets, and five rows that were written meanwhile.
start_afresh() {
    rest "connectors/$1-source/stop" -X PUT
    eventually 30 has_no_client "$1"
    insert "$1" 5
    postgres_sql "SELECT pg_drop_replication_slot('$1')"
    eventually 30 rest "connectors/$1-source/offsets" -X DELETE
    sleep 3
    rest "connectors/$1-source/config" -X PATCH --data "{\"snapshot.mode\": \"$2\"}"
    rest "connectors/$1-source/resume" -X PUT
}

incident slot-replaced "A connector is given a new slot with no snapshot, and later with one"
drill_slot_replaced() {
    postgres_connector replaced
    watch_flow replaced
    start_afresh replaced no_data
    keep_writing replaced
    expect_finding --pipeline replaced --rule connector.missed_changes --check skip -- delivered replaced
    expect_missed replaced
    start_afresh replaced initial
    expect_recovery delivered replaced
}

# configure_stopped NAME SETTINGS_JSON: Connect lists it for some polls before it starts.
configure_stopped() {
    eventually 90 rest connectors --data "$(jq --arg name "$1" '{$name, config: ., initial_state: "STOPPED"}' <<<"$2")"
    sleep 3
    rest "connectors/$1/resume" -X PUT
}

# replace_connector DATABASE OLD NEW SETTINGS_JSON [HOW_TO_CONFIGURE]: the new one has no offsets and makes a new slot,
# and five rows were written meanwhile.
replace_connector() {
    local settings
    settings=$(rest "connectors/$2/config" | jq --argjson changes "$4" 'del(.name) + $changes')
    eventually 90 is_deleted "$2"
    eventually 30 has_no_client "$1"
    insert "$1" 5
    sleep 3
    postgres_sql "SELECT pg_drop_replication_slot('$1')"
    sleep 3
    afterwards eventually 90 is_deleted "$3"
    "${5:-configure}" "$3" "$settings"
}

incident connector-replaced "A connector and its slot are deleted. The next takes no snapshot, and the one after takes one unannounced"
drill_connector_replaced() {
    postgres_connector renewed
    watch_flow renewed
    replace_connector renewed renewed-source renewed-second '{"snapshot.mode": "no_data"}'
    staged
    keep_writing renewed
    # The connector tells of the loss if a poll happens to see it before it has made its slot.
    expect_finding --pipeline renewed --rule 'slot.recreated|connector.missed_changes' --check skip -- delivered renewed
    await_report 60 "rows are missing, but" '(.findings | length) == 1 and .flows[0].complete_up_to == null'
    # The lab's Connect commits every second. The delay stands for the minute that it usually takes.
    replace_connector renewed renewed-second renewed-third \
        '{"snapshot.mode": "initial", "snapshot.delay.ms": "6000", "notification.enabled.channels": ""}'
    expect_recovery delivered renewed
}

incident connector-before-slot "A connector and its slot are deleted. The next is listed before it has a slot, and takes no snapshot"
drill_connector_before_slot() {
    postgres_connector early
    watch_flow early
    replace_connector early early-source early-second '{"snapshot.mode": "no_data"}' configure_stopped
    staged
    keep_writing early
    expect_finding --pipeline early --rule connector.missed_changes --check skip -- delivered early
    await_report 60 "rows are missing, but" '[.findings[].rule] == ["connector.missed_changes"] and .flows[0].complete_up_to == null'
    replace_connector early early-second early-third \
        '{"snapshot.mode": "initial", "snapshot.delay.ms": "6000", "notification.enabled.channels": ""}'
    expect_recovery delivered early
}

control connector-before-slot-copied "A connector and its slot are deleted. The next is listed before it has a slot, and copies the rows"
drill_connector_before_slot_copied() {
    postgres_connector timely
    watch_flow timely
    replace_connector timely timely-source timely-second '{"snapshot.mode": "initial"}' configure_stopped
    keep_writing timely
    expect_calm --pipeline timely -- delivered timely
}

# halt_with_backlog DATABASE: its connector is stopped, and five rows wait in the slot.
halt_with_backlog() {
    rest "connectors/$1-source/stop" -X PUT
    eventually 30 has_no_client "$1"
    insert "$1" 5
    sleep 3
}

# resume_with DATABASE SETTINGS_JSON
resume_with() {
    rest "connectors/$1-source/config" -X PATCH --data "$2"
    rest "connectors/$1-source/resume" -X PUT
}

# expect_slot_moved DATABASE WORDS
expect_slot_moved() {
    staged
    keep_writing "$1"
    expect_finding --pipeline "$1" --rule connector.slot_moved --says "$2" --check skip -- delivered "$1"
    reported '[.flows[] | select(any(.stages[]; .kind == "connector")) | .complete_up_to] == [null]' >/dev/null ||
        flunk "the flow is called complete although rows are missing"
}

# With its offsets, Debezium would refuse the slot.
incident slot-advanced "A stopped connector's slot is advanced, and it is resumed with no offsets and no snapshot"
drill_slot_advanced() {
    postgres_connector advanced
    watch_flow advanced
    halt_with_backlog advanced
    sql advanced "SELECT pg_replication_slot_advance('advanced', pg_current_wal_lsn())"
    sleep 3
    eventually 30 rest connectors/advanced-source/offsets -X DELETE
    resume_with advanced '{"snapshot.mode": "no_data"}'
    expect_slot_moved advanced "was advanced"
    start_afresh advanced initial
    expect_recovery delivered advanced
}

incident slot-advanced-unseen "A slot is advanced while the worker is dead, and the connector is told to trust it"
drill_slot_advanced_unseen() {
    local settings
    postgres_connector trusted
    watch_flow trusted
    settings=$(rest connectors/trusted-source/config | jq 'del(.name) + {"offset.mismatch.strategy": "trust_slot"}')
    afterwards revive connect
    lab kill connect
    eventually 30 has_no_client trusted
    insert trusted 5
    sleep 3
    sql trusted "SELECT pg_replication_slot_advance('trusted', pg_current_wal_lsn())"
    revive connect
    configure trusted-source "$settings"
    expect_slot_moved trusted "was advanced"
}

incident slot-renamed "A stopped connector is resumed with another slot.name, no offsets and no snapshot"
drill_slot_renamed() {
    postgres_connector renamed
    watch_flow renamed
    halt_with_backlog renamed
    eventually 30 rest connectors/renamed-source/offsets -X DELETE
    resume_with renamed '{"slot.name": "renamed_next", "snapshot.mode": "no_data"}'
    expect_slot_moved renamed "in place of renamed"
}

slot_is_read() {
    if has_no_client "$1"; then echo "the old slot has no client" && return 1; fi
    echo "the old slot has a client"
}

incident slot-copied "A connector moves to a copy of its slot, which skips nothing, and the old one is left behind"
drill_slot_copied() {
    postgres_connector copied
    watch_flow copied
    halt_with_backlog copied
    sql copied "SELECT pg_copy_logical_replication_slot('copied', 'copied_next')"
    sleep 2
    resume_with copied '{"slot.name": "copied_next"}'
    await_soundness delivered copied
    keep_writing copied
    expect_finding --pipeline copied --rule slot.inactive --check skip -- slot_is_read copied
    reported 'all(all_findings[]; .rule != "connector.slot_moved")' >/dev/null || flunk "false page: no row is missing"
}

# repair_dropped_slot stop|pause runs what Highwater offers, as an operator would.
repair_dropped_slot() {
    local db=after_$1
    postgres_connector "$db"
    watch_flow "$db"
    rest "connectors/$db-source/$1" -X PUT
    sleep 3
    # A paused connector stays connected.
    postgres_sql "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE slot_name = '$db'"
    eventually 30 has_no_client "$db"
    insert "$db" 5
    postgres_sql "SELECT pg_drop_replication_slot('$db')"
    staged
    expect_finding --pipeline "$db" --rule connector.missed_changes --says when_needed --never 'Signal|keeps WAL' \
        --check skip -- delivered "$db"
    reported 'first(.findings[] | select(.rule == "connector.missed_changes")).commands[0].text' >"$out/repair.sh"
    sh "$out/repair.sh"
    keep_writing "$db"
    expect_recovery delivered "$db"
}

incident slot-repaired "A stopped connector's slot is dropped, and the offered repair is run"
drill_slot_repaired() {
    repair_dropped_slot stop
}

incident slot-repaired-paused "The same, for a paused connector"
drill_slot_repaired_paused() {
    repair_dropped_slot pause
}

fill_wal() {
    postgres_sql "SELECT pg_logical_emit_message(true, 'filler', repeat('x', 500000)); CHECKPOINT" >/dev/null
}

slot_has_gone() {
    [[ $(postgres_sql "SELECT wal_status FROM pg_replication_slots WHERE slot_name = '$1'") == lost ]]
}

limit_slots() {
    postgres_sql "ALTER SYSTEM SET max_slot_wal_keep_size = $1"
    postgres_sql 'SELECT pg_reload_conf()'
}

# keeps_little SLOT is the truth about a slot whose client keeps up.
keeps_little() {
    local megabytes
    megabytes=$(postgres_sql "SELECT ((pg_current_wal_lsn() - restart_lsn) / 2^20)::int FROM pg_replication_slots WHERE slot_name = '$1'") || return 2
    echo "the slot keeps $megabytes MB"
    ((megabytes < 60))
}

incident slot-held "An open transaction holds back a slot whose connector keeps up"
drill_slot_held() {
    postgres_connector held
    afterwards limit_slots DEFAULT
    limit_slots 256
    keep_doing filler 0.4 fill_wal
    keep_writing held
    watch_flow held
    launch holder sql held "SET application_name = holder; BEGIN; INSERT INTO returns (item) VALUES ('open'); SELECT pg_sleep(400)"
    afterwards stop_server holder TERM
    staged
    expect_finding --pipeline held --rule slot.expiring --says pg_stat_activity --within 200 --for 0 --check skip -- keeps_little held
    limit_slots 1024
    postgres_sql "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'holder'"
    expect_recovery keeps_little held
}

incident slot-countdown "A stopped connector's slot runs into max_slot_wal_keep_size"
drill_slot_countdown() {
    local lost
    postgres_connector doomed
    afterwards limit_slots DEFAULT
    limit_slots 48
    # The pace is steady. No countdown can foresee a burst.
    keep_doing filler 0.4 fill_wal
    watch_flow doomed
    sleep 3
    rest connectors/doomed-source/stop -X PUT
    insert doomed 5
    staged
    expect_finding --pipeline doomed --rule slot.expiring --severity critical --says max_slot_wal_keep_size --for 0 \
        --check skip -- delivered doomed
    lost=$(now_ms)
    until slot_has_gone doomed; do
        lost=$(now_ms)
        ((SECONDS - staged_at < 180)) || flunk "could not be staged: the slot was not lost"
        sleep 0.1
    done
    await_report 20 "the slot is lost, but" 'any(.findings[]; .rule == "slot.lost") and .flows[0].complete_up_to == null'
    expect_early_countdown "slot doomed" "$lost"
}
