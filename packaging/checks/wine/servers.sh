# shellcheck shell=bash disable=SC2154
# The lab that the Windows program is tried on: CouchDB over HTTPS, Kafka and PostgreSQL with logins over TLS, and Debezium.

lab=$scratch/lab
# Its name is one that only UTF-8 can pass as an argument.
documents="$scratch/Zoë's 文件"

# in_lab FUNCTION ARGUMENT... calls one of the lab's own functions.
in_lab() (
    # shellcheck disable=SC2034
    dir=$lab
    # shellcheck source=/dev/null
    source "$root/tests/lab/lab"
    "$@"
)

# The lab's own CouchDB servers speak plain HTTP. This one gets the certificate that Kafka has.
add_https_to_couchdb() {
    in_lab stop_server couch-a TERM
    cat >>"$lab/couch-a/local.ini" <<INI
[ssl]
enable = true
port = $(in_lab port couch-tls)
cert_file = $lab/kafka.crt
key_file = $lab/kafka.key
INI
    in_lab couchdb_start couch-a
}

# Leaves $documents/lab.json, a workspace that reads every server through TLS where it can.
start_lab() {
    [[ -d $lab ]] && return
    need live
    # PostgreSQL runs as a user of its own.
    chmod go+x "$scratch"
    logged lab "$root/tests/lab/lab" start "$lab" couchdb debezium
    logged lab add_https_to_couchdb
    "$root/tests/lab/lab" load "$lab" 1800 >>"$out/lab.log" 2>&1 &
    load=$!
    mkdir -p "$documents"
    cp "$lab/kafka.crt" "$documents/authority.crt"
    cp "$lab/couch.pass" "$documents/password"
    cp "$lab/postgres/server.crt" "$documents/postgres.crt"
    logged lab in_lab postgres_sql "CREATE ROLE monitor LOGIN PASSWORD '$(<"$documents/password")' IN ROLE pg_monitor"
    jq --arg https "https://127.0.0.1:$(in_lab port couch-tls)" '
        {password_file: "password", ca_file: "authority.crt"} as $secured
        | ({url: $https, username: "admin"} + $secured) as $couch
        | {version: 1, name: "lab", poll_interval: "1s", sources: [
            ({name: "couch", type: "couchdb", endpoints: [{match: .["couch-a"]} + $couch]} + $couch),
            {name: "couch-b", type: "couchdb", url: .["couch-b"], username: "admin", password_file: "password"},
            {name: "cdc", type: "debezium", connect_url: .connect, jolokia_url: .jolokia,
                kafka: ({bootstrap: .["kafka-tls"], topic: "cdc-notifications", security_protocol: "sasl_ssl",
                    sasl_mechanism: "SCRAM-SHA-512", username: "monitor"} + $secured)},
            {name: "kafka", type: "kafka", kafka: {bootstrap: .kafka}, cleaner_threads: 1,
                brokers: [{name: "1", jolokia_url: .["kafka-jolokia"]}]},
            {name: "pg", type: "postgres", url: "postgres://\(.postgres)/postgres", username: "monitor",
                password_file: "password", ca_file: "postgres.crt"}]}' \
        "$lab/lab.json" >"$documents/lab.json"
    eventually "the lab's replication to run" in_lab couch couch-a _scheduler/docs/_replicator/orders-push
}

stop_lab() {
    [[ -d $lab ]] || return 0
    if [[ ${load:-} ]]; then kill "$load" 2>/dev/null || true; fi
    "$root/tests/lab/lab" stop "$lab"
    rm -rf "$lab"
}
