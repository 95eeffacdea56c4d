# shellcheck shell=bash disable=SC2154
# Kafka Connect: the standalone worker `connect`, or `worker-1` and `worker-2` in distributed mode. Each has Jolokia and
# a log of its own. $HIGHWATER_LAB_WORKER holds more lines for the properties of any worker that is started.
# With $HIGHWATER_LAB_EXPORTER, each has the JMX exporter too. That is a file of rules, or `lab` for the lab's own, under
# which worker-2 names its series otherwise than the rest.

# worker NAME PATH [CURL_OPTION...]
worker() {
    http "http://127.0.0.1:$(port "$1")/$2" "${@:3}"
}

connect() {
    worker connect "$@"
}

exporter_agent() {
    local rules=$HIGHWATER_LAB_EXPORTER
    if [[ $rules == lab && $1 == worker-2 ]]; then rules=$here/exporter-renamed.yml; fi
    if [[ $rules == lab ]]; then rules=$here/exporter-bare.yml; fi
    echo "-javaagent:$jars/agents/jmx_prometheus_javaagent.jar=127.0.0.1:$(port "$1-metrics"):$rules"
}

# worker_launch NAME JOLOKIA_PORT_NAME MAIN_CLASS, with the properties of that mode on standard input.
worker_launch() {
    local agents=("$(jolokia_agent "$2")")
    if [[ -n ${HIGHWATER_LAB_EXPORTER:-} ]]; then agents+=("$(exporter_agent "$1")"); fi
    cat >"$dir/$1.properties" <<PROPERTIES
bootstrap.servers=127.0.0.1:$(port kafka)
listeners=http://127.0.0.1:$(port "$1")
key.converter=org.apache.kafka.connect.json.JsonConverter
value.converter=org.apache.kafka.connect.json.JsonConverter
offset.flush.interval.ms=1000
plugin.path=$jars/plugins
plugin.discovery=service_load
$(cat)
${HIGHWATER_LAB_WORKER:-}
PROPERTIES
    launch "$1" java "${java_options[@]}" "${agents[@]}" -cp "$jars/kafka/*" \
        "org.apache.kafka.connect.cli.$3" "$dir/$1.properties"
}

connect_start() {
    worker_launch connect jolokia ConnectStandalone <<<"offset.storage.file.filename=$dir/connect.offsets"
    await connect connect health
}

# workers_start NAME... A lost worker's tasks move at once, where by default they would wait five minutes for it.
workers_start() {
    local name
    for name; do
        worker_launch "$name" "$name-jolokia" ConnectDistributed <<PROPERTIES
group.id=lab
scheduled.rebalance.max.delay.ms=0
config.storage.topic=connect-configs
config.storage.replication.factor=1
offset.storage.topic=connect-offsets
offset.storage.replication.factor=1
offset.storage.partitions=1
status.storage.topic=connect-status
status.storage.replication.factor=1
status.storage.partitions=1
PROPERTIES
    done
    for name; do await "$name" worker "$name" health; done
}

# The notification topic gets several partitions, which is the harder case for a reader.
connector_create() {
    echo 'shop|{"id": "hello", "type": "log", "data": {"message": "the signal topic exists"}}' | kafka_produce cdc-signals || return
    connect connectors/shop/config -X PUT --data @- >/dev/null <<JSON || return
{"connector.class": "io.debezium.connector.postgresql.PostgresConnector", "plugin.name": "pgoutput",
 "database.hostname": "127.0.0.1", "database.port": "$(port postgres)", "database.user": "lab",
 "database.password": "$password", "database.dbname": "postgres", "topic.prefix": "shop",
 "notification.enabled.channels": "sink,log,jmx", "notification.sink.topic.name": "cdc-notifications",
 "signal.enabled.channels": "source,kafka", "signal.poll.interval.ms": "200", "signal.kafka.topic": "cdc-signals",
 "signal.kafka.bootstrap.servers": "127.0.0.1:$(port kafka)", "signal.data.collection": "public.signals",
 "incremental.snapshot.chunk.size": "200", "poll.interval.ms": "100",
 "topic.creation.default.replication.factor": "1", "topic.creation.default.partitions": "3"}
JSON
    await connect grep -q "Processing messages" "$dir/connect.log"
}
