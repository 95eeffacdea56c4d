# shellcheck shell=bash disable=SC2154,SC2034
# Two distributed workers that wait for a lost one to return before they take its tasks, as Connect does by default.

rest_worker=worker-1
export HIGHWATER_LAB_WORKER=scheduled.rebalance.max.delay.ms=900000

# The first to join leads. It stays up, since the wait would end with it.
prepare() {
    lab start mariadb kafka
    lab up worker-1
    lab up worker-2
}

# Sets `victim` to a busy connector whose task is on the second worker. Connect deals tasks out evenly.
connector_on_second_worker() {
    revive worker-2
    victim=${1}_a
    mariadb_connector "$victim"
    if ! runs_on "$victim" worker-2; then
        victim=${1}_b
        mariadb_connector "$victim"
    fi
    runs_on "$victim" worker-2
    keep_writing "$victim"
}

incident worker-stopped "A worker is shut down, and its task is left unassigned"
drill_worker_stopped() {
    connector_on_second_worker unowned
    watch_workers 2
    lab down worker-2
    expect_finding --pipeline "$victim" --rule connector.not_running --cause 'unassigned|worker' -- delivered "$victim"
}

# Nothing tells a dead worker from a dead Jolokia agent, so unknown is a right answer too.
incident worker-killed "A worker is killed, and Connect says that its task runs"
drill_worker_killed() {
    connector_on_second_worker phantom
    watch_workers 2
    lab kill worker-2
    expect_finding --pipeline "$victim" --rule 'connector.(stalled|not_running)|pipeline.unknown' --says worker \
        -- delivered "$victim"
}

incident kafka-killed-workers "Kafka is killed under distributed workers"
drill_kafka_killed_workers() {
    revive worker-2
    mariadb_connector stranded
    keep_writing stranded
    watch_workers 2
    afterwards revive kafka
    lab kill kafka
    expect_finding --pipeline stranded --rule connector.stalled --severity critical --cause kafka -- delivered stranded
}
