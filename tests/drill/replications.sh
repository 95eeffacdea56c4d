# shellcheck shell=bash disable=SC2119,SC2120,SC2154,SC2016
# What the CouchDB drills share. A drill's databases and its job all have the drill's name. The job runs on the server
# $from, and copies from there to the server $to.

# make_databases [DATABASE]
make_databases() {
    couch "$from" "${1:-$name}" -X PUT >/dev/null
    couch "$to" "${1:-$name}" -X PUT >/dev/null
}

# job_options DATABASE [JSON]
job_options() {
    jq --arg db "$1" --arg from "$from" --arg to "$to" --argjson more "${2:-null}" '. as $lab
        | def side($name): {url: "\($lab[$name])/\($db)", auth: {basic: {username: "admin", password: $lab.password}}};
        {source: side($from), target: side($to), continuous: true} + $more' "$dir/lab.json"
}

# start_job [JSON [DATABASE]]
start_job() {
    local db=${2:-$name}
    couch "$from" "_replicator/$db" -X PUT --data "$(job_options "$db" "${1:-null}")" >/dev/null
    afterwards delete_job "$db"
}

delete_job() {
    couch "$from" "_replicator/$1?rev=$(couch "$from" "_replicator/$1" | jq -r ._rev)" -X DELETE >/dev/null
    eventually 30 is_unlisted "$1"
}

is_unlisted() {
    couch "$from" _scheduler/docs | jq -e --arg id "$1" 'all(.docs[]; .doc_id != $id)'
}

# job_is STATE [DATABASE]
job_is() {
    couch "$from" "_scheduler/docs/_replicator/${2:-$name}" | jq -e --arg state "$1" '.state == $state'
}

# write_documents COUNT [KIND [DATABASE]]. Filters let the kind "wanted" through, and an id names its kind.
write_documents() {
    jq -n --arg kind "${2:-wanted}" --argjson count "$1" --arg batch "$SRANDOM" \
        '{docs: [range($count) | {_id: "\($kind)-\($batch)-\(.)", kind: $kind}]}' |
        couch "$from" "${3:-$name}/_bulk_docs" --data @- >/dev/null
}

# A running job with ten documents, all copied and checkpointed.
settled_job() {
    make_databases
    write_documents 10
    start_job "$@"
    eventually 60 is_checkpointed
}

is_checkpointed() {
    local head
    head=$(couch "$from" "$name" | jq -r '.update_seq | split("-")[0]')
    couch "$to" "$name/_local_docs?include_docs=true" |
        jq -e --arg head "$head" 'any(.rows[].doc; (.source_last_seq | tostring | split("-")[0]) == $head)'
}

# wanted_ids SERVER DATABASE
wanted_ids() {
    couch "$1" "$2/_all_docs" --max-time 20 | jq -r '.rows[].id | select(contains("wanted"))' | sort
}

# all_copied [DATABASE...] is the truth: the target soon has every wanted document that the source has now.
all_copied() {
    local db expected found=0 total=0
    for db in "${@:-$name}"; do wanted_ids "$from" "$db" >"$out/$db.ids" || return 2; done
    sleep 2
    for db in "${@:-$name}"; do
        expected=$(wc -l <"$out/$db.ids")
        total=$((total + expected))
        if ! wanted_ids "$to" "$db" >"$out/$db.found"; then
            echo "the target does not answer, and the source has $expected documents"
            return 1
        fi
        found=$((found + $(comm -12 "$out/$db.ids" "$out/$db.found" | wc -l)))
    done
    echo "$found of $total documents are at the target"
    ((found == total))
}

# watch_couches [RULES]
watch_couches() {
    watch_sources "[(\"$from\", \"$to\") as \$name | {name: \$name, type: \"couchdb\", url: .[\$name],
        username: \"admin\", password_file: \"couch.pass\", requests_per_second: 100}]" "$@"
}

# run_offered_repair RULE runs the first command of that rule's finding on the drill's job, as an operator would.
run_offered_repair() {
    reported --arg rule "$1" --arg job "_replicator/$name" \
        'first(.findings[] | select(.rule == $rule and .pipeline == $job)).commands[0].text' >"$out/repair.sh"
    HOME=$out COUCH_AUTH=admin:$password TARGET_AUTH=admin:$password sh "$out/repair.sh"
}

# make_sure_up SERVER
make_sure_up() {
    [[ -f $dir/$1.pid ]] || lab up "$1"
}

# back_up SERVER and restore SERVER copy the files of the drill's database, and put them back while it is down.
back_up() {
    (cd "$dir/$1/data" && tar -cf "$out/backup.tar" shards/*/"$name".*.couch)
}

restore() {
    lab kill "$1"
    tar -xf "$out/backup.tar" -C "$dir/$1/data"
    lab up "$1"
}
