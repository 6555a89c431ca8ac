package dev.cinnabar;

import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.engine.Engine;
import dev.cinnabar.engine.LocalClients;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One server's sessions. Callers that have none of their own borrow one for each command. Thread-safe. */
final class SessionPool {
    /** A session that comes back to a full pool is closed. */
    private static final int MOST_IDLE = 64;

    /** What these leave on a connection would reach whoever borrows it next. */
    private static final Set<String> STATEFUL = Set.of(
            "multi",
            "watch",
            "select",
            "auth",
            "hello",
            "reset",
            "quit",
            "asking",
            "readonly",
            "client|setname",
            "client|setinfo",
            "client|no-touch",
            "client|no-evict");

    private final LocalClients clients;
    private final CommandTable commands;
    private final Deque<Session> idle = new ArrayDeque<>();

    SessionPool(Engine engine) {
        clients = new LocalClients(engine);
        commands = engine.server().commands();
    }

    Session openOwn() {
        return new Session(clients.open(), commands, Set.of());
    }

    Reply call(String command, Object[] arguments) {
        Session session = borrow();
        try {
            return session.call(command, arguments);
        } finally {
            if (!session.isOpen() || !keep(session)) {
                session.close();
            }
        }
    }

    private Session borrow() {
        for (Session session = takeIdle(); session != null; session = takeIdle()) {
            if (session.isOpen()) {
                return session;
            }
            session.close();
        }
        return new Session(clients.open(), commands, STATEFUL);
    }

    private synchronized @Nullable Session takeIdle() {
        return idle.pollLast();
    }

    private synchronized boolean keep(Session session) {
        return idle.size() < MOST_IDLE && idle.add(session);
    }
}
