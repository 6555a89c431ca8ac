package dev.cinnabar.structures;

import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.memory.Allocator;

/** A payload in a block of its own, which belongs to no key: a result being built, or a value being freed. Reusable. */
public final class LoosePayload implements Payload {
    private final Allocator allocator;
    private long address = NULL;
    private int length;

    public LoosePayload(Allocator allocator) {
        this.allocator = allocator;
    }

    @Override
    public long address() {
        return address;
    }

    @Override
    public int length() {
        return length;
    }

    /** At length 0 it owns no block. */
    @Override
    public void resize(int newLength) {
        if (length == 0) {
            address = newLength == 0 ? NULL : allocator.allocate(newLength);
        } else if (newLength == 0) {
            allocator.free(address, length);
            address = NULL;
        } else {
            address = allocator.resize(address, length, newLength);
        }
        length = newLength;
    }

    /** Copies the bytes alone, not what they point to. */
    public void copyBytesOf(Payload source) {
        resize(source.length());
        allocator.memory().copy(source.address(), address, length);
    }

    /** Replaces the bytes of {@code target} with these, and is left empty. */
    public void moveTo(Payload target) {
        target.resize(length);
        allocator.memory().copy(address, target.address(), length);
        resize(0);
    }

    /** Takes over a block of exactly this length. This payload must be empty. */
    public void adopt(long block, int blockLength) {
        address = block;
        length = blockLength;
    }

    /** Gives up the block without freeing it. */
    public void disown() {
        adopt(NULL, 0);
    }
}
