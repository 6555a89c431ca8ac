package dev.cinnabar.commands;

import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The requests that a client has queued since MULTI. It belongs to the client's loop, which reuses it.
 *
 * <p>Their words lie end to end in one array: for each request the number of words, then each word after its length.
 */
public final class Transaction {
    private static final int FIRST_BYTES = 512;
    private static final int REUSED_BYTES = 16 * 1024;
    private static final int MOST_BYTES = Integer.MAX_VALUE - 16;

    private final List<Command> commands = new ArrayList<>();
    private byte[] bytes = new byte[FIRST_BYTES];
    private int end;
    private int wordBytes;
    private long neededBytes;
    private int flags;
    private boolean roaming;
    private boolean spoiled;

    /** Whether this is the command that runs a transaction. */
    public static boolean isExec(Command command) {
        return command.name().equals("exec");
    }

    public int size() {
        return commands.size();
    }

    public Command command(int index) {
        return commands.get(index);
    }

    /** The memory that the requests take. */
    public int bytes() {
        return end;
    }

    /** The length of all words together. */
    public int wordBytes() {
        return wordBytes;
    }

    /** The most memory that its commands need, as far as their arguments tell. */
    public long neededBytes() {
        return neededBytes;
    }

    /** Whether any of its commands has the flag. */
    public boolean has(CommandFlag flag) {
        return (flags & flag.bit()) != 0;
    }

    public boolean isRoaming() {
        return roaming;
    }

    /** Whether a request was refused, so that none may run. */
    public boolean isSpoiled() {
        return spoiled;
    }

    void spoil() {
        spoiled = true;
    }

    /** Returns false if there is no room for the request. */
    public boolean add(Command command, Arguments args) {
        if (spoiled) {
            return true;
        }
        long length = args.bytes();
        long needed = end + length + Integer.BYTES * (1L + args.count());
        if (needed > bytes.length && !grow(needed)) {
            return false;
        }
        append(args.count());
        for (int index = 0; index < args.count(); index++) {
            Slice word = args.get(index);
            append(word.length());
            System.arraycopy(word.array(), word.offset(), bytes, end, word.length());
            end += word.length();
        }
        commands.add(command);
        wordBytes += (int) length;
        neededBytes += command.allocates ? Command.bytesNeededFor(args) : 0;
        flags |= command.flagBits();
        roaming |= command.isRoaming();
        return true;
    }

    /** Points {@code args} at the request at this position, and returns the position of the next. The first is at 0. */
    public int read(int position, Arguments args) {
        args.clear();
        int at = position + Integer.BYTES;
        for (int words = LittleEndian.getInt(bytes, position); words > 0; words--) {
            int length = LittleEndian.getInt(bytes, at);
            args.add(bytes, at + Integer.BYTES, length);
            at += Integer.BYTES + length;
        }
        return at;
    }

    public boolean isWorthReusing() {
        return bytes.length <= REUSED_BYTES;
    }

    public void clear() {
        commands.clear();
        end = 0;
        wordBytes = 0;
        neededBytes = 0;
        flags = 0;
        roaming = false;
        spoiled = false;
    }

    private void append(int number) {
        LittleEndian.putInt(bytes, end, number);
        end += Integer.BYTES;
    }

    private boolean grow(long needed) {
        if (needed > MOST_BYTES) {
            return false;
        }
        try {
            bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) needed, MOST_BYTES));
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }
}
