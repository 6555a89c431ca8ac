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
import dev.cinnabar.structures.bits.Bitmaps;
import java.util.Arrays;

/** BITOP, a chunk at a time. A source that is shorter than the longest goes on with zeros. */
public final class BitopCommand {
    private static final int FIRST_SOURCE = 3;
    private static final Operation[] OPERATIONS = Operation.values();

    private final Keyspace keys;
    private final Strings strings;
    private final Memory memory;
    private final LoosePayload result;
    private final BitCombiner combiner = new BitCombiner();
    private final BitCombiner.Sources sources = this::readChunk;

    private Arguments args = new Arguments();
    private int chunkStart;

    private BitopCommand(Workspace workspace) {
        keys = workspace.keys();
        strings = new Strings(workspace);
        memory = workspace.memory();
        result = new LoosePayload(workspace.allocator());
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
        result.resize(length);
        chunkStart = 0;
        while (chunkStart < length) {
            int step = Math.min(length - chunkStart, Bitmaps.CHUNK_BYTES);
            memory.write(result.address() + chunkStart, combiner.combine(operation, sources, count, step), 0, step);
            chunkStart += step;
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
    private void readChunk(int source, byte[] target, int length) {
        Entry entry = keys.find(args.get(FIRST_SOURCE + source));
        int available = Math.clamp((long) strings.length(entry) - chunkStart, 0, length);
        if (entry != null && available > 0) {
            strings.read(entry, chunkStart, target, available);
        }
        Arrays.fill(target, available, length, (byte) 0);
    }

    private void store(Slice key) {
        if (result.length() > 0) {
            keys.storeResult(key, Kind.STRING_RAW, result, Strings.SET);
        } else {
            keys.storeEmptyResult(key);
        }
    }
}
