package dev.cinnabar.commands;

import dev.cinnabar.config.Config;
import dev.cinnabar.keyspace.KeyObserver;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.stats.Counter;
import dev.cinnabar.stats.Counters;
import dev.cinnabar.structures.Table;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One loop's tools for running commands. Only that loop uses them. */
public final class Workspace {
    private final Server server;
    private final Loop loop;
    private final Counters counters;
    private final Outbox outbox;
    private final Effects effects;
    private final Blocking blocking;
    private final Keyspace keys;
    private final Runner runner;
    private final Map<Class<?>, Object> tools = new HashMap<>();
    private final RandomGenerator random = new SplittableRandom();
    private @Nullable Instant requestTime;

    /** The observer is made before the keyspace, which its constructor therefore cannot use. */
    public Workspace(Server server, Loop loop, Function<Workspace, KeyObserver> observer) {
        this.server = server;
        this.loop = loop;
        counters = server.statistics().newCounters();
        outbox = new Outbox(server.post());
        effects = new Effects(this);
        blocking = new Blocking(this, newReplyWriter());
        keys = new Keyspace(
                server.store(),
                loop.index(),
                counters,
                observer.apply(this),
                kind -> server.commands().newLayout(kind, this));
        runner = new Runner(this);
    }

    public Server server() {
        return server;
    }

    public Config config() {
        return server.config();
    }

    public Loop loop() {
        return loop;
    }

    public Counters counters() {
        return counters;
    }

    public Outbox outbox() {
        return outbox;
    }

    public Effects effects() {
        return effects;
    }

    /** The last step of every request and task, under its locks: logs it, sends its pushes and serves the waiters it woke. */
    public void settle() {
        effects.commit();
        outbox.send();
        blocking.serve();
    }

    public Blocking blocking() {
        return blocking;
    }

    public Keyspace keys() {
        return keys;
    }

    public Runner runner() {
        return runner;
    }

    public Allocator allocator() {
        return keys.allocator();
    }

    public Memory memory() {
        return keys.allocator().memory();
    }

    public RandomGenerator random() {
        return random;
    }

    /** Called for each request that a client sends, but not for the commands of a transaction or a script. */
    public void startRequest() {
        requestTime = null;
    }

    /** The time to the microsecond. It stands still from the first question until the request ends. */
    public Instant requestTime() {
        if (requestTime == null) {
            requestTime = server.store().clock().instant();
        }
        return requestTime;
    }

    /** The loop's one instance of a tool that several of its parts share, made on first use. */
    public <T> T tool(Class<T> type, Function<Workspace, T> constructor) {
        Object tool = tools.get(type);
        if (tool == null) {
            tool = constructor.apply(this);
            tools.put(type, tool);
        }
        return type.cast(tool);
    }

    public Table newTable() {
        return new Table(allocator(), server.store().hasher());
    }

    /** A writer whose errors count in the statistics. */
    public ReplyWriter newReplyWriter() {
        return new ReplyWriter(error -> {
            counters.increment(Counter.TOTAL_ERROR_REPLIES);
            server.statistics().countError(error);
        });
    }
}
