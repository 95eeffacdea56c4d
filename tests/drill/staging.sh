# shellcheck shell=bash disable=SC2154
# What a drill stages its incident with, besides the lab's own functions. The lab is in $dir, and the drill's files in $out.

undo=()

# lab COMMAND [ARGUMENT...] is tests/lab/lab on this group's folder.
lab() {
    "$here/lab" "$1" "$dir" "${@:2}"
}

# address NAME prints an entry of lab.json.
address() {
    jq -er --arg name "$1" '.[$name]' "$dir/lab.json"
}

note_failure() {
    [[ -s $out/failure ]] || echo "$*" >"$out/failure"
}

# flunk REASON ends the drill as failed.
flunk() {
    note_failure "$*"
    exit 1
}

# afterwards COMMAND... runs when the drill ends, however it ends, last first. It leaves the lab fit for the next drill.
afterwards() {
    undo=("$(printf '%q ' "$@")" "${undo[@]}")
}

tidy_up() {
    local step
    trap - ERR
    set +e
    for step in "${undo[@]}"; do (eval "$step"); done
}

# eventually SECONDS COMMAND... waits until the command succeeds.
eventually() {
    local limit=$1 end=$((SECONDS + $1))
    shift
    until "$@" >/dev/null; do
        ((SECONDS < end)) || flunk "could not be staged: waited $limit s for $*"
        sleep 1
    done
}

# keep_doing NAME SECONDS COMMAND... repeats a command with that pause, until `stop_doing NAME` or the drill's end, and
# for 15 minutes at most. The command may fail, as a write does while its server is down.
keep_doing() {
    launch "loop-$1" repeat "${@:2}"
    afterwards stop_doing "$1"
}

repeat() {
    local end=$((SECONDS + 900))
    trap - ERR
    trap exit TERM
    while ((SECONDS < end)); do
        "${@:2}" || true
        sleep "$1"
    done
}

stop_doing() {
    stop_server "loop-$1" TERM
}
