package dev.cinnabar.memory;

/** All of one server's data memory. Any thread may call it; each allocates through an {@link Allocator} of its own. */
public interface Heap extends AutoCloseable {
    static Heap over(AddressSpace space) {
        return new SizeClassHeap(space);
    }

    Memory memory();

    Allocator newAllocator();

    /** The capacity of all live blocks. Approximate while other threads allocate. */
    long usedBytes();

    /** What the system has been asked to back. */
    long committedBytes();

    /** The size of the chunks that hold any block. What this exceeds {@link #usedBytes} by is for compaction to win back. */
    long occupiedBytes();

    /** Starts an evacuation that moves about so many bytes at most. */
    Evacuation evacuation(long mostLiveBytes);

    /** Whether the system has refused to renew the memory that is kept so that a write under way can finish. */
    boolean lacksReserve();

    /** Has the system back so many bytes beyond that reserve, for use at once, and tells whether it did. */
    boolean secure(long bytes);

    /** Hints that the data is about to grow by so much, so that its memory can be made ready. 0 withdraws the hint. */
    void anticipate(long bytes);

    /** Marks the memory that is unused now. Whatever then stays unused is for {@link #releaseSome} to give back. */
    void markIdle();

    /** Gives a little idle memory back to the system, and tells whether there is more. */
    boolean releaseSome();

    @Override
    void close();
}
