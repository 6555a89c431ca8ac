package dev.cinnabar.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.cinnabar.system.NativeCalls;
import io.netty.util.internal.PlatformDependent;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Objects;
import java.util.concurrent.ForkJoinPool;

/**
 * One Linux mapping with transparent huge pages.
 *
 * <p>The whole range is readable from the start, which reserves no memory, and stays so until closed. That is what lets
 * {@link #peek} follow any address without a lock.
 */
final class MappedSpace extends AddressSpace {
    private static final int PROT_READ = 1;
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final int MADV_DONTNEED = 4;
    private static final int MADV_HUGEPAGE = 14;
    private static final int MADV_POPULATE_WRITE = 23;
    private static final long FAILED = -1;
    private static final int LONGEST_VIEW = 1 << 30;

    /** Up to here, moving two or four overlapping words beats a call to the JVM's copy routine. */
    private static final int SHORT_COPY_BYTES = 32;

    /** The JVM fills a range that is not aligned a byte at a time. */
    private static final int SHORT_FILL_BYTES = 512;

    /** One chunk to align the start, and one behind the end for a peek at the last address. */
    private static final long SLACK_BYTES = 2L * CHUNK_BYTES;

    /** The JVM dies if the system refuses it memory, so the data leaves it this much. */
    private static final long JVM_MARGIN_BYTES = 64L << 20;

    private static final MethodHandle MMAP = NativeCalls.require(
            "mmap", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
    private static final FunctionDescriptor ON_RANGE = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT);
    private static final MethodHandle MPROTECT = NativeCalls.require("mprotect", ON_RANGE);
    private static final MethodHandle MADVISE = NativeCalls.require("madvise", ON_RANGE);

    private static final MethodHandle MUNMAP =
            NativeCalls.require("munmap", ON_RANGE); // C ignores the surplus argument.

    /** A released chunk stays writable, so that the system cannot refuse it the next time. */
    private final BitSet writableChunks = new BitSet();

    private final long mapping;
    private final long base;
    private final long mask;
    private volatile int wantedEnd;

    MappedSpace() {
        long size = ADDRESS_MASK + 1;
        long start;
        // Some kernels and ulimits offer less address space than a terabyte.
        while ((start = map(size + SLACK_BYTES, PROT_READ)) == FAILED) {
            size /= 2;
            if (size < 64L * CHUNK_BYTES) {
                throw new OutOfSpaceException();
            }
        }
        mapping = start;
        base = (start + CHUNK_BYTES - 1) & -CHUNK_BYTES;
        mask = size - 1;
        call(MADVISE, base, size, MADV_HUGEPAGE);
    }

    @Override
    long size() {
        return mask + 1;
    }

    @Override
    boolean commit(int chunk) {
        if (!writableChunks.get(chunk) && leavesMargin()) {
            long start = base + ((long) chunk << CHUNK_SHIFT);
            writableChunks.set(chunk, call(MPROTECT, start, CHUNK_BYTES, PROT_READ_WRITE) != FAILED);
        }
        return writableChunks.get(chunk);
    }

    /** The first write to a huge page can take milliseconds in a virtual machine, so another thread gets there first. */
    @Override
    void prepare(int from, int to) {
        wantedEnd = to;
        ForkJoinPool.commonPool().execute(() -> {
            for (int chunk = from; chunk < Math.min(to, wantedEnd); chunk++) {
                call(MADVISE, base + ((long) chunk << CHUNK_SHIFT), CHUNK_BYTES, MADV_POPULATE_WRITE);
            }
        });
    }

    @Override
    void release(int chunk) {
        call(MADVISE, base + ((long) chunk << CHUNK_SHIFT), CHUNK_BYTES, MADV_DONTNEED);
    }

    @Override
    public void close() {
        wantedEnd = 0;
        call(MUNMAP, mapping, size() + SLACK_BYTES, 0);
    }

    @Override
    public int getByte(long address) {
        return Byte.toUnsignedInt(PlatformDependent.getByte(base + address));
    }

    @Override
    public int getShort(long address) {
        return Short.toUnsignedInt(PlatformDependent.getShort(base + address));
    }

    @Override
    public int getInt(long address) {
        return PlatformDependent.getInt(base + address);
    }

    @Override
    public long getLong(long address) {
        return PlatformDependent.getLong(base + address);
    }

    @Override
    public void putByte(long address, int value) {
        PlatformDependent.putByte(base + address, (byte) value);
    }

    @Override
    public void putShort(long address, int value) {
        PlatformDependent.putShort(base + address, (short) value);
    }

    @Override
    public void putInt(long address, int value) {
        PlatformDependent.putInt(base + address, value);
    }

    @Override
    public void putLong(long address, long value) {
        PlatformDependent.putLong(base + address, value);
    }

    @Override
    ByteBuffer view(long address, int length) {
        return MemorySegment.ofAddress(base + address)
                .reinterpret(Math.min(length, LONGEST_VIEW))
                .asByteBuffer();
    }

    @Override
    public long peek(long address) {
        return getLong(address & mask);
    }

    @Override
    public void copy(long from, long to, long length) {
        // Netty copies in steps from the front, which would spoil a long overlapping move towards the back.
        long remaining = length;
        while (to > from && remaining > CHUNK_BYTES / 4) {
            remaining -= CHUNK_BYTES / 4;
            PlatformDependent.copyMemory(base + from + remaining, base + to + remaining, CHUNK_BYTES / 4);
        }
        PlatformDependent.copyMemory(base + from, base + to, remaining);
    }

    @Override
    public void fill(long address, long length, int value) {
        if (length < Long.BYTES || length > SHORT_FILL_BYTES) {
            PlatformDependent.setMemory(base + address, length, (byte) value);
            return;
        }
        long word = (value & 0xffL) * 0x0101_0101_0101_0101L;
        for (int i = 0; i < (int) length - Long.BYTES; i += Long.BYTES) {
            putLong(address + i, word);
        }
        putLong(address + length - Long.BYTES, word);
    }

    @Override
    public void read(long address, byte[] target, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (length > SHORT_COPY_BYTES) {
            PlatformDependent.copyMemory(base + address, target, offset, length);
        } else if (length >= Long.BYTES) {
            int lastWord = length - Long.BYTES;
            PlatformDependent.putLong(target, offset, getLong(address));
            PlatformDependent.putLong(target, offset + lastWord, getLong(address + lastWord));
            if (lastWord > Long.BYTES) {
                PlatformDependent.putLong(target, offset + Long.BYTES, getLong(address + Long.BYTES));
                int beforeLast = lastWord - Long.BYTES;
                PlatformDependent.putLong(target, offset + beforeLast, getLong(address + beforeLast));
            }
        } else if (length >= Integer.BYTES) {
            int lastHalf = length - Integer.BYTES;
            PlatformDependent.putInt(target, offset, getInt(address));
            PlatformDependent.putInt(target, offset + lastHalf, getInt(address + lastHalf));
        } else if (length > 0) {
            target[offset] = (byte) getByte(address);
            target[offset + length / 2] = (byte) getByte(address + length / 2);
            target[offset + length - 1] = (byte) getByte(address + length - 1);
        }
    }

    @Override
    public void write(long address, byte[] source, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, source.length);
        if (length > SHORT_COPY_BYTES) {
            PlatformDependent.copyMemory(source, offset, base + address, length);
        } else if (length >= Long.BYTES) {
            int lastWord = length - Long.BYTES;
            putLong(address, PlatformDependent.getLong(source, offset));
            putLong(address + lastWord, PlatformDependent.getLong(source, offset + lastWord));
            if (lastWord > Long.BYTES) {
                putLong(address + Long.BYTES, PlatformDependent.getLong(source, offset + Long.BYTES));
                int beforeLast = lastWord - Long.BYTES;
                putLong(address + beforeLast, PlatformDependent.getLong(source, offset + beforeLast));
            }
        } else if (length >= Integer.BYTES) {
            int lastHalf = length - Integer.BYTES;
            putInt(address, PlatformDependent.getInt(source, offset));
            putInt(address + lastHalf, PlatformDependent.getInt(source, offset + lastHalf));
        } else if (length > 0) {
            putByte(address, source[offset]);
            putByte(address + length / 2, source[offset + length / 2]);
            putByte(address + length - 1, source[offset + length - 1]);
        }
    }

    private static boolean leavesMargin() {
        long probe = map(JVM_MARGIN_BYTES, PROT_READ_WRITE);
        return probe != FAILED && call(MUNMAP, probe, JVM_MARGIN_BYTES, 0) != FAILED;
    }

    private static long map(long length, int protection) {
        try {
            return (long) MMAP.invokeExact(0L, length, protection, MAP_PRIVATE_ANONYMOUS, -1, 0L);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static int call(MethodHandle function, long start, long length, int option) {
        try {
            return (int) function.invokeExact(start, length, option);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
