# shellcheck shell=bash disable=SC2154
# Debian's Prometheus. It scrapes the lab's brokers and its workers' exporters if they are up,
# and nodes 1 to 3 of the stand-in cluster at
# $HIGHWATER_LAB_SCRAPE (host:port) if that is set. It starts with the samples in the OpenMetrics file $HIGHWATER_LAB_PAST.
# With $HIGHWATER_LAB_HUB (host:port) it scrapes that hub too, with the token in DIR/hub.token and the certificate DIR/hub.crt.
# Of the brokers' series only `up` keeps the label `site`.
# The package is unpacked rather than installed, since installing it starts a service on every interface.

prometheus_root=$cache/prometheus

prometheus_fetch() (
    [[ -x $prometheus_root/usr/bin/prometheus ]] && exit
    mkdir -p "$prometheus_root"
    cd "$prometheus_root" || exit
    { apt-get download prometheus || { apt-get update --quiet=2 && apt-get download prometheus; }; } >&2 &&
        dpkg-deb --extract prometheus_*.deb . && rm prometheus_*.deb
)

prometheus_start() {
    local brokers=() workers='' name
    for name in connect worker-1 worker-2; do
        if [[ -n ${HIGHWATER_LAB_EXPORTER:-} && -f $dir/$name.pid ]]; then workers+="127.0.0.1:$(port "$name-metrics") "; fi
    done
    if [[ -f $dir/kafka-2.pid ]]; then brokers=("127.0.0.1:$(port kafka-metrics)" "127.0.0.1:$(port kafka-2-metrics)"); fi
    jq -n --arg cluster "${HIGHWATER_LAB_SCRAPE:-}" --arg hub "${HIGHWATER_LAB_HUB:-}" --arg workers "${workers% }" '{scrape_configs: [
        {job_name: "connect", scrape_interval: "3s", static_configs: [{targets: ($workers | split(" "))}]},
        (select($hub != "") | {job_name: "highwater", scrape_interval: "1s", scheme: "https", tls_config: {ca_file: "hub.crt"},
            authorization: {credentials_file: "hub.token"}, static_configs: [{targets: [$hub]}]}),
        {job_name: "kafka", scrape_interval: "5s", static_configs: [{targets: $ARGS.positional, labels: {site: "lab"}}],
            metric_relabel_configs: [{action: "labeldrop", regex: "site"}]},
        {job_name: "crdb", scrape_interval: "1s", metrics_path: "/_status/vars", static_configs: [
            select($cluster != "") | range(1; 4) | {targets: [$cluster], labels: {instance: "n\(.)", __param_remote_node_id: "\(.)"}}]}]}' \
        --args "${brokers[@]}" >"$dir/prometheus.yml"
    if [[ -n ${HIGHWATER_LAB_PAST:-} ]]; then
        "$prometheus_root/usr/bin/promtool" tsdb create-blocks-from openmetrics "$HIGHWATER_LAB_PAST" "$dir/prometheus" \
            >>"$dir/prometheus.log" || return
    fi
    launch prometheus "$prometheus_root/usr/bin/prometheus" --config.file "$dir/prometheus.yml" \
        --storage.tsdb.path "$dir/prometheus" --web.listen-address "127.0.0.1:$(port prometheus)"
    await prometheus http "http://127.0.0.1:$(port prometheus)/-/ready"
}
