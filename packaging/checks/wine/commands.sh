# shellcheck shell=bash disable=SC2154
# The steps that use the installed program's commands on the lab.

# holds FILE WHAT CONDITION: the JSON in $out/FILE meets that jq condition.
holds() {
    jq --exit-status "$3" "$out/$1" >/dev/null || fail "$1 does not show $2: $(head -c 3000 "$out/$1")"
}

# check_into NAME ARGUMENT... runs `check` into $out/NAME.json. Exit codes up to 3 are a health.
check_into() {
    local status=0
    highwater check --json "${@:2}" >"$out/$1.json" || status=$?
    ((status <= 3)) || fail "check exited $status"
}

# check_with NAME CHANGE runs `check` on the lab's workspace as that jq filter changes it, into $out/NAME.json.
check_with() {
    jq "$2" "$documents/lab.json" >"$documents/$1.json"
    check_into "$1" --workspace "$(windows_path "$documents/$1.json")"
}

step_logins() {
    local topic_alone='.sources |= [.[2] | del(.connect_url, .jolokia_url)]' mechanism
    start_lab
    check_with https '.sources |= .[:1]'
    holds https.json "a replication read over HTTPS" '.sources[0].health == "ok" and .pipelines[0].kind == "replication"'
    check_with untrusted '.sources |= [.[0] | del(.ca_file)]'
    holds untrusted.json "a refused certificate" '.sources[0].error | contains("certificate")'

    for mechanism in PLAIN SCRAM-SHA-512; do
        check_with "$mechanism" "$topic_alone | .sources[0].kafka.sasl_mechanism = \"$mechanism\""
        holds "$mechanism.json" "a snapshot read from Kafka" '.sources[0].health == "ok" and (.pipelines[0].values.operations | length) > 0'
    done
    echo wrong >"$documents/wrong"
    check_with wrong-password "$topic_alone | .sources[0].kafka.password_file = \"wrong\""
    holds wrong-password.json "a refused login" '.sources[0].error | contains("refused the login")'

    check_with postgres '.sources |= [.[4]]'
    holds postgres.json "a slot read from PostgreSQL" '.sources[0].health == "ok" and .pipelines[0].kind == "slot"'
    check_with postgres-untrusted '.sources |= [.[4] | .ca_file = "authority.crt"]'
    holds postgres-untrusted.json "a refused certificate" '.sources[0].error | contains("certificate")'
}

# Each system records the lab, and both must then say the same of each file.
step_recordings() {
    local linux=$root/build/highwater made_on file
    start_lab
    logged build "$root/dev" build
    logged record highwater record --for 6s --workspace "$(windows_path "$documents/lab.json")" \
        --output "$(windows_path "$documents/windows.highwater")"
    # This machine's librdkafka may be too old for SCRAM.
    jq '.sources[2].kafka.sasl_mechanism = "PLAIN"' "$documents/lab.json" >"$documents/linux.json"
    logged record "$linux" record --for 6s --workspace "$documents/linux.json" --output "$documents/linux.highwater"
    for made_on in windows linux; do
        file=$documents/$made_on.highwater
        highwater report "$(windows_path "$file")" --format json | jq --sort-keys . >"$out/$made_on-on-windows.json"
        "$linux" report "$file" --format json | jq --sort-keys . >"$out/$made_on-on-linux.json"
        holds "$made_on-on-windows.json" "the lab's pipelines" '["broker", "connector", "replication", "slot"] - [.pipelines[].kind] == []'
        logged "$made_on-difference" diff "$out/$made_on-on-windows.json" "$out/$made_on-on-linux.json"
    done
    logged screenshot "$linux" "$documents/windows.highwater" --screenshot "$out/windows-file-on-linux.png"
    logged screenshot highwater "$(windows_path "$documents/linux.highwater")" --screenshot "$(windows_path "$out/linux-file-on-windows.png")"
}

# recorded_operations CONDITION: the recording of the followed log has operations that meet it.
recorded_operations() {
    highwater report "$(windows_path "$documents/followed.highwater")" --format json >"$out/followed.json" &&
        jq --exit-status ".pipelines[0].values.operations | $1" "$out/followed.json"
}

# A Windows program renames the log, which it cannot do if Highwater holds the file in the usual way.
step_rotation() {
    local log=$documents/connect.log recorder
    start_lab
    eventually "the lab's second snapshot" grep -q "Incremental Snapshot.*type='\?COMPLETED" "$lab/connect.log"
    grep 'Initial Snapshot' "$lab/connect.log" >"$log"
    jq '.sources = [{name: "log", type: "debezium", log_file: "connect.log"}]' "$documents/lab.json" >"$documents/log.json"
    wine "$installed/bin/highwater.com" record --for 5m --workspace "$(windows_path "$documents/log.json")" \
        --output "$(windows_path "$documents/followed.highwater")" >"$out/follow.log" 2>&1 &
    recorder=$!
    eventually "the first snapshot to be recorded" recorded_operations 'length == 1'

    (cd "$documents" && logged rename wine cmd /c move connect.log connect.log.1)
    [[ ! -e $log ]] || fail "the log could not be renamed: $(cat "$out/rename.log")"
    grep 'Incremental Snapshot' "$lab/connect.log" >"$log"
    eventually "the snapshot in the new log to be recorded" recorded_operations 'length > 1'
    # Wine turns this signal into Ctrl+C.
    kill -INT "$recorder"
    wait "$recorder" || fail "after Ctrl+C, record exited $?: $(cat "$out/follow.log")"
}
