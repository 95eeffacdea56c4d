# shellcheck shell=bash disable=SC2119,SC2154,SC2034
# Healthy CouchDB jobs that look like trouble: idle, ended, or standing still behind a filter.

# shellcheck source=tests/drill/replications.sh
source "$drills/replications.sh"
from=couch-a
to=couch-b

prepare() {
    lab start couchdb
}

control couch-idle "A replication has nothing to copy"
drill_couch_idle() {
    settled_job
    watch_couches
    expect_calm --for 20 --state caught_up -- all_copied
}

control couch-one-off "A one-off job completes, and its document is deleted"
drill_couch_one_off() {
    settled_job
    watch_couches
    make_databases "$name-once"
    write_documents 200 wanted "$name-once"
    start_job '{"continuous": false}' "$name-once"
    eventually 60 job_is completed "$name-once"
    sleep 5
    delete_job "$name-once"
    expect_calm --for 15 -- all_copied "$name-once"
}

control couch-cancelled "A transient job is cancelled on purpose"
drill_couch_cancelled() {
    local id
    settled_job
    make_databases "$name-transient"
    write_documents 10 wanted "$name-transient"
    id=$(couch "$from" _replicate --data "$(job_options "$name-transient")" | jq ._local_id)
    watch_couches
    couch "$from" _replicate --data "{\"replication_id\": $id, \"cancel\": true}"
    expect_calm --for 15 -- all_copied "$name-transient"
}

# busy_behind_filter JSON WANTED_ID: steady writes that the filter rejects hold the job's sequence still for ever.
busy_behind_filter() {
    make_databases
    couch "$from" "$name/_design/only" -X PUT --data '{"kind": "design",
        "filters": {"kind": "function(doc, request) { return doc.kind == request.query.kind; }"},
        "views": {"wanted": {"map": "function(doc) { if (doc.kind == \"wanted\") emit(null); }"}}}'
    keep_doing rejected 1 write_documents 1 other
    start_job "$1"
    eventually 60 job_is running
    couch "$from" "$name/$2" -X PUT --data '{"kind": "wanted"}'
    watch_couches
    expect_calm --for 20 --state caught_up -- all_copied
}

control couch-selector "Steady writes that a job's selector rejects" quick
drill_couch_selector() {
    busy_behind_filter '{"selector": {"kind": "wanted"}}' wanted-one
}

control couch-doc-ids "Steady writes outside a job's doc_ids"
drill_couch_doc_ids() {
    busy_behind_filter '{"doc_ids": ["wanted-one"]}' wanted-one
}

control couch-function "Steady writes that a job's filter function rejects"
drill_couch_function() {
    busy_behind_filter '{"filter": "only/kind", "query_params": {"kind": "wanted"}}' wanted-one
}

control couch-view "Steady writes outside the view that a job filters by"
drill_couch_view() {
    busy_behind_filter '{"filter": "_view", "query_params": {"view": "only/wanted"}}' wanted-one
}

control couch-design "Steady writes to a job that copies only design documents"
drill_couch_design() {
    busy_behind_filter '{"filter": "_design"}' _design/wanted
}
