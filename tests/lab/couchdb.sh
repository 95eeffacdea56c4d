# shellcheck shell=bash disable=SC2154
# CouchDB servers, single or in a cluster, tuned so that replications start and checkpoint quickly.

couchdb_prefix=$cache/couchdb-3.3.1

couchdb_fetch() {
    conda_fetch "$couchdb_prefix" couchdb=3.3.1
}

couchdb_configure() {
    local name=$1 home=$dir/$1
    mkdir -p "$home/data"
    cat >"$home/vm.args" <<ARGS
-name $name-$SRANDOM@127.0.0.1
-setcookie $SRANDOM$SRANDOM
-start_epmd false
-dist_listen false
-kernel inet_dist_use_interface {127,0,0,1}
+Bd -noinput +sbwt none +sbwtdcpu none +sbwtdio none
ARGS
    cat >"$home/local.ini" <<INI
[couchdb]
database_dir = $home/data
view_index_dir = $home/data
uuid = $(printf '%08x' $SRANDOM $SRANDOM $SRANDOM $SRANDOM)
single_node = true
[cluster]
n = 1
[chttpd]
bind_address = 127.0.0.1
port = $(port "$name")
[chttpd_auth]
secret = $SRANDOM$SRANDOM
[admins]
admin = $password
[smoosh]
state_dir = $home/data
[log]
writer = stderr
level = warning
[replicator]
startup_jitter = 1
interval = 500
checkpoint_interval = 300
cluster_start_period = 0
cluster_quiet_period = 1
max_churn = 200
INI
}

couch() {
    local name=$1 path=$2
    shift 2
    http --user "admin:$password" "http://127.0.0.1:$(port "$name")/$path" "$@"
}

couchdb_launch() {
    local name=$1 home=$dir/$1
    launch "$name" env HOME="$home" ERL_CRASH_DUMP="$home/erl_crash.dump" ERL_EPMD_ADDRESS=127.0.0.1 \
        COUCHDB_INI_FILES="$couchdb_prefix/lib/couchdb/etc/default.ini $home/local.ini" \
        COUCHDB_ARGS_FILE="$home/vm.args" "$couchdb_prefix/bin/couchdb"
}

couchdb_start() {
    local name=$1 path
    [[ -d $dir/$name ]] || couchdb_configure "$name"
    couchdb_launch "$name"
    for path in _up _replicator _users; do await "$name" couch "$name" "$path"; done
}

# The cluster is couch-1, couch-2 and couch-3 (n=3, q=4), behind a round-robin proxy, couch-cluster. Each node speaks
# Erlang on one fixed port of a loopback address of its own, which takes the place of epmd: that listens on more.

couch_proxy_prefix=$cache/nginx

couch_node_name() {
    echo "couch@127.0.0.$((${1#couch-} + 1))"
}

# couch_node_configure NAME SECRET
couch_node_configure() {
    local name=$1 secret=$2 node
    node=$(couch_node_name "$name")
    couchdb_configure "$name"
    cat >"$dir/$name/vm.args" <<ARGS
-name $node
-setcookie $secret
-start_epmd false
-erl_epmd_port $(port couch-erlang)
-kernel inet_dist_use_interface {127,0,0,${node##*.}}
+Bd -noinput +sbwt none +sbwtdcpu none +sbwtdio none
ARGS
    # A cookie is good on every node only if they share the secret and the password's salt.
    cat >>"$dir/$name/local.ini" <<INI
cluster_quiet_period = 5
cluster_start_period = 1
[couchdb]
uuid = $secret
single_node = false
[cluster]
n = 3
q = 4
[chttpd_auth]
secret = $secret
[admins]
admin = -hashed-$(printf %s "$password$secret" | sha1sum | cut -d' ' -f1),$secret
INI
}

couch_proxy_start() {
    local home=$dir/couch-cluster node kind
    mkdir -p "$home"
    cat >"$home/nginx.conf" <<CONF
daemon off;
master_process off;
pid $home/nginx.pid;
events {}
http {
    access_log off;
    client_max_body_size 0;
    $(for kind in client_body proxy fastcgi uwsgi scgi; do echo "${kind}_temp_path $home/$kind;"; done)
    upstream nodes {
        $(for node in 1 2 3; do echo "server 127.0.0.1:$(port "couch-$node") fail_timeout=2s;"; done)
    }
    server {
        listen 127.0.0.1:$(port couch-cluster);
        location / {
            proxy_pass http://nodes;
            proxy_http_version 1.1;
            proxy_buffering off;
        }
    }
}
CONF
    launch couch-cluster "$couch_proxy_prefix/usr/sbin/nginx" -e stderr -p "$home" -c "$home/nginx.conf"
    await couch-cluster couch couch-cluster _up
}

couch_cluster_fetch() {
    couchdb_fetch && debian_fetch "$couch_proxy_prefix" nginx
}

couch_node_sees_all() {
    couch "$1" _membership | jq -e '(.all_nodes | length) == 3 and (.cluster_nodes | length) == 3'
}

couch_cluster_start() {
    local name secret
    secret=$(printf '%08x' $SRANDOM $SRANDOM $SRANDOM $SRANDOM)
    for name in couch-{1,2,3}; do
        couch_node_configure "$name" "$secret"
        couchdb_launch "$name"
    done
    for name in couch-{1,2,3}; do await "$name" couch "$name" _up; done
    for name in couch-{2,3}; do
        couch couch-1 "_node/_local/_nodes/$(couch_node_name "$name")" -X PUT --data '{}' >/dev/null
    done
    for name in couch-{1,2,3}; do await "$name" couch_node_sees_all "$name"; done
    for name in _users _replicator; do couch couch-1 "$name" -X PUT >/dev/null; done
    couch_proxy_start
}

couchdb_replicate() {
    local job
    job=$(jq --arg db "$1" '. as $lab
        | def side($name): {url: "\($lab[$name])/\($db)", auth: {basic: {username: "admin", password: $lab.password}}};
        {source: side("couch-a"), target: side("couch-b"), continuous: true, checkpoint_interval: 15000}' "$dir/lab.json")
    {
        couch couch-a "$1" -X PUT
        couch couch-b "$1" -X PUT
        couch couch-a "_replicator/$1-push" -X PUT --data "$job"
    } >/dev/null
}

couchdb_write() {
    couch couch-a "$1/_bulk_docs" --data "$(jq -n "{docs: [range($2) | {n: .}]}")" >/dev/null
}
