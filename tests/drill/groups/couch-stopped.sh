# shellcheck shell=bash disable=SC2119,SC2154,SC2034
# CouchDB jobs that stop copying.

# shellcheck source=tests/drill/replications.sh
source "$drills/replications.sh"
from=couch-a
to=couch-b

prepare() {
    lab start couchdb
}

incident couch-target-killed "A replication's target is killed"
drill_couch_target_killed() {
    settled_job '{"retries_per_request": 2}'
    watch_couches
    afterwards make_sure_up "$to"
    lab kill "$to"
    write_documents 25
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.crashing --severity critical \
        --cause 'the target cannot be reached' --says 'next retry.*backlog is 25' --never 'does not know' \
        --for 35 -- all_copied
    lab up "$to"
    run_offered_repair replication.crashing
    expect_recovery all_copied
}

signal_target() {
    kill "-$1" "$(cat "$dir/$to.pid")"
}

incident couch-filtered-stall "The target of a filtered job freezes, with a matching document waiting"
drill_couch_filtered_stall() {
    settled_job '{"selector": {"kind": "wanted"}, "connection_timeout": 300000}'
    keep_doing rejected 1 write_documents 1 other
    watch_couches
    afterwards signal_target CONT
    signal_target STOP
    write_documents 1
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.stalled --severity critical \
        --says '1 change waiting.*target' --for 4 -- all_copied
    signal_target CONT
    expect_recovery all_copied
}

incident couch-target-frozen "A replication's target freezes, and the job crashes and is retried"
drill_couch_target_frozen() {
    settled_job '{"connection_timeout": 30000, "retries_per_request": 0}'
    watch_couches '{"stalled_after": "10m"}'
    afterwards signal_target CONT
    signal_target STOP
    write_documents 5
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.crashing --within 150 --for 100 \
        --check skip -- all_copied
    if reported '.past_findings[] | select(.outcome == "resolved")' >/dev/null; then
        flunk "a finding was resolved while the target was frozen"
    fi
    signal_target CONT
    run_offered_repair replication.crashing
    expect_recovery all_copied
}

allow_jobs() {
    couch "$from" _node/_local/_config/replicator/max_jobs -X PUT --data "\"$1\""
}

incident couch-starved "max_jobs is 0 while changes wait"
drill_couch_starved() {
    settled_job
    watch_couches
    afterwards allow_jobs 500
    allow_jobs 0
    eventually 30 job_is pending
    write_documents 5
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.starved --says max_jobs --for 4 -- all_copied
    allow_jobs 500
    expect_recovery all_copied
}

incident couch-job-deleted "A healthy continuous job is deleted"
drill_couch_job_deleted() {
    settled_job
    watch_couches
    delete_job "$name"
    write_documents 5
    staged
    expect_finding --pipeline "_replicator/$name" --rule pipeline.gone --for 4 --check skip -- all_copied
    start_job
    expect_recovery all_copied
}

incident couch-transient-lost "A transient job dies with its server"
drill_couch_transient_lost() {
    local id
    make_databases
    write_documents 10
    id=$(couch "$from" _replicate --data "$(job_options "$name")" | jq -r ._local_id)
    watch_couches
    afterwards make_sure_up "$from"
    lab kill "$from"
    lab up "$from"
    write_documents 5
    staged
    expect_finding --pipeline "$id" --rule pipeline.gone --for 4 --check skip -- all_copied
}

incident couch-filter-throws "A job's filter function throws on a document"
drill_couch_filter_throws() {
    make_databases
    couch "$from" "$name/_design/only" -X PUT \
        --data '{"filters": {"kind": "function (doc) { return doc._id[0] != \"_\" && doc.kind.length > 0; }"}}' >/dev/null
    write_documents 10
    start_job '{"filter": "only/kind", "retries_per_request": 1}'
    eventually 60 is_checkpointed
    watch_couches
    couch "$from" "$name/kindless" -X PUT --data '{}' >/dev/null
    write_documents 5
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.crashing --cause filter_error --within 150 \
        --never connection_timeout --for 2 -- all_copied
}
