package dev.cinnabar.commands;

import static java.lang.System.Logger.Level.ERROR;

import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.memory.OutOfSpaceException;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.stats.CommandCounter;
import dev.cinnabar.stats.Counters;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the handler of a command that has been admitted and whose locks are held, and counts it. Transactions, scripts and
 * woken waiters come through here too.
 */
public final class Runner {
    private final Workspace workspace;
    private final Keyspace keys;
    private final Counters counters;
    private final Effects effects;
    private final @Nullable Object[] handlers;
    private final Stopwatch stopwatch;

    Runner(Workspace workspace) {
        this.workspace = workspace;
        keys = workspace.keys();
        counters = workspace.counters();
        effects = workspace.effects();
        handlers = new Object[workspace.server().commands().families];
        stopwatch = new Stopwatch(workspace);
    }

    public Stopwatch stopwatch() {
        return stopwatch;
    }

    /** A running total of the time spent in handlers. */
    public long busyNanos() {
        return stopwatch.busyNanos();
    }

    /** Leaves exactly one reply in the call's writer, unless the command waits. */
    public void run(Command command, Call call) {
        CommandListener listener = call.client().listener();
        if (listener != null) {
            listener.starting(command, call);
        }
        ReplyWriter reply = call.reply();
        long errorsBefore = reply.errorCount();
        long mark = reply.mark();
        int weight = stopwatch.start(command, call);
        long start = stopwatch.readingNanos();
        keys.startCommand();
        keys.select(call.client().database());
        keys.setTouching(!call.client().preferences().noTouch);
        keys.setReplaying(call.client().isReplaying());
        if (!call.isFromScript()) {
            reply.setResp3(call.client().isResp3());
        }
        try {
            if (command.allocates) {
                keys.requireRoomFor(Command.bytesNeededFor(call.args()));
            }
            command.handler.accept(handlersOf(command), call);
            if (reply.hasOverflowed()) {
                replaceReply(call, mark, CommandException.replyTooLarge().text());
            }
        } catch (CommandException e) {
            replaceReply(call, mark, e.text());
        } catch (CancellationException stopping) {
            throw stopping;
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError | AssertionError fault) {
            replaceReply(call, mark, survive(command, fault));
        }
        effects.commandEnded(call);
        if (stopwatch.isRunning(weight, start)) {
            stopwatch.stop(command, call, weight, start, reply.mark() - mark);
        }
        if (!call.isWaiting()) {
            count(command, call, reply.errorCount() != errorsBefore);
        }
        if (listener != null) {
            listener.ended(command, call);
        }
    }

    /** Answers a command that may not run. */
    public void reject(@Nullable Command command, ReplyWriter reply, String error) {
        if (command != null) {
            counters.add(command.id(), CommandCounter.REJECTED_CALLS, 1);
        }
        reply.error(error);
    }

    /** Counts a blocking command whose wait has ended without its running again. */
    void countInterrupted(Command command, Call call, boolean failed) {
        stopwatch.finish(command, call, 0, 1);
        count(command, call, failed);
    }

    private void count(Command command, Call call, boolean failed) {
        call.client().traffic().commands++;
        counters.add(command.id(), CommandCounter.CALLS, 1);
        if (failed) {
            counters.add(command.id(), CommandCounter.FAILED_CALLS, 1);
        }
    }

    private Object handlersOf(Command command) {
        Object instance = handlers[command.family.id()];
        if (instance == null) {
            instance = command.family.instantiate(workspace);
            handlers[command.family.id()] = instance;
        }
        return instance;
    }

    /** Returns the error to answer with. If the command may have left half a change, it stops the server instead. */
    private String survive(Command command, Throwable fault) {
        Server server = workspace.server();
        if (keys.mayHaveChanged()) {
            server.fail("Stopping, because '" + command.name() + "' failed in the middle of a change", fault);
            throw new CancellationException("the server is stopping");
        }
        if (fault instanceof OutOfSpaceException) {
            return CommandException.outOfSpace().text();
        }
        server.log().log(ERROR, "'" + command.name() + "' failed before it changed anything", fault);
        return fault instanceof OutOfMemoryError
                ? "OOM command not allowed: it needs more Java heap than there is"
                : "ERR internal error in '" + command.name() + "'; the server's log has the details";
    }

    private static void replaceReply(Call call, long mark, String error) {
        if (!call.reply().rollBack(mark)) {
            call.client().link().close(); // Part of a reply is out, and nothing can follow it.
        }
        call.reply().error(error);
    }
}
