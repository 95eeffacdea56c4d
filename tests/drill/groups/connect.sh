# shellcheck shell=bash disable=SC2154
# What happens to connectors on a standalone worker, while PostgreSQL and Kafka are sound.

prepare() {
    lab start postgres kafka connect
}

control connector-busy "A connector streams a busy table" quick
drill_connector_busy() {
    postgres_connector busy
    keep_writing busy
    watch_connect
    expect_calm --pipeline busy --state streaming -- delivered busy
}

control idle-tables "Its tables are idle while another database is busy"
drill_idle_tables() {
    postgres_connector idle
    keep_doing elsewhere 1 postgres_sql "INSERT INTO orders (item) SELECT 'item' FROM generate_series(1, 200)"
    watch_connect
    expect_calm --for 35 --pipeline idle --state quiet -- delivered idle
}

# How long the newest row took from its commit to the topic.
seconds_late() {
    kcat -b "$(address kafka)" -C -t "$(topic_of "$1")" -o -1 -e -q -J |
        jq '(.ts - (.payload | fromjson | .source.ts_ms)) / 1000 | ceil'
}

control burst "10,000 rows in one transaction, more than its queue holds"
drill_burst() {
    postgres_connector burst
    watch_connect
    insert burst 10000
    eventually 120 delivered burst
    (($(seconds_late burst) < 15)) || flunk "could not be staged: this machine is so slow that the rows really were late"
    expect_calm --for 35 --pipeline burst --state 'quiet|streaming' -- delivered burst
}

control task-restart "A busy task is restarted"
drill_task_restart() {
    postgres_connector restarted
    keep_writing restarted
    watch_connect
    rest connectors/restarted-source/tasks/0/restart -X POST
    expect_calm --pipeline restarted --state streaming -- delivered restarted
}

control sink-busy "A sink reads a busy topic"
drill_sink_busy() {
    postgres_connector feeding
    sink_connector feeding
    keep_writing feeding
    watch_connect
    expect_calm --pipeline feeding-sink --state running -- sunk feeding
}

incident connector-paused "A connector is paused and forgotten" quick
drill_connector_paused() {
    postgres_connector forgotten
    keep_writing forgotten
    watch_connect
    rest connectors/forgotten-source/pause -X PUT
    expect_finding --pipeline forgotten --rule connector.paused --cause paused --says connectors/forgotten-source/resume \
        --never resume-snapshot -- delivered forgotten
    rest connectors/forgotten-source/resume -X PUT
    expect_recovery delivered forgotten
}

incident connector-stopped "A connector is stopped"
drill_connector_stopped() {
    postgres_connector halted
    keep_writing halted
    watch_connect
    rest connectors/halted-source/stop -X PUT
    expect_finding --pipeline halted --rule 'connector.(paused|not_running)' --cause stopped -- delivered halted
}

incident connector-deleted "A connector is deleted"
drill_connector_deleted() {
    postgres_connector removed
    keep_writing removed
    watch_connect
    rest connectors/removed-source -X DELETE
    expect_finding --pipeline removed --rule pipeline.gone --cause 'gone|deleted|no longer' --check skip -- delivered removed
}

incident dropped-records "Three rows of 2 MB, with errors.tolerance=all"
drill_dropped_records() {
    postgres_connector tolerant '{"errors.tolerance": "all"}'
    keep_writing tolerant
    watch_connect
    sql tolerant "INSERT INTO orders (item) SELECT repeat('x', 2000000) FROM generate_series(1, 3)"
    expect_finding --pipeline tolerant --rule connector.dropped_records --cause '\b3 records' -- delivered tolerant
}

incident dropped-before-restart "A row of 2 MB is dropped, and the task restarts before the next poll"
drill_dropped_before_restart() {
    local recorder
    postgres_connector hasty '{"errors.tolerance": "all"}'
    keep_writing hasty
    watch_connect
    recorder=$(<"$dir/recorder.pid")
    afterwards kill -CONT "$recorder"
    kill -STOP "$recorder"
    sql hasty "INSERT INTO orders (item) SELECT repeat('x', 2000000)"
    eventually 30 grep -q "failed to send record to $(topic_of hasty)" "$dir/connect.log"
    # Once a later offset is committed, the record is not read again.
    sleep 4
    rest connectors/hasty-source/tasks/0/restart -X POST
    kill -CONT "$recorder"
    staged
    expect_finding --pipeline hasty --rule connector.dropped_records --cause '\b1 record' -- delivered hasty
}

incident sink-failed "A sink loses its disk"
drill_sink_failed() {
    postgres_connector drained
    sink_connector drained
    keep_writing drained
    watch_connect
    rm "$out/disk"
    expect_finding --pipeline drained-sink --rule connector.task_failed --severity critical --says 'Cannot write|NoSuchFile' \
        --spares drained -- sunk drained
}

incident sink-drops "A sink cannot convert any record, with errors.tolerance=all"
drill_sink_drops() {
    postgres_connector spilled
    sink_connector spilled
    watch_connect
    configure spilled-sink "$(rest connectors/spilled-sink/config | jq '. + {"errors.tolerance": "all",
        "value.converter": "org.apache.kafka.connect.json.JsonConverter", "value.converter.schemas.enable": "true"}')"
    sleep 5
    keep_writing spilled
    staged
    expect_finding --pipeline spilled-sink --rule connector.dropped_records --says 'set its offsets back' \
        --never snapshot --spares spilled -- sunk spilled
}

incident twin-paused "One of two connectors with the same topic prefix is paused"
drill_twin_paused() {
    postgres_connector twin
    afterwards eventually 90 is_deleted other-twin
    configure other-twin "$(rest connectors/twin-source/config | jq 'del(.name) + {"slot.name": "other_twin",
        "table.include.list": "public.returns", "custom.metric.tags": "copy=2", "notification.enabled.channels": "log"}')"
    keep_writing twin
    keep_doing returns 1 insert twin 5 returns
    eventually 120 delivered twin returns
    watch_connect
    rest connectors/twin-source/pause -X PUT
    expect_finding --rule connector.paused --says connectors/twin-source/resume -- delivered twin
}
