package dev.cinnabar.persistence.aof;

import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.persistence.aof.Verdict.Flaw;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ProtocolException;
import java.io.IOException;

/**
 * Finds how much of a file's commands can be replayed, without running any. Doing that first means that replay never has
 * to hold a transaction back, or to undo one.
 */
final class Verifier {
    private static final int MOST_LAST_COMMANDS_TRIED = 32;

    private final DiskFile file;
    private final Vocabulary vocabulary;
    private final Arguments words = new Arguments();
    private final long size;
    private long soundBytes;
    private long soundCommands;
    private long commands;
    private boolean inTransaction;

    private Verifier(DiskFile file, long from, Vocabulary vocabulary) throws IOException {
        this.file = file;
        this.vocabulary = vocabulary;
        size = file.size();
        soundBytes = from;
    }

    static Verdict verify(DiskFile file, long from, Vocabulary vocabulary) throws IOException {
        return new Verifier(file, from, vocabulary).verify();
    }

    private Verdict verify() throws IOException {
        long end = endWithoutZeros();
        CommandReader reader = new CommandReader(file, soundBytes, end);
        try {
            for (long start = soundBytes; reader.next(words); start = reader.offset()) {
                String objection = vocabulary.objection(words);
                if (objection != null) {
                    return verdict(Flaw.FOREIGN, start, objection);
                }
                if (words.is(0, inTransaction ? "MULTI" : "EXEC")) {
                    return verdict(Flaw.MALFORMED, start, "MULTI and EXEC do not pair up");
                }
                count();
                noteSound(reader.offset());
            }
        } catch (ProtocolException problem) {
            return verdict(Flaw.MALFORMED, reader.offset(), String.valueOf(problem.getMessage()));
        }
        long stop = reader.offset();
        noteSound(stop);
        if (soundBytes == size) {
            return verdict(Flaw.NONE, size, "");
        }
        if (stop < end && endsWithWholeCommand(stop + 1, end)) {
            return verdict(Flaw.MALFORMED, stop, "a length reaches past the commands that follow");
        }
        String detail = end < size ? "it ends in zeros" : stop < end ? "a command is cut short" : "MULTI has no EXEC";
        return verdict(Flaw.CUT, stop, detail);
    }

    private void count() {
        if (words.is(0, inTransaction ? "EXEC" : "MULTI")) {
            inTransaction = !inTransaction;
        } else {
            commands++;
        }
    }

    private void noteSound(long offset) {
        if (!inTransaction) {
            soundBytes = offset;
            soundCommands = commands;
        }
    }

    private Verdict verdict(Flaw flaw, long offset, String detail) {
        return new Verdict(size, soundBytes, soundCommands, flaw, offset, detail);
    }

    /** A power cut can leave a file longer than what was written to it. No command ends in a zero. */
    private long endWithoutZeros() throws IOException {
        long end = size;
        while (end > soundBytes) {
            byte[] chunk = lastChunk(soundBytes, end);
            for (int at = chunk.length - 1; at >= 0; at--, end--) {
                if (chunk[at] != 0) {
                    return end;
                }
            }
        }
        return end;
    }

    /** Tells a damaged length from a cut: all that follows either looks like the start of one long word. */
    private boolean endsWithWholeCommand(long from, long end) throws IOException {
        byte[] chunk = lastChunk(from, end);
        int tries = MOST_LAST_COMMANDS_TRIED;
        for (int at = chunk.length - 1; at > 0 && tries > 0; at--) {
            if (chunk[at] == '*' && chunk[at - 1] == '\n') {
                tries--;
                if (isOneCommand(end - chunk.length + at, end)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean isOneCommand(long from, long to) throws IOException {
        CommandReader reader = new CommandReader(file, from, to);
        try {
            return reader.next(words) && reader.offset() == to && vocabulary.objection(words) == null;
        } catch (ProtocolException notOne) {
            return false;
        }
    }

    private byte[] lastChunk(long from, long to) throws IOException {
        return FileBytes.read(file, Math.max(from, to - FileBytes.CHUNK_BYTES), to);
    }
}
