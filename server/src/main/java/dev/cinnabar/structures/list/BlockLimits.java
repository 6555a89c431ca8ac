package dev.cinnabar.structures.list;

/**
 * What {@code list-max-listpack-size} allows in one block. Sizes count as they would in Redis, estimates included, so
 * that a list changes its reported encoding on the same command.
 *
 * @param setting the most elements, or -1 to -5 for the most bytes: 4 KB to 64 KB
 * @param loneElementBytes for tests, a length from which an element gets a block to itself; otherwise 0
 */
public record BlockLimits(int setting, int loneElementBytes) {
    private static final int LISTPACK_FRAME_BYTES = 7;
    private static final int ASSUMED_ENTRY_OVERHEAD_BYTES = 8;
    private static final int BYTES_WHEN_COUNTING = 8192;

    public BlockLimits(int setting) {
        this(setting, 0);
    }

    /** Allocates only if the setting differs. */
    BlockLimits withSetting(int other) {
        return other == setting ? this : new BlockLimits(other, loneElementBytes);
    }

    boolean allow(long elements, long entryBytes) {
        return LISTPACK_FRAME_BYTES + entryBytes <= mostBytes() && (setting < 0 || elements <= mostElements());
    }

    boolean allowAdding(Element element, Block block) {
        return allow(block.count() + 1L, (long) block.entryBytes() + element.length() + ASSUMED_ENTRY_OVERHEAD_BYTES);
    }

    /** Whether the block uses no more than one part in {@code parts} of the limit that is set. */
    boolean hasRoomToSpare(Block block, int parts) {
        return setting < 0
                ? LISTPACK_FRAME_BYTES + block.entryBytes() <= mostBytes() / parts
                : block.count() <= mostElements() / parts;
    }

    /** Whether an element of this length always gets a block to itself. */
    boolean isOversized(int length) {
        return length > mostBytes() || (loneElementBytes > 0 && length >= loneElementBytes);
    }

    private int mostBytes() {
        return setting < 0 ? 2048 << -Math.max(setting, -5) : BYTES_WHEN_COUNTING;
    }

    private int mostElements() {
        return Math.max(setting, 1);
    }
}
