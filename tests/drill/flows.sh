# shellcheck shell=bash disable=SC2154,SC2016
# What the drills of whole flows share: rows that carry their time, and every poll held against their arrival.
#
# $out/made has a line for each row: its id, and the millisecond by which it was committed. $out/arrived has its id, and
# the millisecond at which it reached the end of the flow.

now_ms() {
    echo $((${EPOCHREALTIME//[^0-9]/} / 1000))
}

# Adds the time to each id on standard input.
note_arrivals() {
    local id
    while read -r id; do echo "$id $((${EPOCHREALTIME//[^0-9]/} / 1000))"; done >>"$out/arrived"
}

# shuffled WORD... prints them in an order that $HIGHWATER_DRILL_SEED decides, and leaves the seed in $out/seed.
shuffled() {
    local seed=${HIGHWATER_DRILL_SEED:-$RANDOM} word
    echo "$seed" >"$out/seed"
    for word; do echo "$(cksum <<<"$seed $word" | cut -d ' ' -f 1) $word"; done | sort -n | cut -d ' ' -f 2
}

# await_report SECONDS COMPLAINT [OPTION...] FILTER
await_report() {
    local end=$((SECONDS + $1))
    until look && reported "${@:3}" >/dev/null; do
        ((SECONDS < end)) || flunk "$2: $(reported -c '[.flows[] | {name, health, held_up_by}], [.findings[].summary]' | paste -s)"
    done
}

# watch_flow DATABASE [RULES] needs consumers.sh too.
watch_flow() {
    watch_sources '[{name: "pg", type: "postgres", url: "postgres://127.0.0.1:'"$(port postgres)/$1"'", username: "lab"},
        {name: "cdc", type: "debezium", connect_url: .connect, jolokia_url: .jolokia}, '"$kafka_source"' + {timeout: "3s"}]' "${2:-}"
}

# expect_missed DATABASE [TABLE]: the cause is gone, but rows are still missing and the flow is not called complete.
expect_missed() {
    await_report 60 "rows are missing, but" '[.findings[].rule] == ["connector.missed_changes"] and .flows[0].complete_up_to == null'
    ask_servers delivered "$@"
    [[ $truth == broken ]] || flunk "could not be staged: no row is missing"
}

# stay_healthy SECONDS waits until all is ok, and notes a stretch of that length in which the flow must be fresh.
stay_healthy() {
    local from
    await_report 120 "not ok on a sound flow" '.health == "ok" and .findings == [] and all(.flows[]; .held_up_by == null)'
    from=$(now_ms)
    sleep "$1"
    echo "$from $(now_ms)" >>"$out/healthy"
}

# expect_blame KIND ID RULE: that stage holds the flow up, and all open findings are one incident with that at its head.
expect_blame() {
    local began=$SECONDS verdict='any(.flows[]; .held_up_by.kind == $kind and .held_up_by.id == $id and .health != "ok")
        and any(.findings[]; .rule == "flow.late")
        and (.findings | map(.incident) | unique | length == 1)
        and any(.findings[]; .id == .incident and (.rule | test("^(\($rule))$")))'
    await_report 90 "$1 $2 is broken, but" --arg kind "$1" --arg id "$2" --arg rule "$3" "$verdict"
    echo "$((SECONDS - began)) s" >>"$out/detected"
    reported 'first(.findings[] | select(.id == .incident)) | "`\(.rule)`"' >>"$out/cause"
}

# Leaves in $out/polls what the recording said in each of its seconds. Highwater polls once a second.
replay_polls() {
    local time end
    stop_server recorder TERM
    read_report
    time=$(reported '.from | sub("\\.[0-9]+"; "") | fromdate + 2')
    end=$(reported '.time | sub("\\.[0-9]+"; "") | fromdate')
    for (( ; time < end; time++)); do
        highwater report "$out/recording.highwater" --format json --at "$(date -u -d "@$time" +%FT%TZ)"
    done | jq -c 'def ms: if . then (sub("\\.[0-9]+"; "") | fromdate) * 1000 + ((capture("\\.(?<ms>[0-9]{3})").ms | tonumber) // 0) else . end;
        def times: {complete: (.complete_up_to | ms), deadline: (.deadline.time | ms)};
        {time: (.time | ms), flow: (.flows[0] // {} | times), stages: (.pipelines | map({key: "\(.kind) \(.id)", value: times}) | from_entries)}' \
        >"$out/polls"
}

# expect_lower_bound END_STAGE FRESH_MS holds every poll against the rows. The flow's time and its end's must never be
# later than a row that had not arrived, and in the healthy stretches the end's must be no older than FRESH_MS.
expect_lower_bound() {
    replay_polls
    jq -n --arg stage "$1" --rawfile made "$out/made" --rawfile arrived "$out/arrived" --rawfile healthy "$out/healthy" \
        --slurpfile polls "$out/polls" '
        def pairs: [split("\n")[] | select(. != "") | split(" ")];
        ($arrived | pairs | reverse | map({key: .[0], value: (.[1] | tonumber)}) | from_entries) as $arrivals
        | ($made | pairs | map({made: (.[1] | tonumber), arrived: ($arrivals[.[0]] // infinite)})) as $rows
        | ($healthy | pairs | map(map(tonumber))) as $stretches
        | [$polls[] | . as $poll | {
            late: (([.flow.complete, .stages[$stage].complete] | max // 0)
                > ([$rows[] | select(.arrived > $poll.time) | .made] | min // infinite)),
            age: (if any($stretches[]; .[0] <= $poll.time and $poll.time <= .[1])
                then .time - (.stages[$stage].complete // 0) else null end)}]
        | {rows: ($rows | length), polls: length, late: map(select(.late)) | length,
           healthy: map(.age // empty) | length, oldest: map(.age // empty) | max}' >"$out/bound.json"
    jq -r --arg seed "$(cat "$out/seed" 2>/dev/null)" '"\(.rows) rows; too late at \(.late) of \(.polls) polls; at most \(.oldest) ms behind"
        + " at \(.healthy) healthy ones" + if $seed == "" then "" else "; seed \($seed)" end' "$out/bound.json" >"$out/truth"
    jq -e '.rows > 0 and .healthy > 0' "$out/bound.json" >/dev/null || flunk "could not be staged: no rows, or no healthy poll"
    jq -e '.late == 0' "$out/bound.json" >/dev/null || flunk "complete_up_to was later than the truth"
    jq -e ".oldest <= $2" "$out/bound.json" >/dev/null || flunk "complete_up_to was more than $2 ms old on a healthy flow"
    touch "$out/judged"
}

# expect_early_countdown STAGE LOST_MS: it had a deadline for some polls before the real loss, and never a later one.
expect_early_countdown() {
    replay_polls
    jq -s --arg stage "$1" --argjson lost "$2" '[.[] | select(.time < $lost) | .stages[$stage].deadline // empty]
        | {polls: length, least: ($lost - (max // 0)), most: ($lost - (min // 0))}' "$out/polls" >"$out/countdown.json"
    jq -r '"the real loss came \(.least / 1000 | floor) to \(.most / 1000 | floor) s after the deadlines of \(.polls) polls"' \
        "$out/countdown.json" >"$out/truth"
    jq -e '.polls >= 10' "$out/countdown.json" >/dev/null || flunk "there was hardly a countdown"
    jq -e '.least >= 0' "$out/countdown.json" >/dev/null || flunk "a countdown ended after the real loss"
}
