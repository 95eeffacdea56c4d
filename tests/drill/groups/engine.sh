# shellcheck shell=bash disable=SC2034,SC2154
# Debezium's engine as Debezium Server runs it: no Kafka Connect, and only its exporter and its log to go by.

# shellcheck source=tests/drill/flows.sh
source "$drills/flows.sh"

prepare() {
    engine_fetch
    lab start postgres
}

# reached_sink DATABASE is the truth.
reached_sink() {
    compare_rows "$1" orders "in the sink" cat "$out/keys.link"
}

keep_engine_log() {
    mv "$dir/engine.log" "$out/engine.log"
}

# engine_on DATABASE json|plain [PROPERTY...] starts the engine on a new database, waits until it streams, and watches it.
engine_on() {
    engine_of[$1]=postgres
    postgres_sql "CREATE DATABASE $1"
    afterwards eventually 30 postgres_sql "DROP DATABASE $1 WITH (FORCE)"
    sql "$1" "CREATE TABLE orders (id serial PRIMARY KEY, item text)"
    insert "$1" 20
    afterwards keep_engine_log
    engine_start "$@"
    afterwards stop_server engine KILL
    eventually 120 grep -q "Processing messages" "$dir/engine.log"
    eventually 30 ln "$dir/sink-$1/keys" "$out/keys.link"
    watch_sources '[{name: "server", type: "debezium", metrics_url: .["engine-metrics"], log_file: "'"$dir"'/engine.log"}]'
}

control engine-busy "Debezium's engine streams, and then its table goes idle"
drill_engine_busy() {
    engine_on steady json
    keep_writing steady 50
    sleep 25
    stop_doing steady
    expect_calm --for 25 --pipeline steady -- reached_sink steady
}

# cut_off_engine DATABASE json|plain
cut_off_engine() {
    engine_on "$1" "$2"
    postgres_sql "ALTER DATABASE $1 ALLOW_CONNECTIONS false"
    postgres_sql "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '$1'"
    afterwards postgres_sql "ALTER DATABASE $1 ALLOW_CONNECTIONS true"
    expect_finding --rule connector.stalled --pipeline "$1" --cause database --says 'not currently accepting' \
        --never 'rule for debezium|Kafka Connect' -- slot_has_client "$1"
    postgres_sql "ALTER DATABASE $1 ALLOW_CONNECTIONS true"
    insert "$1" 5
    expect_recovery reached_sink "$1"
}

slot_has_client() {
    local active
    active=$(postgres_sql "SELECT active FROM pg_replication_slots WHERE slot_name = '$1'") || return 2
    if [[ $active == t ]]; then echo "the slot has a client"; else echo "the slot has no client"; fi
    [[ $active == t ]]
}

incident engine-database-json "The database refuses the engine, which logs in JSON"
drill_engine_database_json() {
    cut_off_engine refused json
}

incident engine-database-plain "The same, with a plain log"
drill_engine_database_plain() {
    cut_off_engine barred plain
}

incident engine-sink-hangs "The engine's sink hangs"
drill_engine_sink_hangs() {
    engine_on hung json
    touch "$dir/sink-hung/hang"
    keep_writing hung
    expect_finding --rule connector.stalled --pipeline hung --cause sink --never Kafka -- reached_sink hung
    rm "$dir/sink-hung/hang"
    expect_recovery reached_sink hung
}

incident engine-idle-sink-hangs "The same, with one change stuck and only heartbeats behind it"
drill_engine_idle_sink_hangs() {
    engine_on lonely plain heartbeat.interval.ms=1000
    touch "$dir/sink-lonely/hang"
    insert lonely 1
    expect_finding --rule connector.stalled --pipeline lonely --cause sink -- reached_sink lonely
}

# watch_with_slot DATABASE watches the engine's database too.
watch_with_slot() {
    stop_server recorder TERM
    rm "$out"/recording.highwater*
    watch_sources '[{name: "server", type: "debezium", metrics_url: .["engine-metrics"], log_file: "'"$dir"'/engine.log"},
        {name: "pg", type: "postgres", url: "postgres://127.0.0.1:'"$(port postgres)/$1"'", username: "lab"}]'
}

incident engine-walsender-hung "The engine's walsender is frozen"
drill_engine_walsender_hung() {
    local sender
    engine_on iced plain
    watch_with_slot iced
    keep_writing iced
    sender=$(postgres_sql "SELECT active_pid FROM pg_replication_slots WHERE slot_name = 'iced'")
    afterwards kill -CONT "$sender"
    kill -STOP "$sender"
    staged
    expect_finding --pipeline iced --rule connector.stalled --says walsender -- reached_sink iced
    kill -CONT "$sender"
    expect_recovery reached_sink iced
}

control engine-others-busy "The engine's table is idle, while another database of its server is busy"
drill_engine_others_busy() {
    engine_on bystander plain
    watch_with_slot bystander
    postgres_sql "CREATE TABLE elsewhere (id int)"
    keep_doing elsewhere 0.5 postgres_sql "INSERT INTO elsewhere VALUES (1)"
    expect_calm --for 40 --pipeline bystander -- reached_sink bystander
}

has_let_go() {
    ! slot_has_client "$1"
}

incident engine-position-lost "The engine's slot is dropped, and it is started again with no offsets and no snapshot"
drill_engine_position_lost() {
    engine_on leaping plain
    insert leaping 5
    sleep 3
    stop_server engine TERM
    eventually 30 has_let_go leaping
    insert leaping 5
    sql leaping "SELECT pg_drop_replication_slot('leaping')"
    sql leaping "SELECT pg_create_logical_replication_slot('leaping', 'pgoutput')"
    engine_start leaping plain
    await_report 90 "the engine has failed, but" 'any(.findings[]; .rule == "connector.task_failed")'
    stop_server engine KILL
    rm "$dir/leaping.offsets"
    engine_start leaping plain snapshot.mode=no_data
    staged
    await_report 90 "the engine runs, but" 'all(.findings[]; .ended or .rule == "connector.may_have_skipped")'
    expect_finding --pipeline leaping --rule connector.may_have_skipped --check skip -- reached_sink leaping
}

incident engine-stopped "The engine is stopped cleanly"
drill_engine_stopped() {
    engine_on halted json
    stop_server engine TERM
    insert halted 5
    expect_finding --rule connector.not_running --pipeline halted --says 'Start Debezium Server' -- reached_sink halted
    engine_start halted json
    expect_recovery reached_sink halted
}

incident engine-sink-fails "The engine's sink fails, which ends the process"
drill_engine_sink_fails() {
    engine_on ended plain
    mv "$dir/sink-ended" "$dir/sink-ended-away"
    keep_writing ended
    expect_finding --rule connector.task_failed --pipeline ended --says 'NoSuchFileException.*start Debezium Server' \
        --never 'restart the failed task' -- reached_sink ended
    stop_server engine KILL
    mv "$dir/sink-ended-away" "$dir/sink-ended"
    engine_start ended plain
    expect_recovery reached_sink ended
}
