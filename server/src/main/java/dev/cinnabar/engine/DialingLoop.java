package dev.cinnabar.engine;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Dialer;
import dev.cinnabar.net.SocketThread;
import java.util.List;

/** A side loop that opens connections of its own, with TLS if {@code tls-cluster} is on. */
record DialingLoop(SideLoop loop, Dialer dialer) implements SocketThread {
    static DialingLoop create(Server server, Transport transport, String name) {
        SideLoop loop = new SideLoop(server, name, transport.newHandlerFactory());
        return new DialingLoop(loop, new SocketDialer(loop, transport, Settings.TLS.cluster));
    }

    /** For one that a running server turns out to need. */
    DialingLoop startLate() {
        loop.server().lifetime().closeAtEnd(() -> Engine.join(List.of(loop.thread())));
        loop.thread().start();
        return this;
    }

    @Override
    public void execute(Runnable task) {
        loop.execute(task);
    }

    @Override
    public void executeAfter(long millis, Runnable task) {
        loop.executeAfter(millis, task);
    }
}
