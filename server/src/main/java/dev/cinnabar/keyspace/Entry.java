package dev.cinnabar.keyspace;

import static dev.cinnabar.memory.Memory.ADDRESS_BYTES;
import static dev.cinnabar.memory.Memory.NULL;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.Mover;
import dev.cinnabar.structures.Payload;
import dev.cinnabar.structures.Prefixed;
import dev.cinnabar.structures.Table;

/**
 * A reusable view of one key's block. As a {@link Payload} it is the key's value.
 *
 * <pre>
 * key | kind:5 timed:1 epoch:1 spare:1 | last use:24 | length:8 | payload | deadline:64, if timed
 * </pre>
 *
 * <p>A payload of more than {@value #LONGEST_INLINE} bytes stands apart: the length byte is then 255, and the payload's
 * place holds its address and length. The epoch is explained at {@link Capture}.
 *
 * <p>A view lasts until its command ends or makes {@value Entries#VIEWS} more lookups. Views of the same key stay in
 * step.
 */
public final class Entry implements Payload {
    public static final long NO_DEADLINE = -1;

    /** The views of this many lookups in a row can be used together. */
    public static final int LASTING_LOOKUPS = Entries.VIEWS;

    static final int HEADER_BYTES = 5;
    static final int KIND_MASK = 31;
    static final int APART = 255;
    static final int TIMED = 32;
    static final int EPOCH = 64;

    private static final int LONGEST_INLINE = APART - 1;
    private static final int LENGTH = 4;
    private static final int REFERENCE_BYTES = ADDRESS_BYTES + Integer.BYTES;
    private static final int USE_SHIFT = 8;

    private final Entries owner;
    private final Allocator allocator;
    private final Memory memory;
    private final Table table;

    private long shard;
    private long hash;
    private long block;
    private int keyBytes;
    private int header;
    private int length;
    private long payload;

    Entry(Entries owner, Allocator allocator, Table table) {
        this.owner = owner;
        this.allocator = allocator;
        this.memory = allocator.memory();
        this.table = table;
    }

    /** A view outside the loop's ring, which no lookup reuses and no change to its key keeps in step. */
    static Entry newView(Allocator allocator, Table table) {
        return new Entries(allocator, table).next();
    }

    @Override
    public long address() {
        return payload;
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public void resize(int newLength) {
        reshape(newLength, deadline(), true);
    }

    /** Comes before a string is changed in place: replies may still be reading its block. */
    public void unshare() {
        if (isLent()) {
            long copy = allocator.allocate(length);
            memory.copy(payload, copy, length);
            allocator.free(payload, length);
            describe(length, copy, deadline());
            owner.changed(this, block);
        }
    }

    public Kind kind() {
        return Kind.of(header & KIND_MASK);
    }

    public Type type() {
        return kind().type();
    }

    /** For a value that changes its form. The caller rewrites the payload, and frees what the old form owned. */
    public void setKind(Kind kind) {
        setHeader((header & ~KIND_MASK) | kind.code());
    }

    public Slice key(Scratch scratch) {
        return Prefixed.read(memory, block, scratch);
    }

    /** In Unix milliseconds, or {@link #NO_DEADLINE}. The key lives through that millisecond. */
    public long deadline() {
        return (header & TIMED) == 0 ? NO_DEADLINE : memory.getLong(inline() + inlineBytes(length));
    }

    public void setDeadline(long deadline) {
        reshape(length, deadline, true);
    }

    /** Has {@link Layout#expireParts} called once this time has passed. */
    public void notePartDeadline(long deadline) {
        if (deadline != Table.NEVER) {
            table.noteDeadline(shard, hash, deadline);
        }
    }

    /** The 24 bits that belong to {@link Usage}. */
    public int use() {
        return header >>> USE_SHIFT;
    }

    /** A view for reading that outlasts further lookups, but no change to its key. */
    public Entry retain() {
        return new Entry(owner, allocator, table).bind(shard, hash, block, keyBytes);
    }

    Entry bind(long shard, long hash, long block, int keyBytes) {
        this.shard = shard;
        this.hash = hash;
        this.block = block;
        this.keyBytes = keyBytes;
        header = memory.getInt(block + keyBytes);
        length = memory.getByte(block + keyBytes + LENGTH);
        payload = inline();
        if (length == APART) {
            length = memory.getInt(payload + ADDRESS_BYTES);
            payload = memory.getAddress(payload);
        }
        return this;
    }

    /** Binds to an element met in a table. Such a view can read and free, but not change. */
    Entry bind(long element) {
        return bind(NULL, 0, element, Prefixed.size(Prefixed.length(memory, element)));
    }

    /** Makes a new block for a value that is ready, which it takes over, and adds it to the shard. */
    Entry create(long shard, Slice key, int kindAndEpoch, LoosePayload value, long deadline) {
        create(shard, key, kindAndEpoch, value.length() > LONGEST_INLINE ? 0 : value.length(), deadline);
        takePayload(value);
        return this;
    }

    /** Makes a new block, whose payload is undefined, and adds it to the shard. */
    Entry create(long shard, Slice key, int kindAndEpoch, int length, long deadline) {
        this.shard = shard;
        hash = table.hash(key);
        keyBytes = Prefixed.size(key.length());
        long apart = length > LONGEST_INLINE ? allocator.allocate(length) : NULL;
        block = allocator.allocate(blockBytes(length, deadline != NO_DEADLINE));
        Prefixed.write(memory, block, key);
        table.add(shard, hash, block);
        Store.restamp(memory, shard);
        owner.ownChanges.noteAddition(shard);
        header = kindAndEpoch;
        describe(length, apart, deadline);
        recordDeadline(NO_DEADLINE, deadline);
        return this;
    }

    long shard() {
        return shard;
    }

    long hash() {
        return hash;
    }

    long block() {
        return block;
    }

    int epoch() {
        return header & EPOCH;
    }

    void setEpoch(int epoch) {
        header = (header & ~EPOCH) | epoch;
        memory.putByte(block + keyBytes, header);
        owner.synchronise(this, block);
    }

    public boolean isDead(long now) {
        return (header & TIMED) != 0 && deadline() < now;
    }

    /** Keeps the low 24 bits. */
    void setUse(int use) {
        int touched = (header & ((1 << USE_SHIFT) - 1)) | (use << USE_SHIFT);
        if (touched != header) {
            header = touched;
            memory.putInt(block + keyBytes, touched);
        }
    }

    /** Gives the block a new payload length and deadline. */
    void reshape(int newLength, long newDeadline, boolean keepPayload) {
        long oldDeadline = deadline();
        if (newLength == length && newDeadline == oldDeadline && !isLent()) {
            return;
        }
        long oldBlock = block;
        long oldApart = isApart() ? payload : NULL;
        long apart = newLength > LONGEST_INLINE ? placeApart(newLength, keepPayload) : NULL;
        resizeBlock(newLength, newDeadline != NO_DEADLINE);
        if (oldApart != NULL && apart == NULL) {
            memory.copy(oldApart, inline(), newLength);
            allocator.free(oldApart, length);
        }
        describe(newLength, apart, newDeadline);
        recordDeadline(oldDeadline, newDeadline);
        owner.changed(this, oldBlock);
    }

    /** Takes the payload over without copying it, if it is large. The entry's own must be inline. */
    void takePayload(LoosePayload source) {
        if (source.length() > LONGEST_INLINE) {
            replacePayload(source.length(), source.address());
            source.disown();
        } else {
            resize(source.length());
            memory.copy(source.address(), payload, length);
            source.resize(0);
        }
    }

    /** The reverse of {@link #takePayload}. It leaves an entry that owns nothing. */
    void givePayload(LoosePayload target) {
        if (isApart()) {
            target.adopt(payload, length);
            replacePayload(0, NULL);
        } else {
            target.copyBytesOf(this);
        }
        setKind(Kind.STRING_RAW);
    }

    /** Removes the key from its shard and frees its blocks, but nothing that the payload points to. */
    void remove() {
        table.remove(shard, hash, block);
        Store.restamp(memory, shard);
        owner.ownChanges.noteLoss(shard, hash);
        recordDeadline(deadline(), NO_DEADLINE);
        free();
        owner.noteChange();
    }

    void free() {
        if (isApart()) {
            allocator.free(payload, length);
        }
        allocator.free(block, blockBytes());
        block = NULL;
    }

    void relocatePayload(Mover mover) {
        if (isApart() && mover.wants(payload, length)) {
            payload = mover.move(payload, length);
            memory.putAddress(inline(), payload);
        }
    }

    /** Returns the address that the key's table must hold. It ends this view. */
    long relocateBlock(Mover mover) {
        return mover.relocate(block, blockBytes());
    }

    long ownBytes() {
        return Allocator.capacity(blockBytes()) + (isApart() ? Allocator.capacity(length) : 0);
    }

    void follow(Entry twin, long oldBlock) {
        if (block == oldBlock) {
            bind(shard, hash, twin.block, keyBytes);
        }
    }

    private long placeApart(int newLength, boolean keepPayload) {
        if (isApart() && (keepPayload || (Allocator.capacity(newLength) == Allocator.capacity(length) && !isLent()))) {
            return newLength == length ? payload : allocator.resize(payload, length, newLength);
        }
        long apart = allocator.allocate(newLength);
        if (isApart()) {
            allocator.free(payload, length);
        } else if (keepPayload) {
            memory.copy(payload, apart, length);
        }
        return apart;
    }

    private void replacePayload(int newLength, long apart) {
        long oldBlock = block;
        long deadline = deadline();
        resizeBlock(newLength, deadline != NO_DEADLINE);
        describe(newLength, apart, deadline);
        owner.changed(this, oldBlock);
    }

    private void resizeBlock(int newLength, boolean timed) {
        long oldBytes = blockBytes();
        long newBytes = blockBytes(newLength, timed);
        long moved = oldBytes == newBytes ? block : allocator.resize(block, oldBytes, newBytes);
        if (moved != block) {
            table.replace(shard, hash, block, moved);
            Store.restamp(memory, shard);
            owner.ownChanges.noteLoss(shard, hash);
            block = moved;
        }
    }

    /** Writes all that surrounds the payload. */
    private void describe(int newLength, long apart, long deadline) {
        length = newLength;
        header = deadline == NO_DEADLINE ? header & ~TIMED : header | TIMED;
        payload = apart == NULL ? inline() : apart;
        memory.putInt(block + keyBytes, header);
        memory.putByte(block + keyBytes + LENGTH, Math.min(length, APART));
        if (apart != NULL) {
            memory.putAddress(inline(), apart);
            memory.putInt(inline() + ADDRESS_BYTES, length);
        }
        if (deadline != NO_DEADLINE) {
            memory.putLong(inline() + inlineBytes(length), deadline);
        }
    }

    private void recordDeadline(long before, long after) {
        if (before == after) {
            return;
        }
        long count = memory.getLong(shard + Store.DEADLINE_COUNT)
                + (before == NO_DEADLINE ? 1 : 0)
                - (after == NO_DEADLINE ? 1 : 0);
        double sum = memory.getDouble(shard + Store.DEADLINE_SUM) + (double) (Math.max(after, 0) - Math.max(before, 0));
        memory.putLong(shard + Store.DEADLINE_COUNT, count);
        memory.putDouble(shard + Store.DEADLINE_SUM, count == 0 ? 0 : sum);
        if (after != NO_DEADLINE && (before == NO_DEADLINE || after < before)) {
            table.noteDeadline(shard, hash, after);
        }
    }

    private void setHeader(int newHeader) {
        if (newHeader != header) {
            header = newHeader;
            memory.putInt(block + keyBytes, header);
            owner.changed(this, block);
        }
    }

    private boolean isLent() {
        return allocator.loans().isLent(payload, length);
    }

    private boolean isApart() {
        return length > LONGEST_INLINE;
    }

    private long inline() {
        return block + keyBytes + HEADER_BYTES;
    }

    long blockBytes() {
        return blockBytes(length, (header & TIMED) != 0);
    }

    private long blockBytes(int payloadLength, boolean timed) {
        return (long) keyBytes + HEADER_BYTES + inlineBytes(payloadLength) + (timed ? Long.BYTES : 0);
    }

    private static int inlineBytes(int payloadLength) {
        return payloadLength > LONGEST_INLINE ? REFERENCE_BYTES : payloadLength;
    }
}
