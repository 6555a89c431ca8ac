package dev.cinnabar.cluster.migrate;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.net.Address;
import dev.cinnabar.net.SocketThread;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The connections that MIGRATE keeps for its next use. The roaming token guards them. */
public final class Lines {
    private static final int MOST_LINES = 64;
    private static final long IDLE_LIMIT_MILLIS = 10_000;
    private static final long SWEEP_MILLIS = 1000;

    private final Server server;
    private final Map<Address, Line> open = new ConcurrentHashMap<>();
    private @Nullable Supplier<SocketThread> starter;
    private @Nullable SocketThread thread;
    private boolean sweeping;

    private Lines(Server server) {
        this.server = server;
    }

    public static Lines of(Server server) {
        return server.feature(Lines.class, Lines::new);
    }

    /** Most servers never migrate a key, so the thread starts with the first connection. */
    public void startThreadWith(Supplier<SocketThread> threadStarter) {
        starter = threadStarter;
    }

    /** Any thread may ask. */
    int count() {
        return open.size();
    }

    Line to(Address address, Workspace workspace) {
        Line line = open.get(address);
        if (line == null) {
            if (open.size() == MOST_LINES) {
                close(open.keySet().iterator().next());
            }
            thread = thread == null ? requireNonNull(starter).get() : thread;
            line = new Line(thread, server.lifetime(), address);
            open.put(address, line);
        }
        line.lastUsedMillis = server.store().clock().millis();
        sweepLater(workspace);
        return line;
    }

    void close(Address address) {
        requireNonNull(open.remove(address)).close();
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void sweepLater(Workspace workspace) {
        if (!sweeping && !open.isEmpty()) {
            sweeping = true;
            workspace.loop().roamAfter(SWEEP_MILLIS, () -> sweep(workspace));
        }
    }

    private void sweep(Workspace workspace) {
        open.forEach((address, line) -> {
            if (server.store().clock().millis() - line.lastUsedMillis > IDLE_LIMIT_MILLIS) {
                close(address);
            }
        });
        sweeping = false;
        sweepLater(workspace);
    }
}
