# shellcheck shell=bash disable=SC2154
# Debezium's engine with no Kafka Connect, as Debezium Server runs it. It has the JMX exporter, a log, and a folder for a sink.

engine_build=engine-$(cat "$here"/engine/* | sha256sum | cut -c 1-12)

engine_fetch() {
    local folder=$jars/$engine_build
    kafka_fetch || return
    [[ -f $folder/fetched ]] && return
    maven_copy engine/engine "$engine_build" -DexcludeArtifactIds=slf4j-reload4j,log4j-slf4j-impl,log4j-slf4j2-impl &&
        javac -proc:none -cp "$folder/*" -d "$folder" "$here/engine/EngineHost.java" && touch "$folder/fetched"
}

# engine_start DATABASE json|plain [PROPERTY...] captures that database, with its name for the topic prefix and the
# slot. The sink's keys are in $dir/sink-DATABASE/keys.
engine_start() {
    local folder=$jars/$engine_build
    mkdir -p "$dir/sink-$1"
    cat >"$dir/engine.properties" <<PROPERTIES
name=http
connector.class=io.debezium.connector.postgresql.PostgresConnector
plugin.name=pgoutput
database.hostname=127.0.0.1
database.port=$(port postgres)
database.user=lab
database.password=$password
database.dbname=$1
topic.prefix=$1
slot.name=$1
offset.storage.file.filename=$dir/$1.offsets
offset.flush.interval.ms=1000
converter.schemas.enable=false
notification.enabled.channels=log
$(printf '%s\n' "${@:3}")
PROPERTIES
    launch engine java "${java_options[@]}" -Djava.util.logging.manager=org.jboss.logmanager.LogManager \
        "-javaagent:$jars/agents/jmx_prometheus_javaagent.jar=127.0.0.1:$(port engine-metrics):$here/engine/exporter.yml" \
        -cp "$folder:$folder/*" EngineHost "$dir/engine.properties" "$2" "$dir/sink-$1"
}
