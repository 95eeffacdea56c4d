# shellcheck shell=bash disable=SC2119,SC2154,SC2034
# Six jobs on a cluster of three CouchDB nodes behind a proxy, copying to a single server.

# shellcheck source=tests/drill/replications.sh
source "$drills/replications.sh"
from=couch-cluster
to=couch-b

prepare() {
    lab start couch-cluster
    lab up couch-b
}

# After a node leaves, the lab's jobs move in 5 s, and a job that crashes over that is retried in 30 s.
# While a node starts, the scheduler's lists answer 500.
through_a_move='{"stalled_after": "60s", "open_after": "30s"}'

six_jobs() {
    local db
    databases=("$name"-{1..6})
    for db in "${databases[@]}"; do
        make_databases "$db"
        write_documents 10 wanted "$db"
        start_job null "$db"
    done
    afterwards make_sure_up couch-1
    afterwards make_sure_up couch-2
    afterwards make_sure_up couch-3
    eventually 90 all_run
}

all_run() {
    couch "$from" _scheduler/docs | jq -e '[.docs[].state] == [range(6) | "running"]'
}

write_to_all() {
    local db
    for db in "${databases[@]}"; do write_documents "${1:-2}" wanted "$db"; done
}

control couch-rolling-restart "A cluster's nodes restart in turn, under writes"
drill_couch_rolling_restart() {
    local node
    six_jobs
    keep_doing writes 2 write_to_all
    watch_couches "$through_a_move"
    for node in couch-{1,2,3}; do
        lab down "$node"
        sleep 8
        lab up "$node"
        eventually 60 couch_node_sees_all "$node"
        sleep 8
        eventually 120 all_run
    done
    expect_calm --for 10 -- all_copied "${databases[@]}"
}

control couch-node-returns "A node returns after missing 6,000 writes"
drill_couch_node_returns() {
    six_jobs
    watch_couches "$through_a_move"
    lab kill couch-3
    for _ in {1..12}; do write_documents 500 wanted "${databases[0]}"; done
    eventually 120 all_copied "${databases[0]}"
    lab up couch-3
    sleep 10
    eventually 120 all_run
    # A job may crash once more as it moves back, and waits half a minute for its retry.
    sleep 15
    eventually 120 all_run
    expect_calm --for 10 -- all_copied "${databases[@]}"
}

# set_on NODE KEY VALUE
set_on() {
    couch "$1" "_node/_local/_config/$2" -X PUT --data "\"$3\""
}

quiet_period() {
    local node
    for node in couch-{1,2,3}; do set_on "$node" replicator/cluster_quiet_period "$1"; done
}

# A node that has been up for less than the quiet period goes by its much shorter start period.
up_for() {
    local node
    for node in couch-{1,2,3}; do couch "$node" _node/_local/_system | jq -e ".uptime > $1" || return; done
}

incident couch-node-lost "A node stops, and its jobs are not moved"
drill_couch_node_lost() {
    local owner node job
    six_jobs
    watch_couches
    job=${databases[0]}
    owner=$(couch "$from" "_scheduler/docs/_replicator/$job" | jq -r .node)
    node=couch-$((${owner##*.} - 1))
    eventually 120 up_for 95
    quiet_period 90
    lab kill "$node"
    write_to_all 5
    staged
    expect_finding --pipeline "_replicator/$job" --rule pipeline.unknown --says 'no node.*membership' \
        --never 'is gone' --for 4 -- all_copied "$job"
    lab up "$node"
    quiet_period 5
    expect_recovery all_copied "${databases[@]}"
}
