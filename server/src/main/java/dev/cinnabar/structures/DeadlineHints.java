package dev.cinnabar.structures;

import static dev.cinnabar.memory.Memory.NULL;
import static dev.cinnabar.structures.Table.NEVER;

import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/**
 * Finds a segment's due elements without an index of deadlines.
 *
 * <p>The positions are cut into 32 groups, each with a hint: a time before which none of its elements is due. Setting a
 * deadline can only lower a hint and clearing one changes nothing, so writes stay cheap. A sweep reads the groups whose
 * hint has come, a few dozen elements each, and makes their hints exact again.
 */
final class DeadlineHints {
    // Offsets in the segment's header. A segment that never had a deadline has no block of hints.
    private static final int BLOCK = 8;
    private static final int EARLIEST = 16;
    private static final int LATEST = 24; // No hint is later, so most new deadlines need not touch the block.

    private static final int GROUPS = 32;
    private static final int GROUP_POSITIONS = Segments.POSITIONS / GROUPS;
    private static final int BLOCK_BYTES = GROUPS * Long.BYTES;

    private final Allocator allocator;
    private final Memory memory;
    private final Segments segments;
    private final LongList members = new LongList();

    DeadlineHints(Allocator allocator, Segments segments) {
        this.allocator = allocator;
        this.memory = allocator.memory();
        this.segments = segments;
    }

    long earliest(long segment) {
        return block(segment) == NULL ? NEVER : memory.getLong(Segments.address(segment) + EARLIEST);
    }

    long bytes(long segment) {
        return block(segment) == NULL ? 0 : BLOCK_BYTES;
    }

    void note(long segment, int fingerprint, long deadline) {
        lower(segment, Segments.position(fingerprint) / GROUP_POSITIONS, deadline);
    }

    /** Lets {@code segment} take over some or all of the elements of {@code from}. */
    void inherit(long segment, long from) {
        if (block(from) != NULL) {
            for (int group = 0; group < GROUPS; group++) {
                lower(segment, group, memory.getLong(hint(from, group)));
            }
        }
    }

    void relocate(long segment, Mover mover) {
        if (block(segment) != NULL) {
            memory.putLong(Segments.address(segment) + BLOCK, mover.relocate(block(segment), BLOCK_BYTES));
        }
    }

    void free(long segment) {
        if (block(segment) != NULL) {
            allocator.free(block(segment), BLOCK_BYTES);
            memory.putLong(Segments.address(segment) + BLOCK, NULL);
        }
    }

    /**
     * Reports elements whose deadline is before {@code now} and forgets their deadlines: at least one group's, and more
     * until the budget is spent.
     */
    void sweep(long segment, long now, LongUnaryOperator deadlineOf, LongConsumer due, Budget budget) {
        if (earliest(segment) >= now) {
            return;
        }
        boolean goesOn = true;
        long earliest = NEVER;
        long latest = Long.MIN_VALUE;
        for (int group = 0; group < GROUPS; group++) {
            long hint = memory.getLong(hint(segment, group));
            if (hint < now && goesOn) {
                hint = sweepGroup(segment, group, now, deadlineOf, due);
                memory.putLong(hint(segment, group), hint);
                budget.spend(members.size());
                goesOn = !budget.isSpent();
            }
            earliest = Math.min(earliest, hint);
            latest = Math.max(latest, hint);
        }
        setBounds(segment, earliest, latest);
        if (earliest == NEVER) {
            free(segment);
        }
    }

    /**
     * Visits the first group from this position on that may have a deadline, and returns the position after it. The
     * visitor gives each element's deadline, so that a group which has lost them all is not visited again.
     */
    int visitNextGroup(long segment, int position, LongUnaryOperator visitor) {
        for (int group = position / GROUP_POSITIONS; group < GROUPS && block(segment) != NULL; group++) {
            if (memory.getLong(hint(segment, group)) != NEVER) {
                if (sweepGroup(segment, group, Long.MIN_VALUE, visitor, _ -> {}) == NEVER) {
                    memory.putLong(hint(segment, group), NEVER);
                    setBounds(segment, earliest(segment), NEVER);
                }
                return (group + 1) * GROUP_POSITIONS;
            }
        }
        return Segments.POSITIONS;
    }

    private long sweepGroup(long segment, int group, long now, LongUnaryOperator deadlineOf, LongConsumer due) {
        members.clear();
        segments.visit(segment, group * GROUP_POSITIONS, (group + 1) * GROUP_POSITIONS, members);
        long earliest = NEVER;
        for (int i = 0; i < members.size(); i++) {
            long deadline = deadlineOf.applyAsLong(members.get(i));
            if (deadline < now) {
                due.accept(members.get(i));
            } else {
                earliest = Math.min(earliest, deadline);
            }
        }
        return earliest;
    }

    private void lower(long segment, int group, long deadline) {
        if (block(segment) == NULL) {
            memory.putLong(Segments.address(segment) + BLOCK, allocator.allocate(BLOCK_BYTES));
            for (int each = 0; each < GROUPS; each++) {
                memory.putLong(hint(segment, each), NEVER);
            }
            setBounds(segment, NEVER, NEVER);
        }
        long latest = memory.getLong(Segments.address(segment) + LATEST);
        if (deadline < latest && deadline < memory.getLong(hint(segment, group))) {
            boolean wasLatest = memory.getLong(hint(segment, group)) == latest;
            memory.putLong(hint(segment, group), deadline);
            setBounds(segment, Math.min(earliest(segment), deadline), wasLatest ? findLatest(segment) : latest);
        }
    }

    private long findLatest(long segment) {
        long latest = Long.MIN_VALUE;
        for (int group = GROUPS - 1; group >= 0 && latest != NEVER; group--) {
            latest = Math.max(latest, memory.getLong(hint(segment, group)));
        }
        return latest;
    }

    private void setBounds(long segment, long earliest, long latest) {
        memory.putLong(Segments.address(segment) + EARLIEST, earliest);
        memory.putLong(Segments.address(segment) + LATEST, latest);
    }

    private long block(long segment) {
        return memory.getLong(Segments.address(segment) + BLOCK);
    }

    private long hint(long segment, int group) {
        return block(segment) + (long) group * Long.BYTES;
    }
}
