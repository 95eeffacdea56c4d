# shellcheck shell=bash disable=SC2154
# Installing $tarball and $deb into the clean roots $scratch/tarball and $scratch/deb, and using them there.

# shellcheck source=packaging/checks/clean_root.sh
source "$checks/clean_root.sh"
# shellcheck source=packaging/checks/surroundings.sh
source "$checks/surroundings.sh"
# shellcheck source=packaging/checks/usage.sh
source "$checks/usage.sh"

try_tarball() {
    local folder="/opt/a folder with spaces"
    system=$scratch/tarball
    [[ -z $(find "$system/usr" -name 'libQt*' -o -name 'libX11*' -o -name '*.[ot]tf') ]] || fail "the root is not bare"
    mkdir "$system$folder"
    tar --extract --file "$tarball" --directory "$system$folder"
    ln -s "$folder/$bundle/highwater" "$system/usr/local/bin"
    use_highwater tarball
    contains "$system$folder/$bundle/usr/share/doc/highwater/licences/bundled/SOURCES.txt" qt6-base=
    logged librdkafka python3 "$checks/kafka_client.py" "$system$folder/$bundle/usr/lib/librdkafka.so.1"
    if grep -E '^/usr/lib/.*\.so' "$out/tarball-loaded.txt" | grep -vE '/(ld-linux.*|lib(c|m|resolv|gcc_s|stdc\+\+))\.so'; then
        fail "the tarball's program loaded those libraries from the host"
    fi
}

try_deb() {
    local file left examples=/usr/share/doc/highwater/examples
    system=$scratch/deb
    install -m 644 "$deb" "$system/tmp/highwater.deb"
    logged apt as_administrator apt-get update
    logged apt as_administrator apt-get install --yes --no-install-recommends /tmp/highwater.deb
    use_highwater deb
    record_as_the_unit_does "$examples/highwater-record.service"

    logged apt as_administrator apt-get install --yes --no-install-recommends systemd shared-mime-info libglib2.0-bin
    as_administrator systemd-analyze verify --man=no "$examples/highwater-record.service" >"$out/unit.log" 2>&1 || true
    [[ ! -s $out/unit.log ]] || fail "$(cat "$out/unit.log")"
    as_tester cp recorded.highwater no-extension
    for file in recorded.highwater no-extension; do
        as_tester gio info --attributes=standard::content-type $file >"$out/type.txt"
        contains "$out/type.txt" application/x-highwater-incident
    done

    logged apt as_administrator dpkg --purge highwater
    # The unit's workspace is the administrator's own file, which a purge must leave.
    rm "$system/etc/highwater/workspace.json"
    rmdir "$system/etc/highwater"
    left=$(find "$system/usr" "$system/etc" -iname '*highwater*')
    [[ -z $left ]] || fail "purging the package left files behind: $left"
}
