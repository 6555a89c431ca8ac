package dev.cinnabar.persistence.values;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.rdb.Crc64;
import dev.cinnabar.rdb.Dump;
import dev.cinnabar.rdb.Encoding;
import dev.cinnabar.rdb.Rdb;
import dev.cinnabar.rdb.RdbWriter;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;

/**
 * One loop's tool for putting a value in the form that RESTORE takes. A long payload gathers off the Java heap, piece by
 * piece, and is lent to the socket.
 */
public final class Dumper {
    private static final int UNITS_PER_PIECE = 1024;

    /** Compressing a shorter payload would take most of the command's time, and save a packet or two. */
    private static final int UNCOMPRESSED_BYTES = 1 << 12;

    private final Config config;
    private final Allocator allocator;
    private final Tools tools;
    private final RdbWriter piece = new RdbWriter(true);
    private final Budget budget = new Budget();
    private final LoosePayload gathered;
    private ValueWriter writer;
    private int gatheredBytes;

    public Dumper(Workspace workspace) {
        config = workspace.config();
        allocator = workspace.allocator();
        tools = Tools.of(workspace);
        writer = new ValueWriter(tools);
        gathered = new LoosePayload(allocator);
    }

    /** Sends the payload as one string. */
    public void dump(Entry entry, ReplyWriter target) {
        piece.reset(config.get(Settings.RDBCOMPRESSION) ? UNCOMPRESSED_BYTES : Long.MAX_VALUE);
        gatheredBytes = 0;
        boolean sent = false;
        try {
            Crc64 checksum = new Crc64();
            Encoding encoding = writer.begin(entry);
            piece.writeByte(encoding.code());
            while (!writer.write(entry, piece, budget.refill(UNITS_PER_PIECE))) {
                checksum.update(piece.contents());
                gather(piece.contents());
                piece.clear();
            }
            send(Dump.seal(piece, encoding.writtenVersion(), checksum), target);
            sent = true;
        } finally {
            piece.clear();
            gathered.resize(0);
            if (!sent) {
                writer = new ValueWriter(tools); // The old one may hold much of the value.
            }
        }
    }

    private void send(Slice lastPiece, ReplyWriter target) {
        if (gatheredBytes == 0) {
            target.bulk(lastPiece);
            return;
        }
        gather(lastPiece);
        gathered.resize(gatheredBytes);
        target.bulkOfWholeBlock(allocator, gathered.address(), gatheredBytes);
    }

    private void gather(Slice bytes) {
        long needed = (long) gatheredBytes + bytes.length();
        if (needed > gathered.length()) {
            gathered.resize(Rdb.roomFor(needed, gathered.length()));
        }
        allocator.memory().write(gathered.address() + gatheredBytes, bytes);
        gatheredBytes += bytes.length();
    }
}
