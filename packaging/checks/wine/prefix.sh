# shellcheck shell=bash disable=SC2154,SC2034
# A Windows 10 of Wine's in $WINEPREFIX, and Highwater's installer in it.

build=$root/build/windows-cross
# shellcheck source=packaging/facts.sh
source "$root/packaging/facts.sh"
installer=$root/build/dist/highwater-$version-windows-x64.exe
installed="$WINEPREFIX/drive_c/Program Files/Highwater"
profile=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Local/highwater

export WINEARCH=win64 WINEDEBUG=-all
# Wine would otherwise offer to download .NET and a browser, and add entries to this machine's own menus.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
# Highwater would keep its files there, and not in the Windows profile.
unset XDG_CONFIG_HOME XDG_DATA_HOME

make_prefix() {
    mkdir -p "$WINEPREFIX"
    # Wine links Documents and Desktop to those in $HOME.
    HOME=$WINEPREFIX wine wineboot --init
    wine winecfg -v win10
    # They stand in for Segoe UI and Consolas, which Wine lacks.
    dpkg-query --listfiles fonts-inter fonts-jetbrains-mono fonts-dejavu-core |
        grep -E '/(Inter-(Regular|SemiBold|Bold)|JetBrainsMono-Regular|DejaVuSans)\.[ot]tf$' |
        xargs cp --target-directory "$WINEPREFIX/drive_c/windows/Fonts"
    wineserver --wait
}

install_silently() {
    wine "$installer" /S
}

# windows_path FILE
windows_path() {
    echo "Z:${1//\//\\}"
}
