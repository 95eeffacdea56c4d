# shellcheck shell=bash disable=SC2154
# Minimal installations of the distribution, and running things in them. Mounts exist only for the command that needs
# them, so removing a root can never reach outside it.

# shellcheck source=packaging/libraries.sh
source "$checks/../libraries.sh"

# bootstrap DIR [RELEASE] installs that release of this machine's distribution, or its own, from its apt mirror.
bootstrap() {
    local release=${2:-$(system_release)} mirror
    mirror=$(system_mirror)
    [[ $mirror ]] || fail "apt knows no mirror: run apt-get update"
    logged debootstrap unshare --mount debootstrap --variant=minbase --include=ca-certificates \
        --components="$(if grep -qx ID=ubuntu /etc/os-release; then echo main,universe; else echo main; fi)" \
        "$release" "$1" "$mirror"
    cp /etc/hosts "$1/etc/hosts"
    apt-config dump | sed -nE '/^Acquire::(Check-|https?::Proxy)/p' >"$1/etc/apt/apt.conf.d/90host"
    echo 'Acquire::Retries "3";' >>"$1/etc/apt/apt.conf.d/90host"
    echo force-unsafe-io >"$1/etc/dpkg/dpkg.cfg.d/unsafe-io"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$1/usr/sbin/policy-rc.d"
    chroot "$1" useradd --create-home --no-user-group tester
}

# enter USER COMMAND... replaces this shell with the command, in the root $system.
enter() {
    local user=$1
    shift
    # shellcheck disable=SC2016
    exec unshare --mount sh -ec 'mount --rbind /proc "$0/proc"; mount --rbind /dev "$0/dev"; exec chroot "$@"' \
        "$system" --userspec="$user" "$system" env --ignore-environment --chdir=/home/tester "$@"
}

as_administrator() (
    enter root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
        http_proxy="${http_proxy:-}" https_proxy="${https_proxy:-}" "$@"
)

become_tester() {
    enter tester PATH=/usr/local/bin:/usr/bin HOME=/home/tester LANG=C.UTF-8 "$@"
}

as_tester() (become_tester "$@")
