package dev.cinnabar.app;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.app.client.Ports;
import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.CommandTable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A short life of a server on loopback, which the launcher runs once to record the JVM's start-up cache. The cache halves
 * the time to start, and spares the first use of each command the loading of its classes.
 */
public final class Rehearsal {
    private static final int KEYS = 20_000;
    private static final long RETRY_MILLIS = 20;

    private Rehearsal() {}

    /** The only argument is a directory for the server's files. */
    public static void main(String[] args) throws IOException, InterruptedException {
        int port = Ports.free();
        CompletableFuture<Integer> status = CompletableFuture.supplyAsync(() -> ServerProgram.run(List.of(
                "--bind",
                "127.0.0.1",
                "--port",
                Integer.toString(port),
                "--dir",
                args[0],
                "--enable-debug-command",
                "yes")));
        while (!status.isDone()) {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                socket.getOutputStream().write(requests().getBytes(US_ASCII));
                status.join(); // The replies fit in the server's buffers.
            } catch (ConnectException notYet) {
                Thread.sleep(RETRY_MILLIS);
            }
        }
        System.exit(status.join());
    }

    /** Every data command, with ones for arguments. Many get an error, but only after their classes have loaded. */
    private static String requests() {
        StringBuilder requests = new StringBuilder();
        for (String line : List.of("HELLO 3", "PING", "CLIENT SETINFO lib-name x", "CONFIG GET *", "INFO all")) {
            append(requests, line);
        }
        for (Command command :
                new CommandTable(Catalog.commands(), List.of()).topLevel().all()) {
            if (!command.keySpecs().isEmpty() && !command.has(CommandFlag.BLOCKING)) {
                append(
                        requests,
                        command.name() + " " + command.docs().group()
                                + " 1".repeat(Math.max(0, Math.abs(command.arity()) - 2)));
            }
        }
        for (int key = 0; key < KEYS; key++) {
            append(requests, "SET key:" + key + " value" + (key % 2 == 0 ? " PX 1" : ""));
        }
        for (String line : List.of(
                "DEBUG SLEEP 0",
                "DEBUG RELOAD",
                "BGSAVE",
                "SET key:1 new",
                "BLPOP absent 0.3",
                "EVAL return(redis.call('get','a')) 0",
                "FLUSHALL",
                "SHUTDOWN NOSAVE")) {
            append(requests, line);
        }
        return requests.toString();
    }

    private static void append(StringBuilder requests, String line) {
        String[] words = line.split(" ", -1);
        requests.append('*').append(words.length).append("\r\n");
        for (String word : words) {
            requests.append('$')
                    .append(word.length())
                    .append("\r\n")
                    .append(word)
                    .append("\r\n");
        }
    }
}
