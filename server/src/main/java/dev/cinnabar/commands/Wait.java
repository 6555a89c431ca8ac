package dev.cinnabar.commands;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.LongDouble;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a blocking command waits for. */
public final class Wait {
    public static final long FOR_EVER = 0;

    final Type type;
    final int firstKey;
    final int keyCount;
    final long timeoutMillis;
    final Map<Integer, Slice> replacedArguments = new HashMap<>();
    boolean wakesOnLoss;
    long retryMillis = FOR_EVER;
    Consumer<ReplyWriter> atTimeout = ReplyWriter::nilArray;

    @Nullable
    BooleanSupplier condition;

    /** Waits until one of the keys, which stand side by side among the arguments, is changed and has this type. */
    public Wait(Type type, int firstKey, int keyCount, long timeoutMillis) {
        this.type = type;
        this.firstKey = firstKey;
        this.keyCount = keyCount;
        this.timeoutMillis = timeoutMillis;
    }

    /** For a roaming command: waits for no key, but until {@link Waiters#reconsider} finds the condition true. */
    public static Wait until(BooleanSupplier condition, long timeoutMillis, Consumer<ReplyWriter> atTimeout) {
        Wait wait = new Wait(Type.STRING, 0, 0, timeoutMillis);
        wait.condition = condition;
        wait.atTimeout = atTimeout;
        return wait;
    }

    /** Reads a timeout in seconds, which may have a fraction, and gives it in milliseconds. */
    public static long parseSeconds(Slice text, long nowMillis) {
        double seconds = Doubles.parse(text);
        if (Double.isNaN(seconds)) {
            if (LongDouble.parse(text) == null) {
                throw new CommandException("ERR timeout is not a float or out of range");
            }
            seconds = Doubles.parseBound(text.array(), text.offset(), text.offset() + text.length());
        }
        return checkMillis((long) Math.ceil(seconds * 1000), nowMillis);
    }

    /** Returns a timeout in milliseconds if it is one that can be waited for. */
    public static long checkMillis(long millis, long nowMillis) {
        if (millis < 0) {
            throw new CommandException("ERR timeout is negative");
        }
        if (millis > Long.MAX_VALUE - nowMillis) {
            throw new CommandException("ERR timeout is out of range");
        }
        return millis;
    }

    /** Also runs the command again when a key is deleted or changes its type. */
    public Wait orLoss() {
        wakesOnLoss = true;
        return this;
    }

    /** Also runs the command again after this time, which is positive. */
    public Wait orRetryIn(long millis) {
        retryMillis = millis;
        return this;
    }

    /** Fixes an argument whose meaning would drift, such as XREAD's {@code $}, for later runs. */
    public Wait replacing(int index, Slice argument) {
        replacedArguments.put(index, argument.copy());
        return this;
    }
}
