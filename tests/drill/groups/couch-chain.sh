# shellcheck shell=bash disable=SC2154,SC2016,SC2034
# Two replications in a row: from couch-a to couch-b, and from there into another database of couch-a.

# shellcheck source=tests/drill/replications.sh
source "$drills/replications.sh"
# shellcheck source=tests/drill/flows.sh
source "$drills/flows.sh"
from=couch-a
to=couch-b

prepare() {
    lab start couchdb
}

declare -gA server_of=([first]=couch-a [renamed]=couch-a [second]=couch-b [back]=couch-b)

# put_job JOB SERVER/DATABASE SERVER/DATABASE [TARGET_PASSWORD] makes the job, or replaces it.
put_job() {
    local server=${server_of[$1]} revision
    revision=$(couch "$server" "_replicator/$1" 2>/dev/null | jq -r '._rev // empty' || true)
    jq --arg from "$2" --arg to "$3" --arg secret "${4:-$password}" --arg revision "$revision" '. as $lab
        | def side($place; $secret): ($place | split("/")) as [$server, $db]
            | {url: "\($lab[$server])/\($db)", auth: {basic: {username: "admin", password: $secret}}};
        {source: side($from; $lab.password), target: side($to; $secret), continuous: true, checkpoint_interval: 1000}
        + if $revision == "" then {} else {_rev: $revision} end' "$dir/lab.json" |
        couch "$server" "_replicator/$1" -X PUT --data @- >/dev/null
}

remove_job() {
    from=${server_of[$1]} delete_job "$1"
}

write_one() {
    local id=wanted-$SRANDOM
    couch couch-a "$1/$id" -X PUT --data '{}' >/dev/null
    echo "$id $(now_ms)" >>"$out/made"
}

# follow_changes SERVER DATABASE
follow_changes() {
    exec curl --silent --no-buffer --noproxy '*' --user "admin:$password" \
        "$(address "$1")/$2/_changes?feed=continuous&heartbeat=10000" > >(sed -nuE 's/.*"id":"([^"]+)".*/\1/p' | note_arrivals)
}

# break_job JOB FROM TO
break_job() {
    put_job "$@" wrong
    expect_blame replication "_replicator/$1" replication.crashing
    put_job "$@"
}

incident couch-chain "Each replication of a chain breaks in turn, in a random order"
drill_couch_chain() {
    local job
    local -A ends=([first]='couch-a/origin couch-b/middle' [second]='couch-b/middle couch-a/end')
    couch couch-a origin -X PUT && couch couch-b middle -X PUT && couch couch-a end -X PUT
    for job in first second; do
        # shellcheck disable=SC2086
        put_job "$job" ${ends[$job]}
        afterwards remove_job "$job"
    done
    launch follower follow_changes couch-a end
    afterwards stop_server follower TERM
    keep_doing writes 0.2 write_one origin
    eventually 60 test -s "$out/arrived"
    watch_couches '{"max_behind": "15s", "open_after": "4s"}'
    stay_healthy 15
    reported '.flows | length == 1 and (.[0].stages | map(.id)) == ["_replicator/first", "_replicator/second"]' >/dev/null ||
        flunk "the two jobs are not one flow"
    for job in $(shuffled first second); do
        # shellcheck disable=SC2086
        break_job "$job" ${ends[$job]}
        stay_healthy 10
    done
    stop_doing writes
    note_verdict _replicator/second
    # Each job reports its progress once a second; then two polls, and the second by which a sample may trail.
    expect_lower_bound "replication _replicator/second" $((2 * 1000 + 2000 + 1000 + 400))
}

control couch-renamed "The first replication of a chain is replaced by one of another name"
drill_couch_renamed() {
    couch couch-a "$name" -X PUT && couch couch-b "$name" -X PUT && couch couch-a "$name-end" -X PUT
    put_job first "couch-a/$name" "couch-b/$name"
    put_job second "couch-b/$name" "couch-a/$name-end"
    afterwards remove_job second
    keep_doing writes 1 write_one "$name"
    watch_couches '{"max_behind": "15s"}'
    remove_job first
    put_job renamed "couch-a/$name" "couch-b/$name"
    afterwards remove_job renamed
    expect_calm --for 35 -- all_copied
    reported '.flows | length == 1 and (.[0].stages | map(.id)) == ["_replicator/renamed", "_replicator/second"]' >/dev/null ||
        flunk "the new job has not taken the old one's place in the flow"
}

control couch-two-way "Two servers replicate to each other"
drill_couch_two_way() {
    couch couch-a "$name" -X PUT && couch couch-b "$name" -X PUT
    put_job first "couch-a/$name" "couch-b/$name"
    afterwards remove_job first
    put_job back "couch-b/$name" "couch-a/$name"
    afterwards remove_job back
    launch follower follow_changes couch-b "$name"
    afterwards stop_server follower TERM
    keep_doing writes 0.2 write_one "$name"
    eventually 60 test -s "$out/arrived"
    watch_couches '{"max_behind": "15s"}'
    sleep 5
    stay_healthy 20
    expect_calm --for 0 -- all_copied
    reported '.flows | length == 1 and (.[0].stages | length == 2)' >/dev/null || flunk "the two jobs are not one flow"
    stop_doing writes
    expect_lower_bound "replication _replicator/first" 4400
}
