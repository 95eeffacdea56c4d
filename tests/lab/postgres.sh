# shellcheck shell=bash disable=SC2154
# The PostgreSQL server that Debezium captures. It refuses to run as root, so root starts it as nobody.

postgres_bin() {
    local found
    found=$(printf '%s\n' /usr/lib/postgresql/*/bin/postgres | sort -V | tail -n 1)
    [[ -x $found ]] || fail "PostgreSQL is not installed"
    dirname "$found"
}

# postgres_sql STATEMENT [DATABASE]
postgres_sql() {
    "$(postgres_bin)/psql" -X -q -At -v ON_ERROR_STOP=1 -h 127.0.0.1 -p "$(port postgres)" -U lab "${2:-postgres}" -c "$1"
}

postgres_start() {
    local home=$dir/postgres bin as=()
    bin=$(postgres_bin) || return
    mkdir -p "$home"
    if ((EUID == 0)); then
        chmod o+x "$dir"
        chown nobody "$home"
        as=(setpriv --reuid nobody --regid nogroup --clear-groups)
    fi
    "${as[@]}" env -C / LC_ALL=C "$bin/initdb" --no-sync -A trust -U lab -E UTF8 -D "$home" >"$dir/postgres.log" || return
    # The role lab needs no password, and every other does.
    printf 'host all,replication lab 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n' >"$home/pg_hba.conf"
    "${as[@]}" env -C "$home" openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=lab \
        -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.crt 2>>"$dir/postgres.log" || return
    launch postgres "${as[@]}" env -C / "$bin/postgres" -D "$home" -p "$(port postgres)" \
        -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c wal_level=logical -c fsync=off -c ssl=on
    await postgres postgres_sql 'SELECT 1'
    postgres_sql "
        CREATE TABLE customers (id serial PRIMARY KEY, name text);
        CREATE TABLE orders (id serial PRIMARY KEY, item text);
        CREATE TABLE returns (id serial PRIMARY KEY, reason text);
        CREATE TABLE events (id serial PRIMARY KEY);
        CREATE TABLE audit_log (entry text);
        CREATE TABLE signals (id varchar(64) PRIMARY KEY, type varchar(32) NOT NULL, data varchar(2048));
        INSERT INTO customers (name) SELECT 'customer ' || n FROM generate_series(1, 500) n;
        INSERT INTO orders (item) SELECT 'item ' || n FROM generate_series(1, 3000) n;
        INSERT INTO events SELECT generate_series(1, 100000);
        INSERT INTO audit_log VALUES ('created');"
}

snapshot_signal() {
    postgres_sql "INSERT INTO signals VALUES ('$1', 'execute-snapshot',
        '{\"type\": \"incremental\", \"data-collections\": [\"public.customers\", \"public.orders\"]}')"
}
