package dev.cinnabar.commands;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/** Tasks that need the roaming token and must not wait for a busy script. The script runs them when it checks in. */
public final class Errands {
    private final Queue<Consumer<Workspace>> tasks = new ConcurrentLinkedQueue<>();

    private Errands() {}

    public static Errands of(Server server) {
        return server.feature(Errands.class, _ -> new Errands());
    }

    /** The task may run on any loop. */
    public void add(Workspace from, Consumer<Workspace> task) {
        tasks.add(task);
        from.loop().roam(() -> runAll(from)); // The script may end first.
    }

    /** Needs the token. */
    public void runAll(Workspace workspace) {
        for (Consumer<Workspace> task; (task = tasks.poll()) != null; ) {
            task.accept(workspace);
        }
    }
}
