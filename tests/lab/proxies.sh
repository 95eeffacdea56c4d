# shellcheck shell=bash disable=SC2154
# Debian's microsocks as `socks`, and its tinyproxy as `tinyproxy`, which wants the user `lab` and the password `proxysecret`.

proxies_fetch() {
    debian_fetch "$cache/microsocks" microsocks && debian_fetch "$cache/tinyproxy" tinyproxy-bin
}

is_listening() {
    : <>"/dev/tcp/127.0.0.1/$(port "$1")"
}

proxies_start() {
    printf 'Listen 127.0.0.1\nPort %s\nBasicAuth lab proxysecret\nLogLevel Connect\n' "$(port tinyproxy)" >"$dir/tinyproxy.conf"
    launch socks "$cache/microsocks/usr/bin/microsocks" -i 127.0.0.1 -p "$(port socks)"
    launch tinyproxy "$cache/tinyproxy/usr/bin/tinyproxy" -d -c "$dir/tinyproxy.conf"
    await socks is_listening socks && await tinyproxy is_listening tinyproxy
}
