package dev.cinnabar.commands.bitmaps;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.UPDATE;
import static java.util.Objects.requireNonNull;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.strings.Strings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.LongList;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.bits.BitCombiner;
import dev.cinnabar.structures.bits.BitCombiner.Operation;

/** BITOP, a chunk at a time. A source that is shorter than the longest goes on with zeros. */
public final class BitopCommand {
    private static final int FIRST_SOURCE = 3;
    private static final Operation[] OPERATIONS = Operation.values();

    private final Keyspace keys;
    private final Strings strings;
    private final Memory memory;
    private final LoosePayload result;
    private final LoosePayload spare;

    /** For each source, the address of its text or NULL for an integer, and its length. */
    private final LongList places = new LongList();

    private final BitCombiner combiner;
    private final BitCombiner.Sources sources = this::chunk;

    private Arguments args = new Arguments();
    private int chunkStart;
    private int chunkBytes;

    private BitopCommand(Workspace workspace) {
        keys = workspace.keys();
        strings = new Strings(workspace);
        memory = workspace.memory();
        result = new LoosePayload(workspace.allocator());
        spare = new LoosePayload(workspace.allocator());
        combiner = new BitCombiner(memory);
    }

    public static void declare(Declarations all) {
        all.family("bitmap", BitopCommand::new, Category.BITMAP)
                .add("bitop", -4, BitopCommand::bitop)
                .flags(WRITE, DENYOOM)
                .key(2, OW, UPDATE)
                .keys(FIRST_SOURCE, -1, 1, RO, ACCESS)
                .since("2.6.0")
                .syntax("<AND | OR | XOR | NOT | DIFF | DIFF1 | ANDOR | ONE> destkey:key key...")
                .summary("Combines strings bit by bit, and stores the result.");
    }

    private void bitop(Call call) {
        args = call.args();
        int count = args.count() - FIRST_SOURCE;
        Operation operation = operation(count);
        int length = 0;
        places.clear();
        for (int index = FIRST_SOURCE; index < args.count(); index++) {
            Entry entry = keys.read(args.get(index), Type.STRING);
            places.accept(entry == null || entry.kind() == Kind.STRING_INTEGER ? Memory.NULL : entry.address());
            places.accept(strings.length(entry));
            length = Math.max(length, strings.length(entry));
        }
        try {
            spare.resize(BitCombiner.WORKSPACE_BYTES);
            result.resize(length);
            for (chunkStart = 0; chunkStart < length; chunkStart += chunkBytes) {
                chunkBytes = Math.min(length - chunkStart, BitCombiner.CHUNK_BYTES);
                byte[] combined = combiner.combine(operation, sources, count, chunkBytes, spare.address());
                memory.write(result.address() + chunkStart, combined, 0, chunkBytes);
            }
        } finally {
            spare.resize(0);
        }
        store(args.get(2));
        call.reply().integer(length);
    }

    private Operation operation(int count) {
        for (Operation operation : OPERATIONS) {
            if (!args.is(1, operation.name())) {
                continue;
            }
            if (operation == Operation.NOT && count > 1) {
                throw new CommandException("ERR BITOP NOT must be called with a single source key.");
            }
            if (operation.singlesOutFirst() && count < 2) {
                throw new CommandException("ERR BITOP " + operation + " must be called with at least two source keys.");
            }
            return operation;
        }
        throw CommandException.syntax();
    }

    private long chunk(int source, int readableBytes, long copy) {
        long address = places.get(2 * source);
        long available = Math.max(places.get(2 * source + 1) - chunkStart, 0);
        if (available >= readableBytes) {
            return address + chunkStart;
        }
        if (available > 0 && address == Memory.NULL) {
            memory.write(copy, strings.text(requireNonNull(keys.find(args.get(FIRST_SOURCE + source)))));
        } else if (available > 0) {
            memory.copy(address + chunkStart, copy, available);
        }
        if (available < chunkBytes) {
            memory.fill(copy + available, chunkBytes - available, 0);
        }
        return copy;
    }

    private void store(Slice key) {
        if (result.length() > 0) {
            keys.values().storeResult(key, Kind.STRING_RAW, result, Strings.SET);
        } else {
            keys.values().storeEmptyResult(key);
        }
    }
}
