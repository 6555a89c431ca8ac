package dev.cinnabar.persistence.aof;

import java.nio.file.Path;

/**
 * What a {@link Verifier} found in one file.
 *
 * @param soundBytes the longest start of the file that holds only whole commands and whole transactions
 * @param commands how many are in that start, without MULTI and EXEC
 * @param offset where the flaw showed
 */
record Verdict(long size, long soundBytes, long commands, Flaw flaw, long offset, String detail) {
    enum Flaw {
        NONE,
        /** As a crash leaves it: the file ends, or turns to zeros, within a command or a transaction. */
        CUT,
        MALFORMED,
        /** A well-formed command that this server cannot run. */
        FOREIGN
    }

    boolean isSound() {
        return flaw == Flaw.NONE;
    }

    long unsoundBytes() {
        return size - soundBytes;
    }

    /** It opens with Redis's words, which tools look for. */
    String describe(Path file) {
        String place = " reading the append only file " + file + " at offset " + offset;
        return switch (flaw) {
            case NONE -> file + " is sound";
            case CUT -> "Unexpected end of file" + place + ": " + detail;
            case MALFORMED -> "Bad file format" + place + ": " + detail;
            case FOREIGN -> detail + place;
        };
    }
}
