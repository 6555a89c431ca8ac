package dev.cinnabar.persistence.aof;

import dev.cinnabar.disk.DiskFile;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.ProtocolException;
import dev.cinnabar.resp.RequestParser;
import java.io.IOException;
import java.util.Arrays;

/**
 * Reads the commands in a range of a file, copying none. Each is a request in RESP. Between them may be annotations:
 * lines that start with {@code #}.
 *
 * <p>The buffer grows to hold the longest command, but never for a length that the rest of the range cannot fill.
 */
final class CommandReader {
    private static final int BUFFER_BYTES = 256 * 1024;
    private static final int MOST_COMMAND_BYTES = Integer.MAX_VALUE - 16;
    private static final int LONGEST_ANNOTATION = 1024;

    private final DiskFile file;
    private final long end;
    private final RequestParser parser = new RequestParser();
    private byte[] buffer;
    private int position;
    private int limit;

    /** The offset in the file of the buffer's first byte. */
    private long origin;

    CommandReader(DiskFile file, long from, long to) {
        this.file = file;
        origin = from;
        end = to;
        buffer = new byte[(int) Math.min(BUFFER_BYTES, to - from)];
        parser.setLimits(MOST_COMMAND_BYTES, true);
    }

    /** Where the next command or annotation starts. */
    long offset() {
        return origin + position;
    }

    /** Returns false if no whole command is left. It ends the life of all words read so far. */
    boolean next(Arguments command) throws IOException, ProtocolException {
        while (!nextAtHand(command)) {
            if (!refill()) {
                return false;
            }
        }
        return true;
    }

    /** Returns false if that takes reading from the file. So the words of earlier commands stay valid. */
    boolean nextAtHand(Arguments command) throws ProtocolException {
        while (position < limit && buffer[position] == '#') {
            if (!skipAnnotation()) {
                return false;
            }
        }
        if (position < limit && buffer[position] != '*') {
            throw new ProtocolException("no command starts here");
        }
        int next = parser.parse(buffer, position, limit, command);
        if (next == RequestParser.INCOMPLETE) {
            return false;
        }
        checkLineEnds(command);
        position = next;
        return true;
    }

    /** A client's parser trusts the lengths. In a file, a line end out of place is the one sign of a wrong length. */
    private void checkLineEnds(Arguments command) throws ProtocolException {
        if (command.count() == 0) {
            throw new ProtocolException("a command has no words");
        }
        for (int index = 0; index < command.count(); index++) {
            int start = command.get(index).offset();
            int stop = start + command.get(index).length();
            if (buffer[start - 1] != '\n' || buffer[stop] != '\r' || buffer[stop + 1] != '\n') {
                throw new ProtocolException("a word does not have the stated length");
            }
        }
    }

    private boolean skipAnnotation() throws ProtocolException {
        for (int at = position; at < limit; at++) {
            if (at - position > LONGEST_ANNOTATION) {
                throw new ProtocolException("an annotation has no end");
            }
            if (buffer[at] == '\n') {
                position = at + 1;
                return true;
            }
        }
        return false;
    }

    private boolean refill() throws IOException, ProtocolException {
        long left = end - offset();
        if (origin + limit == end || parser.neededBytes() > left) {
            return false;
        }
        int kept = limit - position;
        if (kept == MOST_COMMAND_BYTES) {
            throw new ProtocolException("a command has more than 2 GB");
        }
        if (kept == buffer.length) {
            long wanted = Math.max(2L * kept, parser.neededBytes() + BUFFER_BYTES);
            buffer = Arrays.copyOf(buffer, (int) Math.min(Math.min(wanted, left), MOST_COMMAND_BYTES));
        }
        System.arraycopy(buffer, position, buffer, 0, kept);
        origin += position;
        position = 0;
        limit = (int) Math.min(buffer.length, left);
        FileBytes.read(file, origin + kept, buffer, kept, limit - kept);
        return true;
    }
}
