# shellcheck shell=bash
# Gets the libraries that this system's own packages cannot supply, and keeps them in $cache: from the files that
# sources.txt pins, or from conda-forge.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/highwater
pinned_sources=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/sources.txt

system_release() {
    sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# The mirror that apt uses for this machine's release.
system_mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI)' "Release: $(system_release)" 'Identifier: Packages' 'Component: main' | sed -n 1p
}

debian_mirror() {
    local mirror=${HIGHWATER_DEBIAN_MIRROR:-}
    if [[ -z $mirror ]] && grep -qx ID=debian /etc/os-release; then mirror=$(system_mirror); fi
    if [[ -z $mirror ]]; then
        echo "apt knows no Debian mirror. Run apt-get update, or name one in HIGHWATER_DEBIAN_MIRROR." >&2
        return 1
    fi
    echo "${mirror%/}"
}

# pin NAME prints that line of sources.txt.
pin() {
    grep "^$1 " "$pinned_sources"
}

# unpack NAME FOLDER fetches a pinned file unless it is in the cache, verifies it, and unpacks it into an empty FOLDER.
unpack() {
    local checksum path file mirror
    read -r _ checksum path < <(pin "$1")
    file=$cache/sources/${path##*/}
    if ! sha256sum --check --status <<<"$checksum $file" 2>/dev/null; then
        mirror=$(debian_mirror)
        mkdir -p "$cache/sources"
        rm -f "$file"
        if ! /usr/lib/apt/apt-helper -o APT::Sandbox::User="$(id -un)" download-file "$mirror/pool/main/$path" "$file" "SHA256:$checksum"; then
            echo "Debian may have replaced $path. docs/developers/releasing.md says how to pin its successor." >&2
            return 1
        fi
    fi
    rm -rf "$2"
    mkdir -p "$2"
    if [[ $file == *.deb ]]; then
        dpkg-deb --extract "$file" "$2"
    else
        tar --extract --file "$file" --directory "$2" --strip-components=1 --no-same-owner
    fi
}

# build_library NAME RECIPE runs the function RECIPE in NAME's unpacked source, to install it into $prefix. It does
# nothing if the same source and recipe are installed already, and takes up a build that was interrupted.
build_library() {
    local name=$1 recipe=$2 key status
    local work=${prefix:?}/work/$name log=$prefix/logs/$name.log stamp=$prefix/built/$name
    key=$({ pin "$name" && declare -f "$recipe"; } | sha256sum)
    if [[ -f $stamp && $(<"$stamp") == "$key" ]]; then return; fi

    echo "Building $name in $prefix" >&2
    mkdir -p "$prefix/logs" "$prefix/built"
    if [[ $(cat "$work/.unpacked" 2>/dev/null) != "$(pin "$name")" ]]; then
        unpack "$name" "$work" >&2
        pin "$name" >"$work/.unpacked"
    fi
    # As the left side of || the recipe would carry on after a failed command.
    set +e
    (
        set -e
        cd "$work"
        "$recipe"
    ) >"$log" 2>&1
    status=$?
    set -e
    if ((status != 0)); then
        tail -n 40 "$log" >&2
        echo "$name did not build. The whole log is $log" >&2
        return 1
    fi
    rm -rf "$work"
    echo "$key" >"$stamp"
}

# keep_licence PORT FILE... files a library's licence where vcpkg would, which is where licences.cmake looks.
keep_licence() {
    mkdir -p "$prefix/share/$1"
    tail --lines=+1 "${@:2}" >"$prefix/share/$1/copyright"
}

# from_conda FOLDER PACKAGE... makes FOLDER hold those packages of conda-forge.
from_conda() {
    local folder=$1
    shift
    if [[ $(cat "$folder/.packages" 2>/dev/null) == "$*" ]]; then return; fi
    if ! command -v micromamba >/dev/null; then
        echo "Put micromamba on the PATH, to fetch $* with." >&2
        return 1
    fi
    echo "Fetching $*" >&2
    rm -rf "$folder"
    micromamba create --quiet --yes --root-prefix "$cache/lab/mamba" --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
    echo "$*" >"$folder/.packages"
}
