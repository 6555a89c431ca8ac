package dev.cinnabar.engine;

import dev.cinnabar.commands.Lifetime;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Deals a server's {@link LocalClient}s out to its loops, and lets their callers go when it stops. Thread-safe. */
public final class LocalClients {
    private final List<EventLoop> loops;
    private final Lifetime lifetime;
    private final Set<LocalClient> open = ConcurrentHashMap.newKeySet();
    private final AtomicInteger opened = new AtomicInteger();

    public LocalClients(Engine engine) {
        loops = engine.loops();
        lifetime = engine.server().lifetime();
        lifetime.whenOver(() -> open.forEach(LocalClient::close));
    }

    /** The client of a server that has stopped is closed from the start. */
    public LocalClient open() {
        LocalClient client =
                new LocalClient(loops.get(Math.floorMod(opened.getAndIncrement(), loops.size())), open::remove);
        open.add(client);
        if (lifetime.isOver()) {
            client.close();
        }
        return client;
    }
}
