package dev.cinnabar.commands;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The connected clients of all loops. Thread-safe. */
public final class Clients {
    private final AtomicLong lastId = new AtomicLong();
    private final AtomicInteger count = new AtomicInteger();
    private final Map<Long, Client> byId = new ConcurrentSkipListMap<>();

    private final Set<Client> replicas = ConcurrentHashMap.newKeySet();

    public long nextId() {
        return lastId.incrementAndGet();
    }

    /** Returns false, and does not add it, if there would be more than {@code limit}. */
    public boolean add(Client client, long limit) {
        if (count.incrementAndGet() > limit) {
            count.decrementAndGet();
            return false;
        }
        byId.put(client.id(), client);
        return true;
    }

    /** Only for the client's own command. */
    public void markAsReplica(Client client) {
        client.markAsReplica();
        replicas.add(client);
    }

    public int replicaCount() {
        return replicas.size();
    }

    public void remove(Client client) {
        replicas.remove(client);
        if (byId.remove(client.id()) != null) {
            count.decrementAndGet();
        }
    }

    public int count() {
        return count.get();
    }

    public @Nullable Client find(long id) {
        return byId.get(id);
    }

    /** Oldest first. */
    public Collection<Client> all() {
        return Collections.unmodifiableCollection(byId.values());
    }
}
