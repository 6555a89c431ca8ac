package dev.cinnabar.sentinel;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Loop;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.pubsub.Publisher;
import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.net.Dialer;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.IntConsumer;
import java.util.random.RandomGenerator;

/** Runs a {@link Sentinel} on an engine's only loop, with real sockets, a real file and real scripts. */
public final class SentinelService implements Environment {
    /** As in Redis, the status of a script that could not be started. */
    private static final int NOT_STARTED = 2;

    final Sentinel sentinel;
    private final Server server;
    private final Config config;
    private final Loop loop;
    private final Publisher publisher;
    private final RandomGenerator random = new SecureRandom();

    private SentinelService(Workspace workspace) {
        server = workspace.server();
        config = workspace.config();
        loop = workspace.loop();
        publisher = new Publisher(workspace);
        sentinel = new Sentinel(this);
    }

    /**
     * Loads the state, opens the sockets, and starts to watch. Nothing is written before the port is ours, so a second
     * start by mistake leaves the first one's file alone. Throws {@link ConfigException}.
     */
    public static void start(Workspace workspace, Runnable listen) {
        SentinelService service = of(workspace);
        service.await(() -> SavedState.load(service.sentinel, service.config.sentinelLines()));
        listen.run();
        service.await(service::begin);
    }

    static SentinelService of(Workspace workspace) {
        return workspace.server().feature(SentinelService.class, _ -> new SentinelService(workspace));
    }

    static SentinelService of(Server server) {
        return server.feature(SentinelService.class, _ -> {
            throw new IllegalStateException("Sentinel has not been started");
        });
    }

    @Override
    public Dialer dialer() {
        return loop.dialer();
    }

    @Override
    public long millis() {
        return server.store().clock().millis();
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public int port() {
        return config.replicationPort();
    }

    @Override
    public String password() {
        return config.get(Settings.REQUIREPASS);
    }

    @Override
    public void log(Level level, String message) {
        server.log().log(level, ByteText.decode(message));
    }

    @Override
    public void publish(String channel, String message) {
        loop.roam(() -> publisher.publish(Slice.of(channel), Slice.of(message)));
    }

    @Override
    public boolean save(List<List<String>> directives) {
        try {
            rewrite(directives);
            return true;
        } catch (ConfigException e) {
            server.log().log(
                    WARNING, "Sentinel cannot save its state, and gives no vote until it can. " + e.getMessage());
            return false;
        }
    }

    @Override
    public boolean isExecutable(String path) {
        try {
            return Files.isRegularFile(resolve(path)) && Files.isExecutable(resolve(path));
        } catch (InvalidPathException e) {
            return false;
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The step cannot fail.
    public Child launch(List<String> command, IntConsumer whenEnded) {
        List<String> words =
                new ArrayList<>(command.stream().map(ByteText::decode).toList());
        words.set(0, resolve(command.getFirst()).toString());
        try {
            Process process = new ProcessBuilder(words)
                    .directory(config.get(Settings.DIR).toFile())
                    .inheritIO()
                    .start();
            process.onExit().thenRun(() -> loop.execute(() -> whenEnded.accept(process.exitValue())));
            return new Child(process.pid(), process::destroyForcibly);
        } catch (IOException e) {
            server.log().log(WARNING, String.valueOf(e.getMessage()));
            loop.execute(() -> whenEnded.accept(NOT_STARTED));
            return new Child(0, () -> {});
        }
    }

    @Override
    public void crash() {
        server.log().log(WARNING, "Sentinel CRASH because of SENTINEL simulate-failure");
        server.lifetime().fail(new IllegalStateException("Simulated failure"));
    }

    private Path resolve(String path) {
        return config.get(Settings.DIR).resolve(ByteText.decode(path));
    }

    /** An embedded sentinel has no file. It never starts again under the same id, so it cannot vote twice. */
    private void rewrite(List<List<String>> directives) {
        if (config.sourceFile() != null) {
            config.rewrite(directives);
        }
    }

    private void begin() {
        rewrite(SavedState.directives(sentinel));
        server.log().log(INFO, "Sentinel ID is " + sentinel.id);
        sentinel.begin();
        tick();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the loop.
    private void tick() {
        sentinel.tick();
        loop.roamAfter(Sentinel.TICK_MILLIS, this::tick);
    }

    private void await(Runnable step) {
        try {
            CompletableFuture.runAsync(step, loop::execute).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof ConfigException refusal ? refusal : e;
        }
    }
}
