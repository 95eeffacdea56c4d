# shellcheck shell=bash disable=SC2154
# A KRaft broker, and the jars from Maven that it and Kafka Connect run on. $HIGHWATER_LAB_BROKER holds more lines for
# its properties.

jars=$cache/jars-$(cat "$here"/*.pom.xml "$here/FileSink.java" | sha256sum | cut -c 1-12)
cluster_id=aGlnaHdhdGVyLWxhYi0wMQ
java_options=(-Xms128m -Xmx768m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djava.net.preferIPv4Stack=true
    "-Dlog4j2.configurationFile=$here/log4j2.properties")

maven_copy() {
    mvn --batch-mode --quiet --file "$here/$1.pom.xml" "-Dmaven.repo.local=$cache/maven" \
        org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies \
        -DincludeScope=runtime "-DoutputDirectory=$jars/$2" "${@:3}" >&2
}

sink_compile() {
    local classes=$jars/plugins/sink
    mkdir -p "$classes/META-INF/services"
    echo FileSink >"$classes/META-INF/services/org.apache.kafka.connect.sink.SinkConnector"
    javac -proc:none -cp "$jars/kafka/*" -d "$classes" "$here/FileSink.java"
}

kafka_fetch() {
    # Kafka 4 refuses SCRAM from older clients, so that test runs Highwater with this library.
    conda_fetch "$cache/librdkafka" 'librdkafka>=2.6.1' || return
    [[ -f $jars/fetched ]] && return
    maven_copy kafka kafka && maven_copy debezium plugins/debezium && maven_copy mariadb plugins/mariadb && sink_compile &&
        maven_copy agents agents -DexcludeTransitive -Dmdep.stripVersion -Dmdep.stripClassifier &&
        touch "$jars/fetched"
}

kafka_tool() {
    java "${java_options[@]}" -cp "$jars/kafka/*" "$@"
}

jolokia_agent() {
    echo "-javaagent:$jars/agents/jolokia-agent-jvm.jar=host=127.0.0.1,port=$(port "$1"),discoveryEnabled=false"
}

kafka_configure() {
    openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=lab -addext subjectAltName=IP:127.0.0.1 \
        -keyout "$dir/kafka.key" -out "$dir/kafka.crt" 2>>"$dir/kafka.log" || return
    cat "$dir/kafka.key" "$dir/kafka.crt" >"$dir/kafka.pem"
    cat >"$dir/kafka.properties" <<PROPERTIES
process.roles=broker,controller
node.id=1
controller.quorum.bootstrap.servers=127.0.0.1:$(port controller)
listeners=PLAINTEXT://127.0.0.1:$(port kafka),SASL_SSL://127.0.0.1:$(port kafka-tls),CONTROLLER://127.0.0.1:$(port controller)
ssl.keystore.type=PEM
ssl.keystore.location=$dir/kafka.pem
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512,OAUTHBEARER
listener.name.sasl_ssl.oauthbearer.sasl.jaas.config=org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="lab";
listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_monitor="$password";
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required;
controller.listener.names=CONTROLLER
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
inter.broker.listener.name=PLAINTEXT
log.dirs=$dir/kafka
log.cleaner.dedupe.buffer.size=8388608
group.initial.rebalance.delay.ms=0
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
${HIGHWATER_LAB_BROKER:-}
PROPERTIES
    echo '{}' >"$dir/exporter.yml"
    kafka_tool kafka.tools.StorageTool format --standalone --cluster-id "$cluster_id" \
        --add-scram "SCRAM-SHA-512=[name=monitor,password=$password]" --config "$dir/kafka.properties" >>"$dir/kafka.log"
}

broker_running() {
    [[ $(http "http://127.0.0.1:$(port "$1-jolokia")/jolokia/read/kafka.server:type=KafkaServer,name=BrokerState" |
        jq .value.Value) == 3 ]]
}

# broker_launch NAME [JAVA_OPTION...]
broker_launch() {
    launch "$1" java "${java_options[@]}" "${@:2}" "$(jolokia_agent "$1-jolokia")" \
        "-javaagent:$jars/agents/jmx_prometheus_javaagent.jar=127.0.0.1:$(port "$1-metrics"):$dir/exporter.yml" \
        -cp "$jars/kafka/*" kafka.Kafka "$dir/$1.properties"
    await "$1" broker_running "$1"
}

kafka_start() {
    [[ -d $dir/kafka ]] || kafka_configure || return
    broker_launch kafka
}

kafka_produce() {
    kcat -b "127.0.0.1:$(port kafka)" -P -t "$1" -p 0 -K '|'
}
