package dev.cinnabar.commands.bitmaps;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.UPDATE;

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
    private final LoosePayload padded;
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
        padded = new LoosePayload(workspace.allocator());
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
        for (int index = FIRST_SOURCE; index < args.count(); index++) {
            length = Math.max(length, strings.length(keys.read(args.get(index), Type.STRING)));
        }
        try {
            padded.resize(BitCombiner.CHUNK_BYTES);
            result.resize(length);
            for (chunkStart = 0; chunkStart < length; chunkStart += chunkBytes) {
                chunkBytes = Math.min(length - chunkStart, BitCombiner.CHUNK_BYTES);
                byte[] combined = combiner.combine(operation, sources, count, chunkBytes);
                memory.write(result.address() + chunkStart, combined, 0, chunkBytes);
            }
        } finally {
            padded.resize(0);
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

    /** Looking the key up for each chunk costs little, and needs no view to be kept. */
    private long chunk(int source, int readableBytes) {
        Entry entry = keys.find(args.get(FIRST_SOURCE + source));
        int available = Math.max(strings.length(entry) - chunkStart, 0);
        if (entry != null && available >= readableBytes) {
            return entry.address() + chunkStart;
        }
        if (entry != null && available > 0) {
            if (entry.kind() == Kind.STRING_INTEGER) {
                memory.write(padded.address(), strings.text(entry));
            } else {
                memory.copy(entry.address() + chunkStart, padded.address(), available);
            }
        }
        if (available < chunkBytes) {
            memory.fill(padded.address() + available, chunkBytes - available, 0);
        }
        return padded.address();
    }

    private void store(Slice key) {
        if (result.length() > 0) {
            keys.storeResult(key, Kind.STRING_RAW, result, Strings.SET);
        } else {
            keys.storeEmptyResult(key);
        }
    }
}
