# shellcheck shell=bash disable=SC2154
# What goes wrong around a standalone worker, mostly while Connect goes on saying RUNNING.

prepare() {
    HIGHWATER_LAB_BROKER=auto.create.topics.enable=false lab start postgres kafka connect
}

# Its heartbeats write to a table that is published, but not captured.
writing_heartbeats='{"heartbeat.interval.ms": "2000", "table.include.list": "public.orders",
    "heartbeat.action.query": "INSERT INTO returns (item) VALUES (now())"}'

control heartbeat-idle "Its tables are idle, and its heartbeats write to the database"
drill_heartbeat_idle() {
    postgres_connector beating "$writing_heartbeats"
    watch_connect
    expect_calm --for 45 --pipeline beating --state 'quiet|streaming' -- delivered beating
}

incident database-hung "The process that sends it changes freezes, while its heartbeats go on"
drill_database_hung() {
    local sender
    postgres_connector hung "$writing_heartbeats"
    keep_writing hung
    watch_connect
    sleep 10
    sender=$(postgres_sql "SELECT active_pid FROM pg_replication_slots WHERE slot_name = 'hung'")
    afterwards kill -CONT "$sender"
    kill -STOP "$sender"
    staged
    expect_finding --pipeline hung --rule pipeline.unknown --says 'connected, but its offset has not moved' \
        --check skip -- delivered hung
    kill -CONT "$sender"
    expect_recovery delivered hung
}

incident database-refusing "PostgreSQL refuses one connector's database"
drill_database_refusing() {
    postgres_connector refused
    postgres_connector neighbour
    keep_writing neighbour
    watch_connect
    # A session that is open already can still write, and count.
    open_session refused
    postgres_sql "ALTER DATABASE refused ALLOW_CONNECTIONS false"
    postgres_sql "SELECT pg_terminate_backend(active_pid, 10000) FROM pg_replication_slots WHERE slot_name = 'refused'"
    staged
    in_session "INSERT INTO orders (item) SELECT 'item' FROM generate_series(1, 25)"
    expect_finding --pipeline refused --rule connector.stalled --severity critical --cause database --spares neighbour \
        -- delivered_of "$(in_session 'SELECT count(*) FROM orders')" refused
    postgres_sql "ALTER DATABASE refused ALLOW_CONNECTIONS true"
    expect_recovery delivered refused
}

open_session() {
    coproc session { "$(postgres_bin)/psql" -X -q -At -h 127.0.0.1 -p "$(port postgres)" -U lab "$1"; }
    exec {to_session}>&"${session[1]}" {from_session}<&"${session[0]}"
    in_session 'SELECT 1'
}

# in_session STATEMENT prints its result.
in_session() {
    local line
    printf '%s;\n\\echo done\n' "$1" >&"$to_session"
    while read -r -t 30 -u "$from_session" line && [[ $line != 'done' ]]; do echo "$line"; done
}

slot_is_lost() {
    postgres_sql "INSERT INTO audit_log VALUES ('more WAL'); SELECT pg_switch_wal(); CHECKPOINT"
    [[ $(postgres_sql "SELECT wal_status FROM pg_replication_slots WHERE slot_name = '$1'") == lost ]]
}

set_postgres() {
    postgres_sql "ALTER SYSTEM SET $1 = $2"
    postgres_sql 'SELECT pg_reload_conf()'
}

incident slot-lost "The slot passes max_slot_wal_keep_size"
drill_slot_lost() {
    postgres_connector overrun
    watch_connect
    afterwards set_postgres max_slot_wal_keep_size DEFAULT
    set_postgres max_slot_wal_keep_size 1
    eventually 60 slot_is_lost overrun
    staged
    keep_writing overrun
    expect_finding --pipeline overrun --rule 'connector.(stalled|task_failed)' --severity critical --cause slot \
        --says snapshot -- delivered overrun
}

incident slot-dropped "The slot is dropped while the connector is stopped"
drill_slot_dropped() {
    postgres_connector orphan
    watch_connect
    rest connectors/orphan-source/stop -X PUT
    eventually 30 postgres_sql "SELECT pg_drop_replication_slot('orphan')"
    insert orphan 25
    rest connectors/orphan-source/resume -X PUT
    staged
    expect_finding --pipeline orphan --rule connector.task_failed --severity critical --cause 'slot|no longer' \
        --says snapshot -- delivered orphan
}

incident topic-missing "A table's topic is missing, and nothing may create it"
drill_topic_missing() {
    postgres_connector homeless
    configure homeless-source "$(rest connectors/homeless-source/config | jq 'with_entries(select(.key | test("^topic.creation") | not))')"
    insert homeless 1
    eventually 90 delivered homeless
    watch_connect
    keep_doing returns 1 insert homeless 5 returns
    expect_finding --pipeline homeless --rule connector.stalled --severity critical --cause topic \
        --says homeless.public.returns -- delivered homeless returns
}

incident producer-quota "Kafka holds the producer to 8 kB/s"
drill_producer_quota() {
    postgres_connector throttled
    kafka_tool org.apache.kafka.tools.ConfigCommand --bootstrap-server "$(address kafka)" --alter \
        --add-config producer_byte_rate=8192 --entity-type clients --entity-name connector-producer-throttled-source-0
    watch_connect
    keep_writing throttled 150
    expect_finding --pipeline throttled --rule connector.falling_behind --within 120 --check 30s -- delivered throttled
}

incident kafka-killed "Kafka is killed"
drill_kafka_killed() {
    postgres_connector stranded
    keep_writing stranded
    watch_connect
    afterwards revive kafka
    lab kill kafka
    expect_finding --pipeline stranded --rule connector.stalled --severity critical --cause kafka -- delivered stranded
    lab up kafka
    expect_recovery delivered stranded
}
