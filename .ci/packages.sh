# shellcheck shell=bash
# The system packages that ./dev needs, by purpose, under their Debian and Ubuntu names.

packages_for() {
    case $1 in
    build)
        echo g++ cmake ninja-build ccache pkgconf ca-certificates openssl libgl-dev libexpected-dev librdkafka-dev libpq-dev libssl-dev \
            qt6-base-dev qt6-charts-dev qt6-svg-dev qt6-qpa-plugins libboost-dev \
            qcoro-qt6-dev qtkeychain-qt6-dev libqt6sql6-sqlite libzstd-dev libdeflate-dev libjemalloc-dev fonts-dejavu-core
        ;;
    bench) echo xvfb xauth ;;
    klag) echo make libsasl2-dev libcurl4-openssl-dev liblz4-dev zlib1g-dev ;;
    deb) echo dpkg-dev file fonts-inter ;;
    package) echo dpkg-dev file patchelf zlib1g-dev qt6-wayland libsecret-1-0 fonts-inter fonts-jetbrains-mono ;;
    package-checks)
        echo lintian appstream desktop-file-utils man-db zsh fish jq nsis g++-mingw-w64-x86-64-posix icoutils icnsutils \
            python3 shellcheck
        ;;
    roots) echo debootstrap util-linux mount git jq openssl python3 xvfb xdotool x11-apps netpbm ;;
    windows) echo cmake ninja-build ccache pkgconf make gcc perl tcl bison flex xz-utils bzip2 nsis g++-mingw-w64-x86-64-posix ;;
    wine) echo wine wine64 fonts-wine fonts-inter fonts-jetbrains-mono fonts-dejavu-core jq openssl xvfb xdotool x11-apps netpbm ;;
    newest-qt) echo jq ;;
    macos-lint) echo clang-19 jq python3-pip unzip ;;
    icons) echo librsvg2-bin icoutils icnsutils ;;
    clang) echo clang-19 ;;
    fuzz) echo clang-19 libclang-rt-19-dev ;;
    lint) echo clang-format-19 clang-tidy-19 shellcheck jq ;;
    live)
        # MariaDB's core packages hold the programs, and no service.
        echo default-jdk-headless maven postgresql mariadb-server-core mariadb-client-core gnome-keyring dbus-daemon \
            dbus-bin kcat curl jq procps util-linux
        ;;
    esac
}

# Some releases have these as packages of their own, and Highwater builds without the rest.
extras_for() {
    if [[ $1 == build ]]; then echo libqt6opengl6-dev qt6-svg-plugins libsecret-1-0 fonts-inter fonts-jetbrains-mono mold; fi
}

installed() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

available() {
    [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need PURPOSE... installs what is missing.
need() {
    local purpose package wanted=() extras=() missing=()
    for purpose; do
        read -ra wanted <<<"${wanted[*]:-} $(packages_for "$purpose")"
        read -ra extras <<<"${extras[*]:-} $(extras_for "$purpose")"
    done
    if ! command -v apt-get >/dev/null; then
        printf 'This system has no apt. If the build fails, install its equivalents of:\n    %s\n' "${wanted[*]}" >&2
        return
    fi
    for package in "${wanted[@]}"; do
        installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        printf 'There is no sudo here. As root, run:\n    apt-get install %s\n' "${missing[*]}" >&2
        return 1
    fi
    echo "Installing ${missing[*]}" >&2
    as_root apt-get update --quiet=2 >&2
    for package in "${extras[@]}"; do
        if available "$package"; then missing+=("$package"); fi
    done
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet=2 --no-install-recommends "${missing[@]}" >&2
}
