# shellcheck shell=bash disable=SC2154,SC2016
# Runs Highwater as a black box, and holds what it says against the truth.
#
# A drill calls `watch_sources`, stages something, and then calls `expect_finding` or `expect_calm`. Both take a TRUTH:
# a command that asks the servers, never Highwater, and prints one phrase such as "12 of 40 rows delivered". It exits
# 0 if the pipeline is sound, and 1 if it is broken.

short_thresholds='{"stalled_after": "15s", "paused_after": "10s", "open_after": "8s", "clear_after": "5s"}'

highwater() {
    XDG_CONFIG_HOME=$out/home XDG_DATA_HOME=$out/home XDG_CACHE_HOME=$out/home "$program" "$@"
}

# Leaves what the recording now says in report.json.
read_report() {
    highwater report "$out/recording.highwater" --format json >"$out/report.new" && mv "$out/report.new" "$out/report.json"
}

look() {
    alive "$(cat "$dir/recorder.pid")" || flunk "highwater record ended by itself"
    sleep 2
    read_report || flunk "highwater report failed"
}

# reported [OPTION...] FILTER asks the last report. It fails if the answer is false, null or nothing.
reported() {
    jq -er "${@:1:$#-1}" "def all_findings: .findings + .past_findings; ${*: -1}" "$out/report.json"
}

# watch_sources SOURCES [RULES] starts to record, and waits until all is ok. SOURCES is a jq expression over lab.json
# that gives the workspace's list. RULES is JSON that overrides the short thresholds.
watch_sources() {
    local end=$((SECONDS + 90))
    jq --argjson short "$short_thresholds" --argjson rules "${2:-null}" --arg name "$name" \
        "{version: 1, name: \$name, poll_interval: \"1s\", rules: (\$short + \$rules), sources: ($1)}" \
        "$dir/lab.json" >"$out/workspace.json"
    echo "$password" >"$out/couch.pass"
    launch recorder env XDG_CONFIG_HOME="$out/home" XDG_DATA_HOME="$out/home" XDG_CACHE_HOME="$out/home" \
        "$program" record --workspace "$out/workspace.json" --output "$out/recording.highwater" --for 20m
    afterwards stop_server recorder TERM
    until sleep 2 && read_report && reported '.health == "ok" and (.pipelines | length > 0)' >/dev/null; do
        ((SECONDS < end)) || flunk "not ok before anything was staged: $(first_complaint)"
    done
    refuse_findings "before anything was staged"
    staged
}

# The time to detect counts from `watch_sources`, or from the last call of this.
staged() {
    staged_at=$SECONDS
}

first_complaint() {
    reported 'first((all_findings[] | "`\(.rule)`: \(.summary)"), (.sources[].error // empty),
        (.pipelines[] | select(.health != "ok") | "\(.id) is \(.health), `\(.state)`: \(.note)"), "no pipeline")'
}

refuse_findings() {
    if reported 'all_findings | length > 0' >/dev/null; then flunk "false page $1: $(first_complaint)"; fi
}

# ask_servers TRUTH... sets `truth` to sound or broken.
ask_servers() {
    local status=0
    "$@" >"$out/truth" || status=$?
    if ((status > 1)) || [[ ! -s $out/truth ]]; then flunk "the servers did not tell the truth: $*"; fi
    if ((status == 0)); then truth=sound; else truth=broken; fi
}

await_soundness() {
    local end=$((SECONDS + 90))
    while ask_servers "$@" && [[ $truth == broken ]]; do
        ((SECONDS < end)) || flunk "could not be staged: the servers show that it is broken"
        sleep 1
    done
}

# Sets `check_exit`.
run_check() {
    check_exit=0
    highwater check --workspace "$out/workspace.json" --json "$@" >"$out/check.json" || check_exit=$?
    jq -e .health "$out/check.json" >/dev/null || flunk "highwater check exited $check_exit with no verdict"
}

# expect_calm [--for SECONDS] [--pipeline ID] [--state REGEX] -- TRUTH...
#
# Watches for that much longer (25 s). No finding may have opened at any time, the servers must show a sound pipeline,
# and in the end both the recording and `check` must say ok. --state is what the pipeline, or every one, must then be.
expect_calm() {
    local hold=25 pipeline='' state='.*' end
    while [[ $1 != -- ]]; do
        case $1 in
        --for) hold=$2 ;;
        --pipeline) pipeline=$2 ;;
        --state) state=$2 ;;
        *) flunk "no such option: $1" ;;
        esac
        shift 2
    done
    shift
    sleep "$hold"
    await_soundness "$@"
    run_check
    end=$((SECONDS + 30))
    local calm='[.pipelines[] | select($id == "" or .id == $id) | .state | test("^(\($state))$")] as $matches
        | .health == "ok" and ($matches | length > 0 and all)'
    while look && ! reported --arg id "$pipeline" --arg state "$state" "$calm" >/dev/null && ((SECONDS < end)); do :; done
    note_verdict "$pipeline"
    refuse_findings "on a sound pipeline"
    reported --arg id "$pipeline" --arg state "$state" "$calm" >/dev/null || flunk "it should be ok, and $state"
    ((check_exit == 0)) || flunk "check exits $check_exit on a sound pipeline"
    touch "$out/judged"
}

# note_verdict PIPELINE [RULE]
note_verdict() {
    reported --arg id "$1" --arg rule "${2:-}" '[.pipelines[] | select($id == "" or .id == $id)] as $rows
        | ($rows | map(.health) | max_by({ok: 0, unknown: 1, warning: 2, critical: 3}[.])) as $worst
        | [if $id == "" then .health else $worst // .health end, ($rows | map("`\(.state)`") | unique[]),
           ($rule | select(. != "") | "`\(.)`")] | join(", ")' >"$out/verdict"
}

# expect_finding --rule REGEX [OPTION...] -- TRUTH...
#
# A finding of that rule must open, and stay open with its pipeline never ok, while the servers show a broken pipeline.
#   --pipeline ID     whose finding it is; without this, any pipeline's or a whole source's
#   --severity REGEX  its severity
#   --cause REGEX     must match its cause and summary, in any letter case
#   --says REGEX      must match its summary, evidence, next step and commands
#   --never REGEX     must match that text in no open finding
#   --spares ID       a sound neighbour, which must have no finding
#   --within SECONDS  how long it may take (90)
#   --for SECONDS     how long it must then hold (10)
#   --check DURATION  `check --for` that long must not exit 0; `skip` where only a watcher with a memory can know
expect_finding() {
    local -A want=([rule]='' [pipeline]='' [severity]='.*' [cause]='' [says]='' [never]='' [spares]='' [within]=90 [for]=10
        [check]='')
    while [[ $1 != -- ]]; do
        [[ -v want[${1#--}] ]] || flunk "no such option: $1"
        want[${1#--}]=$2
        shift 2
    done
    shift
    rm -f "$out/judged"
    await_finding "$@"
    hold_finding "$@"
    touch "$out/judged"
}

# about_finding FILTER asks the last report, with `candidates` and `expected` as the caller of expect_finding wants them.
about_finding() {
    local key options=()
    for key in "${!want[@]}"; do options+=(--arg "$key" "${want[$key]}"); done
    reported "${options[@]}" 'def text: [.summary, .evidence, .next_step, (.commands | tostring)] | join(" ");
        def candidates: .findings[] | select($pipeline == "" or .pipeline == $pipeline);
        def ruled: select(.rule | test("^(\($rule))$"));
        def expected: candidates | ruled | select((.severity | test("^(\($severity))$"))
            and ("\(.cause // "") \(.summary)" | test($cause; "i")) and (text | test($says; "i")));'" $1"
}

note_finding() {
    local closest='first(expected, (candidates | ruled), candidates, .findings[])'
    about_finding "$closest | .summary" >"$out/cause" || true
    note_verdict "${want[pipeline]}" "$(about_finding "$closest | .rule" || true)"
}

await_finding() {
    until look && about_finding expected >/dev/null; do
        ((SECONDS - staged_at > want[within])) || continue
        note_finding
        ask_servers "$@"
        [[ $truth == broken ]] || flunk "could not be staged: the servers show that it is sound"
        about_finding '.health != "ok"' >/dev/null || flunk "false ok"
        about_finding 'candidates | ruled' >/dev/null || flunk "no finding of the rule ${want[rule]}"
        flunk "wrong severity, cause or advice: wanted ${want[severity]}, /${want[cause]}/ and /${want[says]}/"
    done
    echo "$((SECONDS - staged_at)) s" >"$out/detected"
    note_finding
}

hold_finding() {
    local end=$((SECONDS + want[for])) detected green
    detected=$(reported .time)
    # A slot may have the name of its connector.
    green='.health == "ok" or ([.pipelines[] | select(.id == $pipeline) | .health] | unique) == ["ok"]'
    case ${want[check]} in
    skip) check_exit=skipped ;;
    '') run_check ;;
    *) run_check --for "${want[check]}" ;;
    esac
    while look; do
        if about_finding "$green" >/dev/null; then break; fi
        ((SECONDS < end)) || break
    done
    ask_servers "$@"
    [[ $truth == broken ]] || flunk "could not be staged: the servers show that it is sound"
    if about_finding "$green" >/dev/null; then flunk "false ok: it went back to ok while still broken"; fi
    about_finding expected >/dev/null || flunk "the finding ended, or changed its cause, while still broken"
    if about_finding ".past_findings[] | ruled | select((\$pipeline == \"\" or .pipeline == \$pipeline)
        and .ended > \"$detected\")" >/dev/null; then flunk "the finding ended and opened again"; fi
    if about_finding '.findings[] | select($never != "" and (text | test($never; "i")))' >/dev/null; then
        flunk "a finding says /${want[never]}/"
    fi
    if about_finding 'all_findings[] | select($spares != "" and .pipeline == $spares)' >/dev/null; then
        flunk "false page for ${want[spares]}, which is sound"
    fi
    [[ $check_exit != 0 ]] || flunk "false ok: check exits 0"
}

# expect_recovery TRUTH... follows a repair. Once the servers show a sound pipeline, every finding must end.
expect_recovery() {
    local during end
    during=$(cat "$out/truth")
    await_soundness "$@"
    echo "$during; after the repair, $(cat "$out/truth")" >"$out/truth"
    # A reset shows as a rewind for a minute.
    end=$((SECONDS + 100))
    until look && reported '.health == "ok" and .findings == []' >/dev/null; do
        ((SECONDS < end)) || flunk "not ok after the repair: $(first_complaint)"
    done
}
