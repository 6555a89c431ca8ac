package dev.cinnabar.commands.monitoring;

import static dev.cinnabar.commands.CommandFlag.ADMIN;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.NOSCRIPT;
import static dev.cinnabar.commands.CommandFlag.SKIP_MONITOR;
import static dev.cinnabar.commands.CommandFlag.STALE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Words;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.ClientLine;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandObserver;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Link;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Timing;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.resp.CommandException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * MONITOR. A line leaves as a push does, under its command's locks, so commands that share a key appear in the order in
 * which they ran, and the lines of a transaction or a script stay together. The roaming token guards who listens.
 */
final class Monitors implements CommandObserver {
    private final Server server;
    private final List<Client> members = new ArrayList<>();
    private volatile Client[] receivers = {};

    private Monitors(Server server) {
        this.server = server;
    }

    static void declare(Declarations all) {
        all.family("server", workspace -> workspace.server().feature(Monitors.class, Monitors::new))
                .add("monitor", 1, Monitors::monitor)
                .flags(ADMIN, NOSCRIPT, LOADING, STALE)
                .roaming()
                .summary("Sends this connection a line for each command that the server runs.");
    }

    private void monitor(Call call) {
        Client client = call.client();
        if (!call.mayWait()) {
            throw new CommandException("ERR MONITOR isn't allowed for DENY BLOCKING client");
        }
        if (client.isMonitor()) {
            return; // Redis gives no reply either.
        }
        client.attach(Membership.class, new Membership(client));
        client.setMonitor(true);
        members.add(client);
        receivers = members.toArray(Client[]::new);
        if (members.size() == 1) {
            Timing.of(server).add(this);
        }
        call.reply().ok();
    }

    /** A script is shown before its commands, and anything else when it has run. */
    @Override
    public void starting(Command command, Call call) {
        if (command.has(SKIP_MONITOR)) {
            show(command, call);
        }
    }

    @Override
    public void ended(Command command, Call call, long nanos, long replyBytes) {
        if (!command.has(SKIP_MONITOR) && !command.has(ADMIN) && !call.isRetry()) {
            show(command, call);
        }
    }

    private void show(Command command, Call call) {
        try {
            call.workspace().outbox().add(receivers, line(command, call));
        } catch (OutOfMemoryError e) { // A monitor must not go on as if it had seen everything.
            List.of(receivers).forEach(monitor -> monitor.link().close());
        }
    }

    private byte[] line(Command command, Call call) {
        Instant now = server.store().clock().instant();
        StringBuilder line = new StringBuilder("+")
                .append(now.getEpochSecond())
                .append('.')
                .append(Integer.toString(1_000_000 + now.getNano() / 1000), 1, 7)
                .append(" [")
                .append(call.client().database())
                .append(' ')
                .append(call.isFromScript() ? "lua" : origin(call.client().link()))
                .append(']');
        for (int index = 0; index < call.args().count(); index++) {
            line.append(' ').append(Words.quote(command.shownWord(call.args(), index)));
        }
        return line.append("\r\n").toString().getBytes(ISO_8859_1);
    }

    private static String origin(Link link) {
        String address = link.remoteAddress();
        return link.isUnixSocket() ? "unix:" + address.substring(0, address.lastIndexOf(':')) : address;
    }

    private final class Membership implements Client.State {
        private final Client client;

        Membership(Client client) {
            this.client = client;
        }

        @Override
        public void release(Workspace workspace) {
            client.setMonitor(false);
            members.remove(client);
            receivers = members.toArray(Client[]::new);
            if (members.isEmpty()) {
                Timing.of(server).remove(Monitors.this);
            }
        }

        @Override
        public void describe(ClientLine line) {
            line.flag('O');
        }
    }
}
