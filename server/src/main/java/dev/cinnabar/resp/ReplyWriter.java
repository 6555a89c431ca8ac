package dev.cinnabar.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.LittleEndian;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.memory.Allocator;
import dev.cinnabar.memory.Loans;
import dev.cinnabar.memory.Memory;
import dev.cinnabar.memory.StringSink;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Encodes replies in RESP2 or RESP3, so that handlers need not know which. Strings are one character for each byte.
 *
 * <p>With a sink, the buffer empties into it whenever it fills, so a reply of any size needs no more heap. Without one,
 * and while an aggregate of unknown length is open, the buffer grows.
 *
 * <p>A handler may be half way through a change when the buffer can grow no further, so writing never fails for that. The
 * writer {@linkplain #hasOverflowed overflows}: it discards what follows, until the reply is rolled back.
 */
public final class ReplyWriter implements StringSink {
    private static final int KEPT_BYTES = 64 * 1024;
    private static final int LONGEST_HEADER = 1 + Integers.MAX_LENGTH + 2;
    private static final int SHORTEST_HEADER = 4;

    /** Up to this length, copying a string's letters one by one is quicker than making an array of them. */
    private static final int SHORT_TEXT = 16;

    private static final int LARGEST_BUFFER = Integer.MAX_VALUE - 16;
    private static final int CRLF = '\r' | ('\n' << Byte.SIZE);
    private static final long OK = '+' | ('O' << 8) | ('K' << 16) | ((long) CRLF << 24);

    private final Consumer<String> errorObserver;
    private final int largestBuffer;
    private final Scratch digits = new Scratch();
    private byte[] buffer = new byte[256];
    private int position;
    private long drainedBytes;
    private int openAggregates;
    private long errorCount;
    private boolean resp3;
    private boolean abandoned;
    private @Nullable ReplySink sink;

    /** After an overflow, the buffer as it was then, which may start with earlier replies. */
    private byte @Nullable [] overflowed;

    public ReplyWriter(Consumer<String> errorObserver) {
        this(errorObserver, LARGEST_BUFFER);
    }

    ReplyWriter(Consumer<String> errorObserver, int largestBuffer) {
        this.errorObserver = errorObserver;
        this.largestBuffer = largestBuffer;
    }

    public boolean isResp3() {
        return resp3;
    }

    public void setResp3(boolean resp3) {
        this.resp3 = resp3;
    }

    /** Whether nobody will read what is written. A loop whose length the client chooses freely must stop then. */
    public boolean isAbandoned() {
        return abandoned || hasOverflowed();
    }

    /** Whether the reply has outgrown the largest array or the Java heap, and so must be rolled back. */
    public boolean hasOverflowed() {
        return overflowed != null;
    }

    public void ok() {
        reserve(Long.BYTES);
        LittleEndian.putLong(buffer, position, OK);
        position += 5;
    }

    public void status(String text) {
        line('+', text);
    }

    /** The text starts with its code. */
    public void error(String text) {
        errorObserver.accept(text);
        repeatError(text);
    }

    /** An error that the statistics have already seen. */
    public void repeatError(String text) {
        errorCount++;
        line('-', text);
    }

    public void integer(long value) {
        header(':', value);
    }

    /** What is too large for an integer goes as a big number. */
    public void unsigned(long value) {
        if (value >= 0) {
            integer(value);
        } else {
            numeral('(', Long.toUnsignedString(value));
        }
    }

    /** The integer 1 or 0, in either protocol. */
    public void flag(boolean value) {
        header(':', value ? 1 : 0);
    }

    public void bool(boolean value) {
        if (resp3) {
            line('#', value ? "t" : "f");
        } else {
            flag(value);
        }
    }

    public void nil() {
        nil('$');
    }

    public void nilArray() {
        nil('*');
    }

    public void real(double value) {
        reserve(LONGEST_HEADER + Doubles.MAX_LENGTH + Integer.BYTES);
        if (resp3) {
            buffer[position] = ',';
            position = Doubles.write(value, buffer, position + 1);
            endLine();
        } else {
            Slice text = digits.take(Doubles.MAX_LENGTH);
            bulk(text.array(), 0, Doubles.write(value, text.array(), 0));
        }
    }

    /** A number that is already text: RESP3's double for the marker {@code ','}, its big number for {@code '('}. */
    public void numeral(char marker, String text) {
        if (resp3) {
            line(marker, text);
        } else {
            bulk(text);
        }
    }

    /** The format has three letters, such as {@code txt}. */
    public void verbatim(String format, String text) {
        if (resp3) {
            header('=', format.length() + 1L + text.length());
            raw((format + ':' + text + "\r\n").getBytes(ISO_8859_1));
        } else {
            bulk(text);
        }
    }

    @Override
    public void bulk(long number) {
        reserve(2 * LONGEST_HEADER + Long.BYTES);
        endLineAt(Integers.writeLast(number, buffer, lastHeader('$', Integers.length(number))));
    }

    public void bulk(String text) {
        if (text.length() > SHORT_TEXT) {
            byte[] bytes = text.getBytes(ISO_8859_1);
            bulk(bytes, 0, bytes.length);
            return;
        }
        header('$', text.length());
        reserve(text.length());
        for (int i = 0; i < text.length(); i++) {
            buffer[position++] = (byte) (text.charAt(i) > 0xff ? '?' : text.charAt(i));
        }
        endLine();
    }

    public void bulk(Slice bytes) {
        bulk(bytes.array(), bytes.offset(), bytes.length());
    }

    public void bulk(byte[] bytes, int offset, int length) {
        header('$', length);
        raw(bytes, offset, length);
        endLine();
    }

    @Override
    public void bulk(Memory memory, long address, int length) {
        if (length > KEPT_BYTES) {
            bulkInPieces(memory, address, length);
            return;
        }
        reserve(LONGEST_HEADER + length + Integer.BYTES);
        int start = lastHeader('$', length);
        memory.read(address, buffer, start, length);
        endLineAt(start + length);
    }

    /** A string that, if it is large, is a block of its own. That may be lent to the sink in place of a copy. */
    public void bulkOfWholeBlock(Allocator allocator, long address, int length) {
        if (length >= Loans.FEWEST_BYTES
                && sink instanceof ReplySink.Borrowing borrower
                && openAggregates == 0
                && !isAbandoned()) {
            header('$', length);
            drain();
            abandoned = !borrower.accept(allocator.loans().lend(allocator, address, length));
            drainedBytes += length;
            endLine();
        } else {
            bulk(allocator.memory(), address, length);
        }
    }

    public void array(long length) {
        header('*', length);
    }

    public void map(long pairs) {
        header(resp3 ? '%' : '*', resp3 ? pairs : 2 * pairs);
    }

    public void set(long length) {
        header(resp3 ? '~' : '*', length);
    }

    public void push(long length) {
        header(resp3 ? '>' : '*', length);
    }

    /** Starts an aggregate whose length is not known yet. Its result goes to one of the {@code close} methods. */
    public int open() {
        reserve(SHORTEST_HEADER);
        openAggregates++;
        position += SHORTEST_HEADER;
        return position;
    }

    public void closeArray(int opened, long length) {
        close(opened, '*', length);
    }

    public void closeMap(int opened, long pairs) {
        close(opened, resp3 ? '%' : '*', resp3 ? pairs : 2 * pairs);
    }

    public void closeSet(int opened, long length) {
        close(opened, resp3 ? '~' : '*', length);
    }

    /** Bytes that are already encoded. */
    public void raw(byte[] bytes) {
        raw(bytes, 0, bytes.length);
    }

    public void raw(byte[] bytes, int offset, int length) {
        for (int done = 0, step; done < length; done += step) {
            step = Math.min(length - done, KEPT_BYTES);
            reserve(step);
            System.arraycopy(bytes, offset + done, buffer, position, step);
            position += step;
        }
    }

    /** An encoded push, for RESP2. */
    public void rawAsArray(byte[] push) {
        int head = Math.min(push.length, KEPT_BYTES);
        reserve(head);
        System.arraycopy(push, 0, buffer, position, head);
        buffer[position] = '*';
        position += head;
        raw(push, head, push.length - head);
    }

    public long errorCount() {
        return errorCount;
    }

    public void setErrorCount(long count) {
        errorCount = count;
    }

    public long mark() {
        return drainedBytes + position;
    }

    /** Takes back all that was written since the mark. Returns false if some of it has already gone to the sink. */
    public boolean rollBack(long mark) {
        if (overflowed != null) {
            buffer = overflowed;
            overflowed = null;
        }
        openAggregates = 0;
        position = (int) Math.max(0, mark - drainedBytes);
        return mark >= drainedBytes;
    }

    /** Sends what is buffered to the present sink, and all that follows to the new one. */
    public void switchTo(@Nullable ReplySink next) {
        drain();
        sink = next;
        abandoned = false;
        reset();
    }

    /** Points the slice at what is buffered, for a writer without a sink. It holds until the next write. */
    public Slice view(Slice into) {
        return into.wrap(buffer, 0, position);
    }

    /** Empties a writer that has no sink, and returns what it held. */
    public byte[] take() {
        requireWhole();
        byte[] bytes = Arrays.copyOf(buffer, position);
        reset();
        return bytes;
    }

    public void reset() {
        overflowed = null;
        position = 0;
        openAggregates = 0;
        if (buffer.length > 2 * KEPT_BYTES) {
            buffer = new byte[KEPT_BYTES];
        }
    }

    private void bulkInPieces(Memory memory, long address, int length) {
        header('$', length);
        for (int done = 0, step; done < length && !isAbandoned(); done += step) {
            step = Math.min(length - done, KEPT_BYTES);
            reserve(step);
            memory.read(address + done, buffer, position, step);
            position += step;
        }
        endLine();
    }

    private void nil(char resp2Marker) {
        if (resp3) {
            reserve(1);
            buffer[position++] = '_';
            endLine();
        } else {
            header(resp2Marker, -1);
        }
    }

    /** A line break inside the text would let it pose as a further reply. */
    private void line(char marker, String text) {
        reserve(1 + text.length());
        buffer[position++] = (byte) marker;
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            buffer[position++] = (byte) (letter > 0xff ? '?' : letter == '\r' || letter == '\n' ? ' ' : letter);
        }
        endLine();
    }

    private void header(char marker, long number) {
        reserve(LONGEST_HEADER);
        position = lastHeader(marker, number);
    }

    /** Writes at the position, for which there is room, and returns the end. */
    private int lastHeader(char marker, long number) {
        if (number < 0 || number >= 100) {
            return writeHeader(marker, number, position);
        }
        // Nearly all are short, and go out as one word.
        int tens = ((int) number * 103) >>> 10;
        long ending = ('0' + number - 10L * tens) | (CRLF << 8);
        LittleEndian.putLong(buffer, position, marker | ((tens == 0 ? ending : ('0' + tens) | (ending << 8)) << 8));
        return position + (tens == 0 ? SHORTEST_HEADER : SHORTEST_HEADER + 1);
    }

    private int writeHeader(char marker, long number, int at) {
        buffer[at] = (byte) marker;
        int end = Integers.write(number, buffer, at + 1);
        buffer[end] = '\r';
        buffer[end + 1] = '\n';
        return end + 2;
    }

    private void endLine() {
        reserve(Integer.BYTES);
        endLineAt(position);
    }

    private void endLineAt(int end) {
        LittleEndian.putInt(buffer, end, CRLF);
        position = end + 2;
    }

    private void close(int opened, char marker, long length) {
        int extraDigits = Integers.length(length) - 1;
        reserve(extraDigits);
        if (hasOverflowed()) {
            return;
        }
        if (extraDigits > 0) {
            System.arraycopy(buffer, opened, buffer, opened + extraDigits, position - opened);
            position += extraDigits;
        }
        writeHeader(marker, length, opened - SHORTEST_HEADER);
        openAggregates--;
    }

    private void reserve(int bytes) {
        if (bytes > buffer.length - position) {
            makeRoom(bytes);
        }
    }

    private void makeRoom(int bytes) {
        if (hasOverflowed()) {
            position = 0;
        } else if (openAggregates == 0 && buffer.length >= 2 * KEPT_BYTES) {
            drain();
        }
        long needed = (long) position + bytes;
        if (needed > buffer.length && !tryToGrow(needed)) {
            byte[] discarded = new byte[Math.max(bytes, KEPT_BYTES)];
            overflowed = hasOverflowed() ? overflowed : buffer;
            buffer = discarded;
            position = 0;
        }
    }

    private boolean tryToGrow(long needed) {
        if (needed > largestBuffer) {
            return false;
        }
        try {
            buffer = Arrays.copyOf(buffer, (int) Math.min(2 * Long.highestOneBit(needed), largestBuffer));
            return true;
        } catch (OutOfMemoryError _) {
            return false;
        }
    }

    /** What has overflowed and was not rolled back must never reach a client. */
    private void requireWhole() {
        if (hasOverflowed()) {
            reset();
            throw new OutOfMemoryError("the encoded reply is too large");
        }
    }

    /** Sends what is buffered to the sink. */
    public void drain() {
        requireWhole();
        if (sink != null && position > 0) {
            abandoned = !sink.accept(buffer, position);
            drainedBytes += position;
            position = 0;
        }
    }
}
