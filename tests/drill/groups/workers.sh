# shellcheck shell=bash disable=SC2154,SC2034
# Two Connect workers in distributed mode, which capture MariaDB.

rest_worker=worker-1
both_workers='[{jolokia_url: .["worker-1-jolokia"]}, {jolokia_url: .["worker-2-jolokia"]}]'
# Moving a task, or starting a JVM, takes longer than the short thresholds allow.
time_to_move='{"open_after": "30s", "stalled_after": "1m"}'
time_to_restart='{"open_after": "90s", "stalled_after": "90s"}'

prepare() {
    lab start mariadb kafka workers
}

# watch_workers WORKERS [RULES]
watch_workers() {
    watch_sources '[{name: "cdc", type: "debezium", connect_url: .["'"$rest_worker"'"], workers: '"$1"'}]' "${2:-}"
}

# runs_on DATABASE WORKER
runs_on() {
    rest "connectors/$1-source/status" |
        jq -e --arg id "127.0.0.1:$(port "$2")" '.tasks[0] | .state == "RUNNING" and .worker_id == $id'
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
    watch_workers "$both_workers"
    expect_calm --pipeline busy --state streaming -- delivered busy
}

control mariadb-idle "Its tables are idle while another MariaDB database is busy"
drill_mariadb_idle() {
    mariadb_connector idle
    mariadb_sql 'CREATE DATABASE elsewhere; CREATE TABLE elsewhere.visits (id int AUTO_INCREMENT PRIMARY KEY)'
    keep_doing elsewhere 1 mariadb_sql 'INSERT INTO elsewhere.visits VALUES (), (), ()'
    watch_workers "$both_workers"
    expect_calm --for 35 --pipeline idle --state quiet -- delivered idle
}

incident mariadb-down "MariaDB is killed"
drill_mariadb_down() {
    mariadb_connector cutoff
    keep_writing cutoff
    watch_workers "$both_workers"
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
    watch_workers "${both_workers}[:1]" "$time_to_move"
    lab up worker-2 &
    joining=$!
    eventually 120 http "$(address worker-2-jolokia)/version"
    jq --arg url "$(address worker-2-jolokia)" '.sources[0].workers += [{jolokia_url: $url}]' "$out/workspace.json" >"$out/edited.json"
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
    watch_workers "$both_workers" "$time_to_restart"
    for each in worker-2 worker-1; do
        afterwards revive "$each"
        lab down "$each"
        lab up "$each"
        eventually 120 delivered rolled
    done
    expect_calm --pipeline rolled --state streaming -- delivered rolled
}

incident kafka-killed-workers "Kafka is killed under distributed workers"
drill_kafka_killed_workers() {
    mariadb_connector stranded
    keep_writing stranded
    watch_workers "$both_workers"
    afterwards revive kafka
    lab kill kafka
    expect_finding --pipeline stranded --rule connector.stalled --severity critical --cause kafka -- delivered stranded
}

# This comes last, since it leaves the workers with Connect's default delay.
incident worker-lost "A worker is killed, and its task waits five minutes for it"
drill_worker_lost() {
    local lost=worker-2
    lab kill worker-1
    lab kill worker-2
    HIGHWATER_LAB_WORKER=scheduled.rebalance.max.delay.ms=300000 lab up worker-1
    HIGHWATER_LAB_WORKER=scheduled.rebalance.max.delay.ms=300000 lab up worker-2
    # The first worker leads. A leader that dies takes the delay with it, so the task must be on the second.
    mariadb_connector waiting
    local victim=waiting
    if ! runs_on waiting "$lost"; then
        mariadb_connector unowned
        victim=unowned
    fi
    runs_on "$victim" "$lost"
    keep_writing "$victim"
    watch_workers "$both_workers"
    lab kill "$lost"
    expect_finding --pipeline "$victim" --rule connector.not_running --cause 'unassigned|worker' -- delivered "$victim"
}
