package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.Type;
import java.util.HashMap;
import java.util.Map;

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

    /** Waits until one of the keys, which stand side by side among the arguments, is changed and has this type. */
    public Wait(Type type, int firstKey, int keyCount, long timeoutMillis) {
        this.type = type;
        this.firstKey = firstKey;
        this.keyCount = keyCount;
        this.timeoutMillis = timeoutMillis;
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
