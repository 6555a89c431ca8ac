package dev.cinnabar.app.proxy.core;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.bytes.Slice;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Routes by hashing keys over a list of servers. With an {@link Ejection}, a server that keeps failing gives its keys to the
 * others until it answers again. All loops share one instance, and a shard is an index in the list.
 */
public final class HashedServers implements Router {
    /** Makes the function from a key to the index of its server. */
    public interface Placer {
        /** Is given the indexes of the servers that may be used, in order, and never none. */
        ToIntFunction<Slice> over(List<Integer> live);
    }

    public record Ejection(int failureLimit, long retryMillis) {}

    private record View(List<Backend> live, ToIntFunction<Slice> placement) {}

    private final Pool pool;
    private final List<Backend> servers;
    private final Placer placer;
    private final @Nullable Ejection ejection;
    private final Set<Backend> ejected = new HashSet<>();
    private volatile View view;
    private volatile boolean replaced;

    public HashedServers(Pool pool, List<Backend> servers, Placer placer, @Nullable Ejection ejection) {
        this.pool = pool;
        this.servers = List.copyOf(servers);
        this.placer = placer;
        this.ejection = ejection;
        view = newView();
    }

    @Override
    public int shardOf(Slice key) {
        return view.placement.applyAsInt(key);
    }

    @Override
    public Backend backendOf(int shard) {
        return servers.get(shard);
    }

    @Override
    public List<Backend> primaries() {
        return view.live;
    }

    @Override
    public List<Backend> scanOrder() {
        return servers;
    }

    @Override
    public List<Backend> backends() {
        return servers;
    }

    /** The last server stays, as its keys would have nowhere to go, and so serves again as soon as it can. */
    @Override
    public synchronized void failed(Backend backend) {
        if (ejection != null
                && backend.failuresInARow.get() >= ejection.failureLimit
                && view.live.size() > 1
                && view.live.contains(backend)) {
            ejected.add(backend);
            view = newView();
            backend.ejectedAtMillis = System.currentTimeMillis();
            pool.counts().add(Pool.Count.SERVER_EJECTS, 1);
            pool.log(WARNING, "server " + backend + " is ejected");
            probeLater(backend, ejection.retryMillis);
        }
    }

    @Override
    public void replaced() {
        replaced = true;
    }

    /** No client's request is spent on finding out. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void probeLater(Backend backend, long millis) {
        Lane lane = pool.lanes().getFirst();
        lane.after(millis, () -> {
            if (!replaced) {
                lane.call(backend, pool.protocol().probe(), probe -> {
                    if (probe.failure() == null && pool.protocol().showsHealth(probe.reply())) {
                        readmit(backend);
                    } else {
                        probeLater(backend, millis);
                    }
                });
            }
        });
    }

    private synchronized void readmit(Backend backend) {
        ejected.remove(backend);
        view = newView();
        pool.log(WARNING, "server " + backend + " is back");
    }

    private View newView() {
        List<Integer> live = IntStream.range(0, servers.size())
                .filter(index -> !ejected.contains(servers.get(index)))
                .boxed()
                .toList();
        return new View(live.stream().map(servers::get).toList(), placer.over(live));
    }
}
