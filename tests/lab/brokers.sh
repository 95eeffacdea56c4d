# shellcheck shell=bash disable=SC2154
# A second broker that follows a compacted topic from the first, with a debugger port through which its threads can be killed.

second_broker_start() {
    if [[ ! -d $dir/kafka-2 ]]; then
        cat >"$dir/kafka-2.properties" <<PROPERTIES
process.roles=broker
node.id=2
controller.quorum.bootstrap.servers=127.0.0.1:$(port controller)
listeners=PLAINTEXT://127.0.0.1:$(port kafka-2)
controller.listener.names=CONTROLLER
log.dirs=$dir/kafka-2
log.cleaner.threads=2
log.cleaner.dedupe.buffer.size=8388608
PROPERTIES
        kafka_tool kafka.tools.StorageTool format --cluster-id "$cluster_id" --config "$dir/kafka-2.properties" >>"$dir/kafka-2.log" || return
    fi
    broker_launch kafka-2 "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:$(port debugger)"
}

replicated_topic_create() {
    kafka_tool org.apache.kafka.tools.TopicCommand --bootstrap-server "127.0.0.1:$(port kafka)" --create --topic compacted \
        --replica-assignment 1:2 --config cleanup.policy=compact >>"$dir/kafka.log" &&
        echo 'key|value' | kafka_produce compacted
}

# Waits for the debugger to print something that matches, and prints the last line that does.
debugger_says() {
    await kafka-2 grep -q "$1" "$dir/jdb.log"
    grep "$1" "$dir/jdb.log" | tail -n 1
}

debugger_thread() {
    echo threads
    thread=$(debugger_says "$1" | sed -E 's/^[^)]*\)([^ ]+).*/\1/')
}

# jdb suspends the whole broker for a moment when a thread ends. If it leaves in that moment, the broker stays suspended.
debugger_awaits_end() {
    local end=$((SECONDS + 60))
    until grep -q 'not a valid thread' "$dir/jdb.log"; do
        ((SECONDS < end)) || fail "the thread did not end"
        echo "thread $1"
        sleep 0.2
    done
    sleep 0.5
}

# kill_thread cleaner|fetcher. An interrupt ends an idle cleaner, but a fetcher needs an exception thrown into it.
kill_thread() {
    local thread place=kafka.server.AbstractFetcherThread.doWork
    : >"$dir/jdb.log"
    {
        debugger_says Initializing >/dev/null
        if [[ $1 == cleaner ]]; then
            debugger_thread kafka-log-cleaner-thread-0
            echo "interrupt $thread"
        else
            debugger_thread ReplicaFetcherThread-0-1
            echo "stop in $place"
            debugger_says 'Breakpoint hit' >/dev/null
            printf '%s\n' "clear $place" "kill $thread new java.lang.RuntimeException()"
            debugger_says killed >/dev/null
            echo cont
        fi
        debugger_awaits_end "$thread"
        echo exit
    } | jdb -attach "127.0.0.1:$(port debugger)" >>"$dir/jdb.log" 2>&1
}
