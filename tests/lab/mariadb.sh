# shellcheck shell=bash disable=SC2154
# A MariaDB server with its binary log on, for Debezium's MariaDB connector.

mariadb_sql() {
    mariadb --no-defaults --protocol tcp --host 127.0.0.1 --port "$(port mariadb)" --user lab "--password=$password" \
        --batch --skip-column-names --execute "$1"
}

mariadb_start() {
    local home=$dir/mariadb
    local options=("--datadir=$home" "--user=$(id -un)" --innodb-log-file-size=8M --innodb-buffer-pool-size=32M
        --innodb-flush-log-at-trx-commit=0 --skip-name-resolve)
    if [[ ! -d $home ]]; then
        mariadb-install-db --no-defaults "${options[@]}" --skip-test-db >"$dir/mariadb.log" 2>&1 || return
        echo "CREATE USER IF NOT EXISTS lab@'127.0.0.1' IDENTIFIED BY '$password';
              GRANT ALL ON *.* TO lab@'127.0.0.1';" >"$dir/mariadb.sql"
    fi
    launch mariadb env PATH="$PATH:/usr/sbin" mariadbd --no-defaults "${options[@]}" --bind-address=127.0.0.1 \
        "--port=$(port mariadb)" --socket=socket "--init-file=$dir/mariadb.sql" --server-id=1 --log-bin=binlog --binlog-format=ROW
    await mariadb mariadb_sql 'SELECT 1'
}
