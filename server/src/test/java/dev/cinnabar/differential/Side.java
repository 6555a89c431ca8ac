package dev.cinnabar.differential;

import dev.cinnabar.testing.Reply;
import dev.cinnabar.testing.RespClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One server's connections for a round: one for commands, and one that hears their keyspace events. */
final class Side implements AutoCloseable {
    /** Misses are left out unless asked for, as their order can follow that of a hash table. */
    static final String EVENT_CLASSES = Boolean.getBoolean("misses") ? "EAnocm" : "EAnoc";

    /** A message here closes the events of one step. */
    static final String STEP_CHANNEL = "step";

    /** The clock decides when these come. */
    private static final Set<String> TIMED_EVENTS = Set.of("expired", "hexpired");

    private final RespClient client;
    private final RespClient listener;

    Side(int port) {
        client = new RespClient(port);
        listener = new RespClient(port);
        listener.call("PSUBSCRIBE", "__keyevent@*");
        listener.call("SUBSCRIBE", STEP_CHANNEL);
    }

    void send(List<Check> checks) {
        checks.forEach(check -> client.queue(check.command().toArray()));
        client.flush();
    }

    /** For the command that closes a step, the events of that step take the place of its reply. */
    Reply read(Check check) {
        Reply reply = client.read();
        if (!check.closesStep() || reply.type() != ':') {
            return reply;
        }
        List<Reply> events = new ArrayList<>();
        for (List<String> words = listener.read().texts();
                words.size() == 4;
                words = listener.read().texts()) {
            String event = words.get(2).substring("__keyevent@".length()).replace("__:", " ");
            if (!TIMED_EVENTS.contains(event.substring(event.indexOf(' ') + 1))) {
                events.add(new Reply('$', event + " " + words.get(3), null));
            }
        }
        return new Reply('*', null, events);
    }

    @Override
    public void close() {
        client.close();
        listener.close();
    }
}
