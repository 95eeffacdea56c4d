# shellcheck shell=bash disable=SC2154,SC2034
# The X server and the HTTPS source that the installed programs meet. Both run outside the roots.

# eventually WHAT COMMAND...
eventually() {
    local what=$1 end=$((SECONDS + 90))
    shift
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < end)) || fail "gave up waiting for $what"
        sleep 0.2
    done
}

ended() {
    ! kill -0 "$1"
}

# A root reaches it through the abstract socket.
start_display() {
    Xvfb -displayfd 3 -screen 0 1600x1000x24 -nolisten tcp -noreset 3>"$scratch/display" 2>"$out/xvfb.log" &
    eventually Xvfb test -s "$scratch/display"
    DISPLAY=:$(<"$scratch/display")
    export DISPLAY
}

# A healthy Kafka broker's metrics at $broker_url, under a certificate from $scratch/authority.crt.
start_broker() {
    local new=(openssl req -x509 -newkey rsa:2048 -nodes -days 2)
    logged openssl "${new[@]}" -subj '/CN=Package check' -keyout "$scratch/authority.key" -out "$scratch/authority.crt"
    logged openssl "${new[@]}" -subj /CN=broker -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
        -CA "$scratch/authority.crt" -CAkey "$scratch/authority.key" -keyout "$scratch/broker.pem" -out "$scratch/broker.crt"
    cat "$scratch/broker.crt" >>"$scratch/broker.pem"
    python3 "$checks/broker.py" "$scratch/broker.pem" >"$scratch/broker-url" 2>"$out/broker.log" &
    eventually "the HTTPS server" test -s "$scratch/broker-url"
    broker_url=$(<"$scratch/broker-url")
}

# Ends what this shell started in the background, and removes $scratch.
clear_up() {
    local running
    running=$(jobs -pr)
    # shellcheck disable=SC2086
    if [[ $running ]]; then kill $running || true; fi
    wait
    rm -rf --one-file-system "$scratch"
    chown -R --reference="$root" "$out"
}

start_surroundings() {
    scratch=$(mktemp -d /var/tmp/highwater-roots.XXXXXX)
    trap clear_up EXIT
    start_display
    start_broker
}

polls() {
    grep -c 'GET /metrics' "$out/broker.log" || true
}

# polled_since COUNT: whether three more polls have come.
polled_since() {
    (($(polls) >= $1 + 3))
}
