package dev.cinnabar.metrics;

import java.util.List;

/**
 * A number that INFO has in a field of this name. The names are those of the usual Redis exporter, so that its dashboards
 * and alerts carry over.
 */
record Metric(String name, String field, String help) {
    /** From a whole field. One that INFO lacks at present is left out. */
    static final List<Metric> PLAIN = List.of(
            new Metric("uptime_in_seconds", "uptime_in_seconds", "Seconds since the start."),
            new Metric("connected_clients", "connected_clients", "Open client connections."),
            new Metric("blocked_clients", "blocked_clients", "Clients in a blocking command or a pause."),
            new Metric("pubsub_clients", "pubsub_clients", "Clients with a subscription."),
            new Metric("tracking_clients", "tracking_clients", "Clients with a tracked cache."),
            new Metric("config_maxclients", "maxclients", "The limit on connections."),
            new Metric("connections_received_total", "total_connections_received", "Connections accepted."),
            new Metric("rejected_connections_total", "rejected_connections", "Connections turned away."),
            new Metric("evicted_clients_total", "evicted_clients", "Clients closed for their memory."),
            new Metric(
                    "client_query_buffer_limit_disconnections_total",
                    "client_query_buffer_limit_disconnections",
                    "Clients closed for their input."),
            new Metric(
                    "client_output_buffer_limit_disconnections_total",
                    "client_output_buffer_limit_disconnections",
                    "Clients closed for their unread output."),
            new Metric("memory_used_bytes", "used_memory", "Memory of the data and of clients' buffers."),
            new Metric("memory_used_rss_bytes", "used_memory_rss", "Resident memory of the process."),
            new Metric("memory_used_peak_bytes", "used_memory_peak", "The most memory that the data has taken."),
            new Metric("memory_max_bytes", "maxmemory", "The limit on the data's memory; 0 for none."),
            new Metric("allocator_resident_bytes", "allocator_resident", "Memory taken from the system for the data."),
            new Metric("mem_fragmentation_ratio", "mem_fragmentation_ratio", "Resident memory over that of the data."),
            new Metric("mem_clients_normal", "mem_clients_normal", "Bytes in clients' buffers."),
            new Metric("java_heap_used_bytes", "java_heap_used", "The Java heap, with its garbage."),
            new Metric("lazyfree_pending_objects", "lazyfree_pending_objects", "Deleted values that wait to be freed."),
            new Metric("cpu_user_seconds_total", "used_cpu_user", "Processor time of the process in user mode."),
            new Metric("cpu_sys_seconds_total", "used_cpu_sys", "Processor time of the process in the kernel."),
            new Metric("commands_processed_total", "total_commands_processed", "Commands run."),
            new Metric("net_input_bytes_total", "total_net_input_bytes", "Bytes received."),
            new Metric("net_output_bytes_total", "total_net_output_bytes", "Bytes sent."),
            new Metric("keyspace_hits_total", "keyspace_hits", "Reads that found their key."),
            new Metric("keyspace_misses_total", "keyspace_misses", "Reads that did not find their key."),
            new Metric("expired_keys_total", "expired_keys", "Keys removed at their deadline."),
            new Metric("evicted_keys_total", "evicted_keys", "Keys removed for lack of memory."),
            new Metric("pubsub_channels", "pubsub_channels", "Channels with a subscriber."),
            new Metric("pubsub_patterns", "pubsub_patterns", "Patterns with a subscriber."),
            new Metric("slowlog_commands_total", "slowlog_commands_count", "Commands that entered the slow log."),
            new Metric("acl_access_denied_auth_total", "acl_access_denied_auth", "Failed logins."),
            new Metric("acl_access_denied_cmd_total", "acl_access_denied_cmd", "Requests refused for their command."),
            new Metric("acl_access_denied_key_total", "acl_access_denied_key", "Requests refused for a key."),
            new Metric(
                    "acl_access_denied_channel_total", "acl_access_denied_channel", "Requests refused for a channel."),
            new Metric(
                    "acl_access_denied_tls_cert_total",
                    "acl_access_denied_tls_cert",
                    "Client certificates that named no user."),
            new Metric("loading_dump_file", "loading", "1 while data is being loaded."),
            new Metric("rdb_changes_since_last_save", "rdb_changes_since_last_save", "Changes that no snapshot holds."),
            new Metric("rdb_bgsave_in_progress", "rdb_bgsave_in_progress", "1 while a snapshot is being saved."),
            new Metric("rdb_last_save_timestamp_seconds", "rdb_last_save_time", "When the last snapshot was saved."),
            new Metric("rdb_last_bgsave_status", "rdb_last_bgsave_status", "0 if the last snapshot failed."),
            new Metric("aof_enabled", "aof_enabled", "1 if the append-only file is on."),
            new Metric("aof_current_size_bytes", "aof_current_size", "The size of the append-only file."),
            new Metric(
                    "aof_rewrite_in_progress",
                    "aof_rewrite_in_progress",
                    "1 while the append-only file is being rewritten."),
            new Metric(
                    "aof_last_write_status",
                    "aof_last_write_status",
                    "0 if the last write to the append-only file failed."),
            new Metric("aof_last_bgrewrite_status", "aof_last_bgrewrite_status", "0 if its last rewrite failed."),
            new Metric("connected_slaves", "connected_slaves", "Replicas of this server."),
            new Metric("master_link_up", "master_link_status", "On a replica, 1 while it is linked to its primary."),
            new Metric("master_repl_offset", "master_repl_offset", "The position in the replication stream."),
            new Metric("replica_resyncs_full", "sync_full", "Full copies sent to replicas."));

    /** From the parts of each database's field. */
    static final List<Metric> OF_DATABASE = List.of(
            new Metric("db_keys", "keys", "Keys in the database."),
            new Metric("db_keys_expiring", "expires", "Keys with a deadline."));

    static final List<Metric> OF_COMMAND = List.of(
            new Metric("commands_total", "calls", "Calls of the command."),
            new Metric("commands_duration_seconds_total", "usec", "Time spent in the command."),
            new Metric("commands_rejected_calls_total", "rejected_calls", "Calls refused before they ran."),
            new Metric("commands_failed_calls_total", "failed_calls", "Calls that ran and gave an error."));

    static final List<Metric> OF_ERROR = List.of(new Metric("errors_total", "count", "Error replies with this code."));

    String type() {
        return name.endsWith("_total") ? "counter" : "gauge";
    }

    String number(String text) {
        return switch (text) {
            case "ok", "up" -> "1";
            case "err", "down" -> "0";
            default -> field.equals("usec") ? text + "e-6" : text;
        };
    }
}
