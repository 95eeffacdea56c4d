# shellcheck shell=bash disable=SC2154
# Real consumers for the drills, and their truth.

kafka_source='{name: "kafka", type: "kafka", kafka: {bootstrap: .kafka}}'

# make_topic NAME [OPTION...]
make_topic() {
    kafka_tool org.apache.kafka.tools.TopicCommand --bootstrap-server "$(address kafka)" --create --topic "$@"
}

# produce TOPIC COUNT [OPTION...]
produce() {
    seq "$2" | kcat -b "$(address kafka)" -P -t "$1" -p 0 "${@:3}"
}

# consume GROUP TOPIC [OPTION...] prints what it reads, and commits every five seconds.
consume() {
    exec kcat -b "$(address kafka)" -G "$1" -u -q -X auto.offset.reset=earliest \
        -X session.timeout.ms=6000 -X heartbeat.interval.ms=1000 -X fetch.wait.max.ms=50 "${@:3}" "$2"
}

consume_into_file() {
    consume "$@" >>"$out/$1.read"
}

# start_consumer GROUP TOPIC [OPTION...] leaves what it reads in GROUP.read.
start_consumer() {
    touch "$out/$1.read"
    launch "consumer-$1" consume_into_file "$@"
    afterwards stop_server "consumer-$1" KILL
}

# has_read_all GROUP TOPIC is the truth about a consumer: it soon has as many records as the topic has now.
has_read_all() {
    local written got
    written=$(kcat -b "$(address kafka)" -C -t "$2" -e -q -X fetch.wait.max.ms=10 | wc -l) || return 2
    sleep 2
    got=$(wc -l <"$out/$1.read")
    echo "it has read $((got < written ? got : written)) of $written records"
    ((got >= written))
}

has_committed() {
    kafka_tool org.apache.kafka.tools.consumer.group.ConsumerGroupCommand --bootstrap-server "$(address kafka)" \
        --describe --group "$1" | grep -E "^$1 +[^ ]+ +0 +[0-9]"
}

# watch_group GROUP [RULES]
watch_group() {
    watch_sources "[$kafka_source | .kafka.groups = [\"$1\"]]" "${2:-}"
}
