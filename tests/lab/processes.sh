# shellcheck shell=bash disable=SC2154
# Ports and processes of the lab in $dir. A server is only ever ended by the id recorded when it started.

fail() {
    echo "lab: $*" >&2
    exit 1
}

# Prints NAME's port, choosing one on first use. The range is below the kernel's ephemeral ports. Labs that start at
# the same time share the folder $HIGHWATER_LAB_PORTS, so that no two choose one port.
port() {
    local file=$dir/ports/$1 claims=${HIGHWATER_LAB_PORTS:-$dir/ports/claims} candidate
    [[ -s $file ]] || mkdir -p "$dir/ports" "$claims"
    while [[ ! -s $file ]]; do
        candidate=$((20000 + SRANDOM % 12000))
        if ! grep -qsi ":$(printf %04x "$candidate") " /proc/net/tcp /proc/net/tcp6 &&
            mkdir "$claims/$candidate" 2>/dev/null; then
            echo "$candidate" >"$file"
        fi
    done
    cat "$file"
}

# conda_fetch PREFIX PACKAGE
conda_fetch() {
    [[ -f $1/fetched ]] && return
    command -v micromamba >/dev/null || fail "$2 comes from conda-forge: put micromamba on the PATH"
    rm -rf "$1"
    MAMBA_ROOT_PREFIX=$cache/mamba micromamba create --quiet --yes --prefix "$1" \
        --override-channels --channel conda-forge "$2" >&2 && touch "$1/fetched"
}

# debian_fetch FOLDER PACKAGE unpacks a server rather than installing it, which would start it on every interface.
debian_fetch() (
    [[ -f $1/fetched ]] && exit
    mkdir -p "$1"
    cd "$1" || exit
    { apt-get download "$2" || { apt-get update --quiet=2 && apt-get download "$2"; }; } >&2 &&
        dpkg-deb --extract "$2"_*.deb . && rm "$2"_*.deb && touch fetched
)

launch() {
    local name=$1
    shift
    "$@" </dev/null >>"$dir/$name.log" 2>&1 &
    echo $! >"$dir/$name.pid"
}

alive() {
    local state
    state=$(ps -o stat= -p "$1") && [[ $state != Z* ]]
}

# Waits until the command succeeds, while server NAME lives.
await() {
    local name=$1 end=$((SECONDS + 180))
    shift
    until "$@" >/dev/null 2>&1; do
        if ((SECONDS > end)) || ! alive "$(cat "$dir/$name.pid")"; then
            tail -n 30 "$dir/$name.log" >&2
            fail "$name did not become ready"
        fi
        sleep 0.2
    done
}

stop_server() {
    local file=$dir/$1.pid pid end=$((SECONDS + 20))
    [[ -f $file ]] || return 0
    pid=$(cat "$file")
    kill "-$2" "$pid" 2>/dev/null || true
    while alive "$pid"; do
        if ((SECONDS > end)); then kill -KILL "$pid" 2>/dev/null || true; fi
        sleep 0.1
    done
    rm "$file"
}

stop_all() {
    local file name
    for file in "$dir"/*.pid; do
        name=$(basename "$file" .pid)
        case $name in
        postgres) stop_server "$name" QUIT ;;
        couch-*) stop_server "$name" TERM ;;
        *) stop_server "$name" KILL ;;
        esac
    done
}

http() {
    curl --silent --show-error --fail --noproxy '*' --max-time 30 -H 'Content-Type: application/json' "$@"
}
