package dev.cinnabar.app.cli;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.Streams;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs lines: a command with an optional count of repeats before it, or one of the client's own commands. */
final class Shell {
    private static final Duration SLOW = Duration.ofMillis(500);

    private final Session session;
    private final Printer printer;
    private final Streams streams;
    private final Duration interval;
    private boolean hasEnded;

    Shell(Session session, Printer printer, Streams streams, Duration interval) {
        this.session = session;
        this.printer = printer;
        this.streams = streams;
        this.interval = interval;
    }

    /** Whether the user has said "quit". */
    boolean hasEnded() {
        return hasEnded;
    }

    /** Runs the lines of standard input. A lost connection ends it, as the rest may belong to a transaction. */
    void runInput() {
        session.connection();
        InputStream input = new BufferedInputStream(streams.input());
        byte[] line;
        while (!hasEnded && (line = session.isSubscribed() ? listenWhileReading(input) : readLine(input)) != null) {
            run(line);
        }
    }

    /** Returns the line's command, unless it had none or was refused. */
    @Nullable
    Request run(byte[] line) {
        List<Slice> words = Words.split(line, 0, line.length);
        if (words == null) {
            streams.say("Invalid argument(s)");
            return null;
        }
        if (words.isEmpty()) {
            return null;
        }
        boolean hasCount = words.size() > 1 && isNumber(words.getFirst().toString());
        long repeats = hasCount ? Long.parseLong(words.getFirst().toString()) : 1;
        if (repeats <= 0) {
            streams.say("Invalid redis-cli repeat command option value.");
            return null;
        }
        Request request = new Request(words.subList(hasCount ? 1 : 0, words.size()));
        return runOwn(request) || send(request, repeats) ? request : null;
    }

    private boolean runOwn(Request request) {
        List<Slice> words = request.words();
        switch (request.name()) {
            case "quit", "exit" -> hasEnded = true;
            case "help", "?" -> streams.say(new Manual().explain(words.subList(1, words.size())));
            case "clear" -> streams.write("\033[H\033[2J");
            case "connect" -> connect(request);
            default -> {
                return false;
            }
        }
        streams.flush();
        return true;
    }

    private void connect(Request request) {
        if (request.words().size() == 3) {
            session.moveTo(Address.parse(request.keyword(1) + ":" + request.keyword(2)));
            session.connection();
        } else {
            streams.complain("connect takes a host and a port");
        }
    }

    /** Tells whether the server accepted it. */
    private boolean send(Request request, long repeats) {
        long start = System.nanoTime();
        Reply reply = null;
        for (long done = 0; done < repeats; done++) {
            LockSupport.parkNanos(done == 0 ? 0 : interval.toNanos());
            reply = session.execute(request, streams::say);
            if (reply == null) {
                return true;
            }
            printer.printReply(request, reply);
            streams.flush();
        }
        while (session.isMonitor()) {
            session.printNotices();
        }
        long nanos = System.nanoTime() - start;
        if (nanos >= SLOW.toNanos() && printer.isForPeople()) {
            streams.say(String.format(Locale.ROOT, "(%.2fs)", (double) nanos / 1e9));
        }
        return !(reply instanceof Reply.Refusal);
    }

    private byte @Nullable [] listenWhileReading(InputStream input) {
        FutureTask<byte @Nullable []> line = new FutureTask<>(() -> readLine(input));
        Thread.ofPlatform().daemon().start(line);
        while (!line.isDone()) {
            if (session.awaitNotice()) {
                session.printNotices();
            }
        }
        if (line.state() == Future.State.FAILED) {
            throw new ToolException(String.valueOf(line.exceptionNow().getMessage()));
        }
        return line.resultNow();
    }

    /** Only a line feed ends a line. Null at the end of the input. */
    private static byte @Nullable [] readLine(InputStream input) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            int next;
            while ((next = input.read()) >= 0 && next != '\n') {
                line.write(next);
            }
            return next < 0 && line.size() == 0 ? null : line.toByteArray();
        } catch (IOException e) {
            throw new ToolException("cannot read standard input", e);
        }
    }

    private static boolean isNumber(String word) {
        return !word.isEmpty() && word.charAt(0) <= '9' && word.matches("-?\\d{1,18}");
    }
}
