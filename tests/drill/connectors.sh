# shellcheck shell=bash disable=SC2154
# Connectors for the Debezium drills, and their truth. One word names a connector's database and its topic prefix, and
# so its pipeline. Connect knows it as WORD-source, since the two names often differ in production.

# The worker whose REST API is used.
rest_worker=connect
declare -A engine_of=()

rest() {
    worker "$rest_worker" "$@"
}

# sql DATABASE STATEMENT
sql() {
    if [[ ${engine_of[$1]} == mariadb ]]; then mariadb_sql "USE $1; $2"; else postgres_sql "$2" "$1"; fi
}

# insert DATABASE COUNT [TABLE]
insert() {
    local numbers="generate_series(1, $2)"
    if [[ ${engine_of[$1]} == mariadb ]]; then numbers=seq_1_to_$2; fi
    sql "$1" "INSERT INTO ${3:-orders} (item) SELECT 'item' FROM $numbers"
}

keep_writing() {
    keep_doing "$1" 1 insert "$1" "${2:-5}"
}

# topic_of DATABASE [TABLE]
topic_of() {
    if [[ ${engine_of[$1]} == mariadb ]]; then echo "$1.$1.${2:-orders}"; else echo "$1.public.${2:-orders}"; fi
}

# Prints the keys in a topic. Those of a dead broker are read from its disk, and a topic that is not there has none.
keys_in() {
    [[ -d $dir/kafka/$1-0 ]] || return 0
    if [[ -f $dir/kafka.pid ]]; then
        timeout 60 kcat -b "$(address kafka)" -C -t "$1" -e -q -X fetch.wait.max.ms=10 -f '%k\n'
    else
        grep -aoh '{"id":[0-9]*}' "$dir/kafka/$1-0"/*.log
    fi
}

# compare_rows DATABASE TABLE WORDS COMMAND... holds the table's ids against the keys that the command prints 3 s later.
compare_rows() {
    local rows arrived
    sql "$1" "SELECT id FROM $2" | sort >"$out/rows" || return 2
    sleep 3
    "${@:4}" | tr -dc '0-9\n' | sort -u >"$out/keys" || return 2
    rows=$(wc -l <"$out/rows")
    arrived=$(comm -12 "$out/rows" "$out/keys" | wc -l)
    echo "$arrived of $rows rows $3"
    ((arrived == rows))
}

# delivered DATABASE [TABLE] is the truth about a connector.
delivered() {
    compare_rows "$1" "${2:-orders}" "in the topic" keys_in "$(topic_of "$@")"
}

# delivered_of ROWS DATABASE is the same, for a database that was counted before it could no longer be asked.
delivered_of() {
    local arrived
    arrived=$(keys_in "$(topic_of "$2")" | sort -u | wc -l) || return 2
    echo "$arrived of $1 rows in the topic"
    ((arrived >= $1))
}

# sunk DATABASE is the truth about its sink.
sunk() {
    compare_rows "$1" orders "in the sink's file" cat "$out/sunk.keys"
}

# configure CONNECTOR JSON
configure() {
    eventually 90 rest "connectors/$1/config" -X PUT --data "$2"
}

has_stopped() {
    rest "connectors/$1/status" | jq -e '.connector.state == "STOPPED" and .tasks == []'
}

stop_connector() {
    eventually 60 rest "connectors/$1/stop" -X PUT
    eventually 60 has_stopped "$1"
}

is_deleted() {
    rest "connectors/$1" -X DELETE || true
    rest connectors | jq -e --arg name "$1" 'index($name) == null'
}

# The logs are moved to the drill's folder, or the next drill would read of connectors that have since been deleted.
take_logs() {
    local log
    for log in "$dir"/connect.log "$dir"/worker-?.log; do
        [[ -f $log ]] || continue
        cat "$log" >>"$out/$(basename "$log")"
        : >"$log"
    done
}

# debezium_start DATABASE SETTINGS... makes the connector, and waits until it has copied the table and streams.
debezium_start() {
    local db=$1 settings
    settings=$(jq -s --arg db "$db" --arg password "$password" '{
        "topic.prefix": $db, "database.hostname": "127.0.0.1", "database.user": "lab", "database.password": $password,
        "key.converter": "org.apache.kafka.connect.json.JsonConverter", "key.converter.schemas.enable": "false",
        "value.converter": "org.apache.kafka.connect.json.JsonConverter", "value.converter.schemas.enable": "false",
        "notification.enabled.channels": "log,jmx",
        "topic.creation.default.replication.factor": "1", "topic.creation.default.partitions": "1"} + add' <<<"${*:2}")
    insert "$db" 20
    afterwards take_logs
    afterwards eventually 90 is_deleted "$db-source"
    configure "$db-source" "$settings"
    eventually 120 test -d "$dir/kafka/$(topic_of "$db")-0"
    insert "$db" 1
    eventually 120 delivered "$db"
}

# postgres_connector DATABASE [SETTINGS_JSON]
postgres_connector() {
    engine_of[$1]=postgres
    postgres_sql "CREATE DATABASE $1"
    afterwards eventually 30 postgres_sql "DROP DATABASE $1 WITH (FORCE)"
    sql "$1" "CREATE TABLE orders (id serial PRIMARY KEY, item text); CREATE TABLE returns (id serial PRIMARY KEY, item text)"
    debezium_start "$1" '{"connector.class": "io.debezium.connector.postgresql.PostgresConnector", "plugin.name": "pgoutput",
        "database.port": "'"$(port postgres)"'", "database.dbname": "'"$1"'", "slot.name": "'"$1"'"}' "${2:-}"
}

# mariadb_connector DATABASE [SETTINGS_JSON]
mariadb_connector() {
    engine_of[$1]=mariadb
    mariadb_sql "CREATE DATABASE $1; CREATE TABLE $1.orders (id int AUTO_INCREMENT PRIMARY KEY, item text)"
    debezium_start "$1" '{"connector.class": "io.debezium.connector.mariadb.MariaDbConnector",
        "database.port": "'"$(port mariadb)"'", "database.include.list": "'"$1"'", "database.server.id": "'$((RANDOM + 2))'",
        "schema.history.internal.kafka.bootstrap.servers": "'"$(address kafka)"'",
        "schema.history.internal.kafka.topic": "'"$1"'-history", "include.schema.changes": "false"}' "${2:-}"
}

# sink_settings DATABASE FILE
sink_settings() {
    jq -n --arg topic "$(topic_of "$1")" --arg file "$2" '{"connector.class": "FileSink", topics: $topic, file: $file,
        "key.converter": "org.apache.kafka.connect.storage.StringConverter",
        "value.converter": "org.apache.kafka.connect.storage.StringConverter"}'
}

# sink_connector DATABASE makes DATABASE-sink, which appends the keys of its topic to sunk.keys by way of the link `disk`.
sink_connector() {
    ln -s . "$out/disk"
    touch "$out/sunk.keys"
    afterwards eventually 90 is_deleted "$1-sink"
    configure "$1-sink" "$(sink_settings "$1" "$out/disk/sunk.keys")"
    eventually 120 sunk "$1"
}

# jmx_of WORKER... prints the keys with which a source reads those workers' JMX, as a jq filter on lab.json.
jmx_of() {
    local name entries=
    for name; do
        case $jmx_route:$name in
        jolokia:connect) entries+='{jolokia_url: .jolokia},' ;;
        jolokia:*) entries+="{jolokia_url: .[\"$name-jolokia\"]}," ;;
        *) entries+="{metrics_url: .[\"$name-metrics\"]}," ;;
        esac
    done
    if [[ $jmx_route == prometheus ]]; then
        echo '{prometheus: {url: .prometheus, selector: "job=\"connect\""}}'
    else
        echo "{workers: [${entries%,}]}"
    fi
}

# Watches with every channel that the standalone worker has.
watch_connect() {
    watch_sources '[{name: "cdc", type: "debezium", connect_url: .connect, log_file: "'"$dir"'/connect.log"} + '"$(jmx_of connect)]"
}

# watch_workers COUNT [RULES] watches the first distributed worker, or both.
watch_workers() {
    local workers=(worker-1 worker-2)
    watch_sources '[{name: "cdc", type: "debezium", connect_url: .["'"$rest_worker"'"]} + '"$(jmx_of "${workers[@]:0:$1}")]" "${2:-}"
}

# runs_on DATABASE WORKER
runs_on() {
    rest "connectors/$1-source/status" |
        jq -e --arg id "127.0.0.1:$(port "$2")" '.tasks[0] | .state == "RUNNING" and .worker_id == $id'
}

# revive SERVER starts it if a drill has left it down.
revive() {
    [[ -f $dir/$1.pid ]] || lab up "$1"
}
