package dev.cinnabar.memory;

/** Memory as the system supplies it: a range of addresses that gets its backing one chunk at a time. */
public abstract class AddressSpace extends Memory implements AutoCloseable {
    /** The size of a huge page on x86-64 and on most arm64 systems. */
    static final int CHUNK_SHIFT = 21;

    static final int CHUNK_BYTES = 1 << CHUNK_SHIFT;

    /** The fast kind. The JVM must allow native access and Unsafe, as the launcher's flags do. */
    public static AddressSpace mapped() {
        return new MappedSpace();
    }

    /** The kind that works in any JVM, with no flag and no warning. */
    public static AddressSpace portable() {
        return new ArenaSpace();
    }

    abstract long size();

    /** Returns false if the system refuses. */
    abstract boolean commit(int chunk);

    /** Hints that these committed chunks will be written soon. An empty range withdraws earlier hints. */
    void prepare(int from, int to) {}

    abstract void release(int chunk);

    /** Frees everything. No thread may use the memory any longer. */
    @Override
    public abstract void close();
}
