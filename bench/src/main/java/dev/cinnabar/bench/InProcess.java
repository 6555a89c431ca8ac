package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.bench.Draw;
import dev.cinnabar.app.bench.Load;
import dev.cinnabar.app.bench.Requests;
import dev.cinnabar.app.bench.Share;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** An embedded server, which is called as each command's last word arrives. */
final class InProcess implements Requests, AutoCloseable {
    private final Cinnabar server;
    private String command = "";
    private Object[] arguments = {};

    /** The command's name is word -1. */
    private int nextWord;

    private long lastSeed;

    InProcess(Path directory) {
        server = Cinnabar.embedded()
                .directory(directory)
                .configure(Stage.SETTINGS)
                .start();
    }

    int port() {
        return server.port();
    }

    /** Returns the number of calls. */
    long flood(Load.Batch batch, Duration time) {
        Draw draw = new Draw(batch.stock(), Share.whole(Servers.target(port())), --lastSeed);
        long deadline = System.nanoTime() + time.toNanos();
        long calls = 0;
        do {
            draw.put(batch.template(), this, batch.repeats());
            calls += batch.requests();
        } while (System.nanoTime() < deadline);
        return calls;
    }

    @Override
    public void beginCommand(int words) {
        arguments = new Object[words - 1];
        nextWord = -1;
    }

    @Override
    public void putWord(byte[] bytes, int length) {
        if (nextWord < 0) {
            command = new String(bytes, 0, length, US_ASCII);
        } else {
            arguments[nextWord] = Arrays.copyOf(bytes, length);
        }
        if (++nextWord == arguments.length) {
            server.call(command, arguments);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
