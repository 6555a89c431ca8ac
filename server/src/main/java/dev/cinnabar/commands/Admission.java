package dev.cinnabar.commands;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The states of the server in which it refuses some commands. A feature sets its gate only while it may have to refuse, so
 * there is usually none to ask.
 *
 * <p>A client's request is checked before it takes its locks, and again if a gate has been set by the time that it has them.
 * So once a gate is set under every stripe, nothing that it refuses runs.
 */
public final class Admission {
    /** In the order in which Redis checks them. */
    public enum Stage {
        CLUSTER,
        MEMORY,
        SNAPSHOT_FAILURE,
        LOG_FAILURE,
        TOO_FEW_REPLICAS,
        READ_ONLY,
        STALE,
        LOADING
    }

    /** Asked on any loop. No lock is held, unless a script asks. */
    public interface Gate {
        /** The error to answer with, or null. */
        @Nullable
        String refusal(Intent intent);

        /** Whether it must be asked {@link #refusalUnderLocks} too. Only the cluster's gate may say so. */
        default boolean looksAtKeys() {
            return false;
        }

        /** For a client's request that has passed all gates, and holds its locks. */
        default @Nullable String refusalUnderLocks(Intent intent) {
            return null;
        }
    }

    /** A gate's error, and which gate that was. */
    public record Refusal(Stage stage, String error) {}

    /** The gates at one moment. */
    public static final class Gates {
        private final Stage[] stages;
        private final Gate[] inOrder;
        private final @Nullable Gate keyGate;

        private Gates(Map<Stage, Gate> byStage) {
            stages = byStage.keySet().toArray(Stage[]::new);
            inOrder = byStage.values().toArray(Gate[]::new);
            Gate cluster = byStage.get(Stage.CLUSTER);
            keyGate = cluster != null && cluster.looksAtKeys() ? cluster : null;
        }

        public boolean looksAtKeys() {
            return keyGate != null;
        }

        public @Nullable Refusal refusalUnderLocks(Intent intent) {
            String error = keyGate == null || intent.client().isReplaying() ? null : keyGate.refusalUnderLocks(intent);
            return error == null ? null : new Refusal(Stage.CLUSTER, error);
        }

        public boolean isEmpty() {
            return inOrder.length == 0;
        }

        public @Nullable Refusal refusal(Intent intent) {
            if (intent.client().isReplaying()) {
                return null; // What it sends has happened already.
            }
            for (int i = 0; i < inOrder.length; i++) {
                String error = inOrder[i].refusal(intent);
                if (error != null) {
                    return new Refusal(stages[i], error);
                }
            }
            return null;
        }
    }

    private final Map<Stage, Gate> byStage = new EnumMap<>(Stage.class);
    private volatile Gates gates = new Gates(byStage);

    public Gates gates() {
        return gates;
    }

    public synchronized void set(Stage stage, Gate gate) {
        byStage.put(stage, gate);
        publish();
    }

    public synchronized boolean isSet(Stage stage) {
        return byStage.containsKey(stage);
    }

    public synchronized void clear(Stage stage) {
        if (byStage.remove(stage) != null) {
            publish();
        }
    }

    /** Sends the requests that have passed their checks, but do not hold their locks yet, through the checks again. */
    public synchronized void recheck() {
        publish();
    }

    private void publish() {
        gates = new Gates(byStage);
    }
}
