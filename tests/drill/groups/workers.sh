# shellcheck shell=bash disable=SC2154,SC2034
# Two Connect workers in distributed mode, which capture MariaDB.

rest_worker=worker-1
# Moving a task, or starting a JVM, takes longer than the short thresholds allow.
time_to_move='{"open_after": "30s", "stalled_after": "1m"}'
time_to_restart='{"open_after": "90s", "stalled_after": "90s"}'

prepare() {
    lab start mariadb kafka workers
}

both_delivered() {
    local first second status=0
    first=$(delivered "$1") || status=$?
    second=$(delivered "$2") || status=$((status | $?))
    echo "${first% rows*} and $second"
    return "$status"
}

control mariadb-busy "A connector streams a busy MariaDB table"
drill_mariadb_busy() {
    mariadb_connector busy
    keep_writing busy
    watch_workers 2
    expect_calm --pipeline busy --state streaming -- delivered busy
}

control mariadb-idle "Its tables are idle while another MariaDB database is busy"
drill_mariadb_idle() {
    mariadb_connector idle
    mariadb_sql 'CREATE DATABASE elsewhere; CREATE TABLE elsewhere.visits (id int AUTO_INCREMENT PRIMARY KEY)'
    keep_doing elsewhere 1 mariadb_sql 'INSERT INTO elsewhere.visits VALUES (), (), ()'
    watch_workers 2
    expect_calm --for 35 --pipeline idle --state quiet -- delivered idle
}

incident mariadb-skipped "A table is made outside the binlog, and its changes are skipped with a warning"
drill_mariadb_skipped() {
    mariadb_connector skipping '{"inconsistent.schema.handling.mode": "warn"}'
    watch_workers 2
    sql skipping "SET sql_log_bin = 0; CREATE TABLE refunds (id int AUTO_INCREMENT PRIMARY KEY, item text)"
    insert skipping 9 refunds
    expect_finding --pipeline skipping --rule connector.dropped_records --cause 'at least' -- delivered skipping refunds
}

purge_binlogs() {
    mariadb_sql "PURGE BINARY LOGS BEFORE now() + INTERVAL 1 DAY"
    (($(mariadb_sql 'SHOW BINARY LOGS' | wc -l) == 1))
}

incident mariadb-purged "The binlog is purged while the connector is stopped"
drill_mariadb_purged() {
    mariadb_connector purged
    watch_workers 2 "$time_to_move"
    stop_connector purged-source
    insert purged 5
    mariadb_sql 'FLUSH LOGS'
    eventually 60 purge_binlogs
    rest connectors/purged-source/resume -X PUT
    staged
    expect_finding --pipeline purged --rule connector.task_failed --cause 'no longer has its log' \
        --says 'delete its offsets' --never 'restart the failed' -- delivered purged
    # The advice, step by step.
    stop_connector purged-source
    eventually 60 rest connectors/purged-source/offsets -X DELETE
    rest connectors/purged-source/resume -X PUT
    expect_recovery delivered purged
}

incident mariadb-down "MariaDB is killed"
drill_mariadb_down() {
    mariadb_connector cutoff
    keep_writing cutoff
    watch_workers 2
    afterwards revive mariadb
    lab kill mariadb
    expect_finding --pipeline cutoff --rule 'connector.(stalled|task_failed)' --severity critical --cause database \
        -- mariadb_answers
}

mariadb_answers() {
    if mariadb_sql 'SELECT 1' >/dev/null; then
        echo "MariaDB answers"
    else
        echo "MariaDB refuses connections"
        return 1
    fi
}

either_runs_on() {
    runs_on "$1" "$3" || runs_on "$2" "$3"
}

control rebalance "A worker joins, and a busy task moves to it"
drill_rebalance() {
    local joining
    afterwards revive worker-2
    lab down worker-2
    mariadb_connector north
    mariadb_connector south
    keep_writing north
    keep_writing south
    watch_workers 1 "$time_to_move"
    lab up worker-2 &
    joining=$!
    eventually 120 http "$(address worker-2-jolokia)/version"
    jq --argjson both "$(jq "$(jmx_of worker-1 worker-2)" "$dir/lab.json")" '.sources[0] += $both' "$out/workspace.json" >"$out/edited.json"
    mv "$out/edited.json" "$out/workspace.json"
    wait "$joining"
    eventually 120 either_runs_on north south worker-2
    expect_calm --for 35 --state streaming -- both_delivered north south
}

control rolling-restart "Both workers are restarted in turn"
drill_rolling_restart() {
    local each
    mariadb_connector rolled
    keep_writing rolled
    watch_workers 2 "$time_to_restart"
    for each in worker-2 worker-1; do
        afterwards revive "$each"
        lab down "$each"
        lab up "$each"
        eventually 120 delivered rolled
    done
    expect_calm --pipeline rolled --state streaming -- delivered rolled
}
