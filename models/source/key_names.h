#pragma once

#include <array>

/// The name of each key of the workspace that is not one system's own. Readers and the tables of keys both use
/// these.
namespace hw::key {

// The workspace, and each source.
inline constexpr auto version = "version";
inline constexpr auto sources = "sources";
inline constexpr auto id = "id";
inline constexpr auto name = "name";
inline constexpr auto type = "type";
inline constexpr auto pollInterval = "poll_interval";
inline constexpr auto aliases = "aliases";
inline constexpr auto links = "links";

// Thresholds.
inline constexpr auto rules = "rules";
inline constexpr auto pipelines = "pipelines";
inline constexpr auto stalledAfter = "stalled_after";
inline constexpr auto pausedAfter = "paused_after";
inline constexpr auto openAfter = "open_after";
inline constexpr auto clearAfter = "clear_after";
inline constexpr auto maxBehind = "max_behind";
inline constexpr auto severity = "severity";
inline constexpr auto labels = "labels";
inline constexpr auto runbook = "runbook";

// The history.
inline constexpr auto history = "history";
inline constexpr auto keep = "keep";
inline constexpr auto fullResolution = "full_resolution";
inline constexpr auto maxMb = "max_mb";

// Alerts.
inline constexpr auto alerts = "alerts";
inline constexpr auto webhookUrl = "webhook_url";
inline constexpr auto webhookInKeychain = "webhook_in_keychain";
inline constexpr auto alertmanagerUrl = "alertmanager_url";
inline constexpr auto heartbeatUrl = "heartbeat_url";
inline constexpr auto heartbeatInKeychain = "heartbeat_in_keychain";
inline constexpr auto heartbeatInterval = "heartbeat_interval";
inline constexpr auto channels = "channels";
inline constexpr auto routingKey = "key";
inline constexpr auto inKeychain = "in_keychain";
inline constexpr auto match = "match";
inline constexpr auto desktop = "desktop";
inline constexpr auto beep = "beep";

// A server, and how to log in to it.
inline constexpr auto url = "url";
inline constexpr auto username = "username";
inline constexpr auto password = "password";
inline constexpr auto auth = "auth";
inline constexpr auto passwordEnv = "password_env";
inline constexpr auto passwordFile = "password_file";
inline constexpr auto tokenEnv = "token_env";
inline constexpr auto tokenFile = "token_file";
inline constexpr auto caFile = "ca_file";
inline constexpr auto certFile = "cert_file";
inline constexpr auto keyFile = "key_file";
inline constexpr auto timeout = "timeout";
inline constexpr auto maxReplyMb = "max_reply_mb";
inline constexpr auto proxy = "proxy";
inline constexpr auto proxyEnv = "proxy_env";
inline constexpr auto headers = "headers";
inline constexpr auto headersEnv = "headers_env";
inline constexpr auto headersFile = "headers_file";

// The block with which a source logs in to Kafka.
inline constexpr auto kafka = "kafka";
inline constexpr auto bootstrap = "bootstrap";
inline constexpr auto securityProtocol = "security_protocol";
inline constexpr auto saslMechanism = "sasl_mechanism";
inline constexpr auto properties = "properties";
inline constexpr auto tokenUrl = "token_url";
inline constexpr auto scope = "scope";
inline constexpr auto extensions = "extensions";

// Metrics from Prometheus.
inline constexpr auto prometheus = "prometheus";
inline constexpr auto selector = "selector";
inline constexpr auto tenant = "tenant";
inline constexpr auto tenantHeader = "tenant_header";
inline constexpr auto backfill = "backfill";

/// The keys that say where a secret is kept, in the order in which they count.
inline constexpr auto secretOrigins = std::to_array({passwordEnv, passwordFile, tokenEnv, tokenFile});

} // namespace hw::key
