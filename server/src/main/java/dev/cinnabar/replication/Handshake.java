package dev.cinnabar.replication;

import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.LineReader;
import dev.cinnabar.net.Requests;
import dev.cinnabar.net.Wire;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A replica's side of the talk that opens a link.
 *
 * <pre>
 * PING                       +PONG, or an error that asks for AUTH
 * [AUTH] REPLCONF...         a line each
 * PSYNC id offset            +CONTINUE [id]
 *                            or +FULLRESYNC id offset, and then $length or $EOF:mark
 * </pre>
 *
 * <p>The primary may send empty lines at any point, to show that it is alive.
 */
final class Handshake {
    private static final Pattern CONTINUE = Pattern.compile("\\+CONTINUE(?: (\\p{Alnum}{40}))?");
    private static final Pattern FULL = Pattern.compile("\\+FULLRESYNC (\\p{Alnum}{40}) (\\d{1,18})");
    private static final Pattern PAYLOAD = Pattern.compile("\\$(?:(\\d{1,18})|EOF:(.{40}))");
    private static final Pattern ALIVE = Pattern.compile("(\\+|-NOAUTH|-NOPERM|-ERR operation not permitted).*");

    /** Valkey sends hash fields with deadlines only to a replica of this version. Redis does not know the option. */
    private static final String VALKEY_VERSION = "9.0.0";

    interface Listener {
        /** Null if the primary did not say its id. */
        void continued(@Nullable String id);

        void refused();

        void fullSyncGranted(String id, long offset);

        void payloadStarts(Framing framing);
    }

    private interface Step {
        void take(String reply) throws ProtocolException;
    }

    private final Host host;
    private final Wire wire;
    private final Supplier<String[]> psync;
    private final Listener listener;
    private final Queue<Step> expected = new ArrayDeque<>();
    private final LineReader lines = new LineReader();

    Handshake(Host host, Wire wire, Supplier<String[]> psync, Listener listener) {
        this.host = host;
        this.wire = wire;
        this.psync = psync;
        this.listener = listener;
        ask(this::introduce, "PING");
    }

    /** Takes no more than is its own, and leaves the snapshot and the stream in the buffer. */
    void receive(ByteBuffer data) throws ProtocolException {
        while (data.hasRemaining() && !expected.isEmpty()) {
            String line = lines.next(data);
            if (line != null && !line.isBlank()) {
                expected.remove().take(line.strip());
            }
        }
    }

    private void introduce(String pong) throws ProtocolException {
        require(ALIVE.matcher(pong).matches(), "Error reply to PING from master: ", pong);
        Config config = host.config();
        String password = config.get(Settings.REPLICATION.masterauth);
        String user = config.get(Settings.REPLICATION.masteruser);
        Step authenticated = reply -> require(!reply.startsWith("-"), "Unable to AUTH to MASTER: ", errorCode(reply));
        if (!password.isEmpty()) {
            ask(
                    authenticated,
                    user.isEmpty() ? new String[] {"AUTH", password} : new String[] {"AUTH", user, password});
        }
        int announcedPort = config.get(Settings.REPLICATION.announcePort);
        offer("listening-port", Integer.toString(announcedPort == 0 ? host.port() : announcedPort));
        if (!config.get(Settings.REPLICATION.announceIp).isEmpty()) {
            offer("ip-address", config.get(Settings.REPLICATION.announceIp));
        }
        offer("version", VALKEY_VERSION);
        ask(_ -> ask(this::decide, psync.get()), "REPLCONF", "capa", "eof", "capa", "psync2");
    }

    private void decide(String reply) throws ProtocolException {
        Matcher partial = CONTINUE.matcher(reply);
        Matcher full = FULL.matcher(reply);
        if (partial.matches()) {
            listener.continued(partial.group(1));
        } else if (full.matches()) {
            expected.add(this::frame);
            listener.fullSyncGranted(full.group(1), Long.parseLong(full.group(2)));
        } else {
            listener.refused();
            throw problem("The master did not accept PSYNC: ", reply);
        }
    }

    private void frame(String header) throws ProtocolException {
        Matcher payload = PAYLOAD.matcher(header);
        require(payload.matches(), "The master sent no snapshot but: ", header);
        listener.payloadStarts(
                payload.group(1) == null
                        ? new Framing.Marked(Requests.raw(payload.group(2)))
                        : new Framing.Counted(Long.parseLong(payload.group(1))));
    }

    /** A primary that does not know the option still serves. */
    private void offer(String option, String value) {
        ask(_ -> {}, "REPLCONF", option, value);
    }

    private void ask(Step step, String... request) {
        expected.add(step);
        wire.send(Requests.of(request));
    }

    /** An error about an unknown command would repeat the password. */
    private static String errorCode(String reply) {
        return reply.startsWith("-ERR unknown command") ? "-ERR unknown command" : reply;
    }

    private static void require(boolean condition, String complaint, String reply) throws ProtocolException {
        if (!condition) {
            throw problem(complaint, reply);
        }
    }

    private static ProtocolException problem(String complaint, String reply) {
        return new ProtocolException(complaint + reply.replaceAll("[^ -~]", "?"));
    }
}
