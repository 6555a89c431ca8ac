package dev.cinnabar.commands.tracking;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.tracking.Options.Mode;
import dev.cinnabar.config.Settings;
import dev.cinnabar.resp.ReplyWriter;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One loop's part in tracking: it notes what trackers read, and tells them what its commands change. */
public final class Invalidator {
    /** Stands for the id of an author that is no tracker. */
    static final long NOBODY = 0;

    private static final int EVICTIONS_PER_SLICE = 500;

    private final Workspace workspace;
    private final Tracking tracking;
    private final ReplyWriter encoder;

    /** What the present command has to broadcast: by prefix, each key with its last author. */
    private final SortedMap<Slice, SortedMap<Slice, Long>> broadcasts = new TreeMap<>();

    private long author = NOBODY;
    private boolean authorWrites;
    private boolean flushPending;
    private boolean evicting;

    private Invalidator(Workspace workspace) {
        this.workspace = workspace;
        tracking = Tracking.of(workspace.server());
        encoder = workspace.newReplyWriter();
        workspace.config().onChange(Settings.TRACKING_TABLE_MAX_KEYS, _ -> {
            if (workspace.loop().isCurrent()) {
                enforceLimit();
            }
        });
    }

    public static Invalidator of(Workspace workspace) {
        return workspace.tool(Invalidator.class, Invalidator::new);
    }

    public void modified(Slice key) {
        if (tracking.used) {
            invalidate(key, author);
            if (!tracking.byPrefix.isEmpty()) {
                noteForBroadcast(key);
            }
        }
    }

    /** Any database has been emptied, under all stripes. Every tracker is told to drop all that it has, once. */
    public void flushed() {
        if (!tracking.used) {
            return;
        }
        readers().clear();
        if (!flushPending) {
            flushPending = true;
            workspace.outbox().beforeSending(() -> {
                flushPending = false;
                tracking.trackers.values().forEach(news(null)::sendTo);
            });
        }
    }

    /** Names the tracker whose command is running. What a read changes has only expired. */
    void setAuthor(long id, boolean writes) {
        author = id;
        authorWrites = writes;
    }

    void remember(Slice key, Client reader) {
        readers().add(key, reader.id());
        enforceLimit();
    }

    private void invalidate(Slice key, long cause) {
        long[] ids = readers().remove(key);
        if (ids.length == 0) {
            return;
        }
        Invalidation news = news(List.of(key));
        for (long id : ids) {
            Tracker tracker = tracking.trackers.get(id);
            if (tracker != null && tracker.options.mode() != Mode.BCAST && !ignores(tracker, cause)) {
                news.sendTo(tracker);
            }
        }
    }

    private void noteForBroadcast(Slice key) {
        for (Slice prefix : tracking.byPrefix.keySet()) {
            if (key.startsWith(prefix)) {
                if (broadcasts.isEmpty()) {
                    workspace.outbox().beforeSending(this::broadcast);
                }
                broadcasts
                        .computeIfAbsent(prefix, _ -> new TreeMap<>())
                        .put(key.copy(), authorWrites ? author : NOBODY);
            }
        }
    }

    private void broadcast() {
        broadcasts.forEach((prefix, authors) -> {
            Invalidation all = news(authors.keySet());
            for (Tracker tracker : tracking.byPrefix.getOrDefault(prefix, Set.of())) {
                if (tracker.options.noLoop()) {
                    sendChangesOfOthers(tracker, authors);
                } else {
                    all.sendTo(tracker);
                }
            }
        });
        broadcasts.clear();
    }

    private void sendChangesOfOthers(Tracker tracker, Map<Slice, Long> authors) {
        List<Slice> keys = authors.keySet().stream()
                .filter(key -> !ignores(tracker, authors.getOrDefault(key, NOBODY)))
                .toList();
        if (!keys.isEmpty()) {
            news(keys).sendTo(tracker);
        }
    }

    private static boolean ignores(Tracker tracker, long cause) {
        return tracker.options.noLoop() && tracker.client.id() == cause;
    }

    private void enforceLimit() {
        if (!evicting && isOverLimit()) {
            evicting = true;
            workspace.outbox().beforeSending(this::evict);
        }
    }

    /** Makes room by treating some keys as changed. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void evict() {
        for (int evicted = 0; evicted < EVICTIONS_PER_SLICE && isOverLimit(); evicted++) {
            Slice key = readers().lockAnyKey();
            if (key == null) {
                break;
            }
            invalidate(key, NOBODY);
        }
        evicting = isOverLimit();
        if (evicting) {
            workspace.loop().roamAfter(0, this::evict);
        }
    }

    private boolean isOverLimit() {
        long limit = workspace.config().get(Settings.TRACKING_TABLE_MAX_KEYS);
        return limit > 0 && tracking.keyCount.get() > limit;
    }

    private Invalidation news(@Nullable Collection<Slice> keys) {
        return new Invalidation(workspace, encoder, keys);
    }

    /** Made late, because this object is made before the loop's keyspace. */
    private Readers readers() {
        return workspace.tool(Readers.class, Readers::new);
    }
}
