package dev.cinnabar.app.proxy.statistics;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Pool;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/**
 * One number of a pool or of a server, under twemproxy's name for it.
 *
 * @param metric its name for Prometheus, which ends in "_total" if it only grows
 */
record Statistic<T>(String name, String metric, String help, ToLongFunction<T> reader) {
    static final List<Statistic<Pool>> OF_POOL = List.of(
            of(Pool.Count.CLIENT_EOF, "client_eof_total", "Clients whose connections ended normally."),
            of(Pool.Count.CLIENT_ERR, "client_err_total", "Clients that were lost, dropped or turned away."),
            of(Pool.Count.CLIENT_CONNECTIONS, "client_connections", "Clients that are connected."),
            of(Pool.Count.SERVER_EJECTS, "server_ejects_total", "Ejections of servers."),
            of(Pool.Count.FORWARD_ERROR, "forward_errors_total", "Requests or parts that no server answered."),
            of(Pool.Count.FRAGMENTS, "fragments_total", "Parts that requests were split into."));

    static final List<Statistic<Backend>> OF_SERVER = List.of(
            of(Backend.Count.SERVER_EOF, "server_eof_total", "Connections that the server closed."),
            of(Backend.Count.SERVER_ERR, "server_err_total", "Connections to the server that failed."),
            of(Backend.Count.SERVER_TIMEDOUT, "server_timeouts_total", "Connections given up at the timeout."),
            of(Backend.Count.SERVER_CONNECTIONS, "server_connections", "Open connections to the server."),
            new Statistic<>(
                    "server_ejected_at",
                    "server_ejected_at_microseconds",
                    "When it was last ejected, in microseconds since 1970; 0 for never.",
                    server -> MILLISECONDS.toMicros(server.ejectedAtMillis())),
            of(Backend.Count.REQUESTS, "server_requests_total", "Requests sent."),
            of(Backend.Count.REQUEST_BYTES, "server_request_bytes_total", "Bytes sent."),
            of(Backend.Count.RESPONSES, "server_responses_total", "Replies received."),
            of(Backend.Count.RESPONSE_BYTES, "server_response_bytes_total", "Bytes received."),
            of(Backend.Count.IN_QUEUE, "server_in_queue", "Requests that have not been sent yet."),
            of(Backend.Count.IN_QUEUE_BYTES, "server_in_queue_bytes", "Bytes of the unsent requests."),
            of(Backend.Count.OUT_QUEUE, "server_out_queue", "Requests that wait for their replies."),
            of(Backend.Count.OUT_QUEUE_BYTES, "server_out_queue_bytes", "Bytes of the unanswered requests."));

    long read(T subject) {
        return reader.applyAsLong(subject);
    }

    private static Statistic<Pool> of(Pool.Count count, String metric, String help) {
        return new Statistic<>(
                count.name().toLowerCase(Locale.ROOT),
                metric,
                help,
                pool -> pool.counts().get(count));
    }

    private static Statistic<Backend> of(Backend.Count count, String metric, String help) {
        return new Statistic<>(
                count.name().toLowerCase(Locale.ROOT),
                metric,
                help,
                server -> server.counts().get(count));
    }
}
