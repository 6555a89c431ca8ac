package dev.cinnabar.app;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Setting;
import dev.cinnabar.config.Settings;
import dev.cinnabar.persistence.Shutdown;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;

/** Turns SIGTERM and SIGINT into a shutdown that can be refused, which the JVM's own hooks cannot. */
final class Signals {
    private Signals() {}

    static void install(Server server) {
        handle("TERM", () -> receive(server, "SIGTERM", Settings.SNAPSHOTS.shutdownOnSigterm));
        handle("INT", () -> receive(server, "SIGINT", Settings.SNAPSHOTS.shutdownOnSigint));
    }

    /** The JVM will not handle a signal that is ignored, as this one is under the launcher and under nohup. */
    static void handleHangUp(Runnable action) {
        Libc.stopIgnoringHangUp();
        handle("HUP", action);
    }

    /** Each signal comes on a new thread. */
    private static void receive(Server server, String name, Setting<List<String>> options) {
        Shutdown shutdown = Shutdown.of(server);
        if (name.equals("SIGINT") && shutdown.isRequested()) {
            server.log().log(WARNING, "You insist... exiting now.");
            server.lifetime().fail(new IOException("interrupted while saving"));
        } else {
            server.log().log(WARNING, "Received " + name + " scheduling shutdown...");
            shutdown.request(server.config().get(options));
        }
    }

    /** By reflection, as the compiler's warning about {@code sun.misc} cannot be turned off. */
    static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object proxy =
                    Proxy.newProxyInstance(Signals.class.getClassLoader(), new Class<?>[] {handler}, (_, _, _) -> {
                        action.run();
                        return null;
                    });
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM cannot handle signals", e);
        }
    }
}
