package dev.cinnabar.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** An address space pieced together from one arena for each chunk. An access may straddle two of them. */
class ArenaSpace extends AddressSpace {
    private static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN);
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN);

    /** 256 GB, whose table of chunks takes half a megabyte. */
    private static final int CHUNKS = 1 << 17;

    /** Locks order each write here before the accesses that depend on it. */
    private final MemorySegment[] chunks = new MemorySegment[CHUNKS];

    private final Map<Integer, Arena> arenas = new HashMap<>();

    @Override
    long size() {
        return (long) CHUNKS << CHUNK_SHIFT;
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // Closed by release or close.
    boolean commit(int chunk) {
        Arena arena = Arena.ofShared();
        try {
            chunks[chunk] = arena.allocate(CHUNK_BYTES, CACHE_LINE_BYTES);
        } catch (OutOfMemoryError e) {
            arena.close();
            return false;
        }
        arenas.put(chunk, arena);
        return true;
    }

    @Override
    void release(int chunk) {
        chunks[chunk] = MemorySegment.NULL;
        Arena arena = arenas.remove(chunk);
        if (arena != null) {
            arena.close();
        }
    }

    @Override
    public void close() {
        arenas.values().forEach(Arena::close);
        arenas.clear();
    }

    @Override
    public int getByte(long address) {
        return Byte.toUnsignedInt(chunk(address).get(JAVA_BYTE, offset(address)));
    }

    @Override
    public int getShort(long address) {
        return Short.toUnsignedInt(
                room(address) >= Short.BYTES
                        ? chunk(address).get(SHORT, offset(address))
                        : (short) getAcrossChunks(address, Short.BYTES));
    }

    @Override
    public int getInt(long address) {
        return room(address) >= Integer.BYTES
                ? chunk(address).get(INT, offset(address))
                : (int) getAcrossChunks(address, Integer.BYTES);
    }

    @Override
    public long getLong(long address) {
        return room(address) >= Long.BYTES
                ? chunk(address).get(LONG, offset(address))
                : getAcrossChunks(address, Long.BYTES);
    }

    @Override
    public void putByte(long address, int value) {
        chunk(address).set(JAVA_BYTE, offset(address), (byte) value);
    }

    @Override
    public void putShort(long address, int value) {
        if (room(address) >= Short.BYTES) {
            chunk(address).set(SHORT, offset(address), (short) value);
        } else {
            putSigned(address, Short.BYTES, value);
        }
    }

    @Override
    public void putInt(long address, int value) {
        if (room(address) >= Integer.BYTES) {
            chunk(address).set(INT, offset(address), value);
        } else {
            putSigned(address, Integer.BYTES, value);
        }
    }

    @Override
    public void putLong(long address, long value) {
        if (room(address) >= Long.BYTES) {
            chunk(address).set(LONG, offset(address), value);
        } else {
            putSigned(address, Long.BYTES, value);
        }
    }

    @Override
    ByteBuffer view(long address, int length) {
        return chunk(address)
                .asSlice(offset(address), Math.min(length, room(address)))
                .asByteBuffer();
    }

    @Override
    public long peek(long address) {
        MemorySegment chunk = chunks[(int) (address >>> CHUNK_SHIFT) & (CHUNKS - 1)];
        try {
            return chunk == null || offset(address) > chunk.byteSize() - Long.BYTES
                    ? 0
                    : chunk.get(LONG, offset(address));
        } catch (IllegalStateException releasedMeanwhile) {
            return 0;
        }
    }

    @Override
    public void copy(long from, long to, long length) {
        for (long rest = length; rest > 0; ) {
            long step;
            long at;
            if (to <= from) {
                at = length - rest;
                step = Math.min(rest, Math.min(room(from + at), room(to + at)));
            } else { // From the back, in case the ranges overlap.
                step = Math.min(rest, Math.min(offset(from + rest - 1), offset(to + rest - 1)) + 1L);
                at = rest - step;
            }
            MemorySegment.copy(chunk(from + at), offset(from + at), chunk(to + at), offset(to + at), step);
            rest -= step;
        }
    }

    @Override
    public void fill(long address, long length, int value) {
        for (long at = address; at < address + length; at += room(at)) {
            chunk(at)
                    .asSlice(offset(at), Math.min(address + length - at, room(at)))
                    .fill((byte) value);
        }
    }

    @Override
    public void read(long address, byte[] target, int offset, int length) {
        for (int done = 0; done < length; done += room(address + done)) {
            long at = address + done;
            MemorySegment.copy(
                    chunk(at), JAVA_BYTE, offset(at), target, offset + done, Math.min(length - done, room(at)));
        }
    }

    @Override
    public void write(long address, byte[] source, int offset, int length) {
        for (int done = 0; done < length; done += room(address + done)) {
            long at = address + done;
            MemorySegment.copy(
                    source, offset + done, chunk(at), JAVA_BYTE, offset(at), Math.min(length - done, room(at)));
        }
    }

    private long getAcrossChunks(long address, int width) {
        long value = 0;
        for (int i = width - 1; i >= 0; i--) {
            value = (value << Byte.SIZE) | getByte(address + i);
        }
        return value;
    }

    private MemorySegment chunk(long address) {
        return chunks[(int) (address >>> CHUNK_SHIFT)];
    }

    private static int offset(long address) {
        return (int) address & (CHUNK_BYTES - 1);
    }

    private static int room(long address) {
        return CHUNK_BYTES - offset(address);
    }
}
