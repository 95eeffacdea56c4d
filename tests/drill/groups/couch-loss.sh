# shellcheck shell=bash disable=SC2119,SC2154,SC2034
# CouchDB jobs that say they are running, over a target that lacks documents.

# shellcheck source=tests/drill/replications.sh
source "$drills/replications.sh"
from=couch-a
to=couch-b

prepare() {
    lab start couchdb
}

incident couch-target-recreated "A target is recreated under an idle job" quick
drill_couch_target_recreated() {
    settled_job
    watch_couches
    couch "$to" "$name" -X DELETE
    couch "$to" "$name" -X PUT
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.missing_data --severity critical \
        --cause recreated --says 'lacks 10 revisions.*Restart the job' --never 'accept it|does not repair|Reset the job' \
        --for 4 -- all_copied
    run_offered_repair replication.missing_data
    eventually 30 all_copied
    eventually 30 has_no_loss
}

incident couch-rescan-refused "A target is recreated, and refuses every document of the re-scan that should repair it"
drill_couch_rescan_refused() {
    settled_job
    watch_couches
    couch "$to" "$name" -X DELETE
    couch "$to" "$name" -X PUT
    couch "$to" "$name/_design/closed" -X PUT \
        --data '{"validate_doc_update": "function () { throw {forbidden: \"closed\"}; }"}'
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.missing_data --for 2 --check skip -- all_copied
    run_offered_repair replication.missing_data
    eventually 60 is_checkpointed
    expect_finding --pipeline "_replicator/$name" --rule replication.missing_data --says 'lacks 10 revisions' \
        --for 15 -- all_copied
}

incident couch-source-reloaded "A source is recreated and loaded again, so that an old revision wins at the target"
drill_couch_source_reloaded() {
    settled_job
    local revision
    revision=$(couch "$from" "$name/price" -X PUT --data '{"price": 1}' | jq -r .rev)
    couch "$from" "$name/price?rev=$revision" -X PUT --data '{"price": 2}'
    eventually 60 is_checkpointed
    watch_couches
    couch "$from" "$name" -X DELETE
    couch "$from" "$name" -X PUT
    couch "$from" "$name/price" -X PUT --data '{"price": 3}'
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.source_recreated --check skip -- prices_agree
}

prices_agree() {
    local at_source at_target
    at_source=$(couch "$from" "$name/price" | jq .price) || return 2
    at_target=$(couch "$to" "$name/price" | jq .price) || return 2
    echo "the source has the price $at_source, and the target $at_target"
    ((at_source == at_target))
}

incident couch-user-filter "A target is recreated under a job whose filter goes by the job's own user"
drill_couch_user_filter() {
    make_databases
    couch "$from" _users -X PUT || true
    couch "$from" _users/org.couchdb.user:wanted -X PUT --data '{"name": "wanted", "password": "'"$password"'", "roles": [], "type": "user"}'
    couch "$from" "$name/_security" -X PUT --data '{"members": {"names": ["wanted"]}}'
    couch "$from" "$name/_design/only" -X PUT --data '{"filters": {"own": "function(doc, request) { return doc.kind == request.userCtx.name; }"}}'
    write_documents 10
    start_job "$(job_options "$name" '{"filter": "only/own"}' | jq '.source.auth.basic.username = "wanted"')"
    eventually 60 is_checkpointed
    watch_couches
    couch "$to" "$name" -X DELETE
    couch "$to" "$name" -X PUT
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.missing_data --never 'No repair is needed' --for 4 -- all_copied
}

has_no_loss() {
    look && reported 'all(.findings[]; .rule != "replication.missing_data")'
}

incident couch-target-restored "A target is restored from a backup under a running job"
drill_couch_target_restored() {
    settled_job
    back_up "$to"
    write_documents 20
    eventually 30 is_checkpointed
    watch_couches
    restore "$to"
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.missing_data --severity critical \
        --cause target_restored --says 'lacks 20 revisions.*Reset the job' --for 4 -- all_copied
    run_offered_repair replication.missing_data
    eventually 30 all_copied
    eventually 30 has_no_loss
}

incident couch-writes-refused "The target's validation function refuses documents"
drill_couch_writes_refused() {
    settled_job
    watch_couches
    couch "$to" "$name/_design/no" -X PUT --data '{"validate_doc_update": "function() { throw({forbidden: \"no\"}); }"}'
    write_documents 7
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.write_failures --cause '7 documents' --for 4 \
        -- all_copied
}

# The truth of a rewind is in the target's checkpoint: where its newest session began.
resumed_in_place() {
    local start
    start=$(couch "$to" "$name/_local_docs?include_docs=true" |
        jq -r '.rows[0].doc.history[0].start_last_seq | tostring | split("-")[0]')
    echo "the newest session began at $start, after 30 were checkpointed"
    ((start >= 30))
}

incident couch-since-seq "A job with a forgotten since_seq restarts"
drill_couch_since_seq() {
    local since
    make_databases
    write_documents 10
    since=$(couch "$from" "$name" | jq '{since_seq: .update_seq}')
    start_job "$since"
    watch_couches
    write_documents 20
    eventually 30 is_checkpointed
    sleep 3
    delete_job "$name"
    start_job "$since"
    write_documents 1
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.rewound --cause since_seq \
        --says 'Remove since_seq' --never restore --for 4 -- resumed_in_place
}

incident couch-since-ahead "A job is put back with a since_seq beyond its checkpoint"
drill_couch_since_ahead() {
    make_databases
    write_documents 10
    start_job null
    watch_couches
    eventually 30 is_checkpointed
    delete_job "$name"
    write_documents 7
    start_job "$(couch "$from" "$name" | jq '{since_seq: .update_seq}')"
    write_documents 1
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.missing_data --cause since_seq \
        --says 'lacks 7 revisions' -- all_copied
    run_offered_repair replication.missing_data
    expect_recovery all_copied
}

from_now='{"since_seq": "now"}'

# A job that began at "now" on an empty database, and has copied ten documents since.
job_from_now() {
    make_databases
    start_job "$1"
    eventually 60 job_is running
    sleep 2
    write_documents 10
    eventually 60 is_checkpointed
}

incident couch-since-now "A job with since_seq \"now\" restarts, and skips what was waiting"
drill_couch_since_now() {
    watch_couches_before_jobs
    job_from_now "$from_now"
    delete_job "$name"
    write_documents 7
    start_job "$from_now"
    eventually 60 job_is running
    sleep 2
    write_documents 1
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.missing_data --cause since_seq \
        --says 'lacks 7 revisions' --never rewind -- all_copied
    run_offered_repair replication.missing_data
    expect_recovery all_copied
}

# `watch_couches` wants a sound pipeline to begin with, and a job from "now" is warned of at once.
watch_couches_before_jobs() {
    make_databases "$name-neighbour"
    start_job null "$name-neighbour"
    watch_couches
}

incident couch-since-now-crash "The target of a job with since_seq \"now\" is killed, and the offered restart is run"
drill_couch_since_now_crash() {
    watch_couches_before_jobs
    job_from_now "$(jq '. + {retries_per_request: 2}' <<<"$from_now")"
    sleep 3
    afterwards make_sure_up "$to"
    lab kill "$to"
    write_documents 25
    staged
    expect_finding --pipeline "_replicator/$name" --rule replication.crashing --says 'without its since_seq' \
        --never rewind --for 2 -- all_copied
    lab up "$to"
    run_offered_repair replication.crashing
    expect_recovery all_copied
}
