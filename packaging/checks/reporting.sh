# shellcheck shell=bash disable=SC2034
# How a check says what went wrong. It gets an empty folder of its own in $out, named for its script or $check_name.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C.UTF-8
checks=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$checks/../.." && pwd)
check_name=${check_name:-${0##*/}}
out=$root/build/package-checks/$check_name
rm -rf "$out"
mkdir -p "$out"

fail() {
    echo "$check_name: $*" >&2
    exit 1
}

# contains FILE TEXT
contains() {
    grep -qF -- "$2" "$1" || fail "$1 lacks \"$2\". It ends: $(tail -c 1500 "$1")"
}

# logged NAME COMMAND... shows the command's output only if it fails.
logged() {
    local log=$out/$1.log
    shift
    "$@" >>"$log" 2>&1 || fail "$* failed: $(tail -n 30 "$log")"
}
