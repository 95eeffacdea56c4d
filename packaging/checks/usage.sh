# shellcheck shell=bash disable=SC2154
# What a user does with the Highwater that is installed in the root $system. $label names its logs and pictures.

# healthy FILE: the JSON of check or report shows the broker as read and well.
healthy() {
    jq --exit-status '.sources[0].health == "ok" and .pipelines[0].state == "healthy"' "$1" >/dev/null ||
        fail "$1 does not show a healthy broker: $(cat "$1")"
}

holds_history() {
    as_tester highwater report "$1" --format json >"$out/$label-report.json" || fail "$1 cannot be reported on"
    healthy "$out/$label-report.json"
}

# The workspace names no authority, so only the host's list can make the difference.
trust_through_the_host() {
    local status=0
    as_tester highwater check --workspace workspace.json --json >"$out/$label-untrusted.json" || status=$?
    ((status == 3)) || fail "with an unknown certificate authority, check exited $status, not 3"
    contains "$out/$label-untrusted.json" certificate
    install -m 644 "$scratch/authority.crt" "$system/usr/local/share/ca-certificates"
    logged authority as_administrator update-ca-certificates
    as_tester highwater check --workspace workspace.json --json >"$out/$label-check.json" || fail "check exited $?"
    healthy "$out/$label-check.json"
}

# open_window NAME ARGUMENT... sets $program and $window.
open_window() {
    complaints=$out/$label-$1.log picture=$out/$label-$1.png
    shift
    become_tester DISPLAY="$DISPLAY" highwater "$@" >"$complaints" 2>&1 &
    program=$!
    window=$(timeout 90 xdotool search --sync --onlyvisible --all --pid "$program" --name Highwater | sed -n 1p) ||
        fail "no window opened: $(cat "$complaints")"
}

# A window that has not painted has few colours.
painted() {
    xwd -silent -id "$window" | xwdtopnm | pnmdepth 255 >"$scratch/window.ppm"
    (($(ppmhist -noheader "$scratch/window.ppm" | wc -l) > 400))
}

close_window() {
    eventually "the window to paint" painted
    pnmtopng "$scratch/window.ppm" >"$picture"
    xdotool windowfocus --sync "$window" key ctrl+q
    eventually "Ctrl+Q to end the program" ended "$program"
    wait "$program" || fail "the window exited $?: $(cat "$complaints")"
    [[ ! -s $complaints ]] || fail "the window complained: $(cat "$complaints")"
}

watch_in_the_window() {
    local before plugin kept
    before=$(polls)
    open_window live --workspace workspace.json
    eventually "the window to poll" polled_since "$before"
    sed -n "s|^[^/]*$system||p" "/proc/$program/maps" | sort -u >"$out/$label-loaded.txt"
    close_window
    for plugin in xcb opensslbackend svgicon sqlite; do contains "$out/$label-loaded.txt" "/libq$plugin.so"; done
    contains "$out/$label-loaded.txt" /Inter-Regular.
    kept=("$system"/home/tester/.local/share/highwater/history/*.highwater)
    holds_history "${kept[0]#"$system"}"
}

record_and_replay() {
    logged "$label-record" as_tester highwater record --workspace workspace.json --output recorded.highwater --for 3s
    holds_history recorded.highwater
    open_window replay recorded.highwater
    close_window
}

# The broker stands in for a server that is no PostgreSQL, which is enough to make libpq load.
record_without_window_libraries() {
    local address=${broker_url#*://}
    jq --null-input --arg url "postgres://tester@${address%%/*}/shop" \
        '{version: 1, sources: [{name: "pg", type: "postgres", url: $url}]}' |
        install -m 644 /dev/stdin "$system/home/tester/slots.json"
    become_tester highwater record --workspace slots.json --output slots.highwater >"$out/$label-slots.log" 2>&1 &
    program=$!
    eventually "the recording to begin" grep -q Recording "$out/$label-slots.log"
    eventually "record to load libpq" grep -q /libpq "/proc/$program/maps"
    if grep -q libQt6Gui "/proc/$program/maps"; then fail "the $label's record has loaded the window's libraries"; fi
    kill -TERM "$program"
    wait "$program" || fail "record exited $?: $(cat "$out/$label-slots.log")"
}

use_highwater() {
    label=$1
    jq --null-input --arg url "$broker_url" '{version: 1, name: "package check", poll_interval: "1s",
        sources: [{name: "kafka", type: "kafka", cleaner_threads: 1, brokers: [{name: "1", metrics_url: $url}]}]}' |
        install -m 644 /dev/stdin "$system/home/tester/workspace.json"
    [[ $(as_tester highwater --version) == "highwater $version" ]] || fail "the $label's program does not give its version"
    install "$checks/demo" "$system/usr/local/bin/check-demo"
    logged "$label-demo" as_tester check-demo highwater
    trust_through_the_host
    watch_in_the_window
    record_and_replay
    record_without_window_libraries
}

# record_as_the_unit_does UNIT_FILE runs the unit's command twice, and stops it as systemd would.
record_as_the_unit_does() {
    local command before
    read -ra command < <(sed -n 's/^ExecStart=//p' "$system$1")
    install -D -m 644 "$system/home/tester/workspace.json" "$system/etc/highwater/workspace.json"
    logged unit-command as_administrator install -d -o tester /var/lib/highwater
    for _ in started restarted; do
        before=$(polls)
        become_tester "${command[@]}" >>"$out/unit-command.log" 2>&1 &
        program=$!
        eventually "the unit's command to poll" polled_since "$before"
        kill -TERM "$program"
        eventually "SIGTERM to end the recording" ended "$program"
        wait "$program" || fail "the unit's command exited $?: $(cat "$out/unit-command.log")"
    done
    holds_history "${command[-1]}"
}
