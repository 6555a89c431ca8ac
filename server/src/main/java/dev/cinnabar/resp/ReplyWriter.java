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
import java.util.function.Consumer;

/**
 * Encodes replies in RESP2 or RESP3, so that handlers need not know which. Strings are one character for each byte.
 */
public final class ReplyWriter extends ReplyBuffer implements StringSink {
    private static final int LONGEST_HEADER = 1 + Integers.MAX_LENGTH + 2;
    private static final int SHORTEST_HEADER = 4;

    /** Up to this length, copying a string's letters one by one is quicker than making an array of them. */
    private static final int SHORT_TEXT = 16;

    private static final int CRLF = '\r' | ('\n' << Byte.SIZE);
    private static final long OK = '+' | ('O' << 8) | ('K' << 16) | ((long) CRLF << 24);

    private final Consumer<String> errorObserver;
    private final Scratch digits = new Scratch();
    private long errorCount;
    private boolean resp3;

    public ReplyWriter(Consumer<String> errorObserver) {
        this(errorObserver, LARGEST_BUFFER);
    }

    ReplyWriter(Consumer<String> errorObserver, int largestBuffer) {
        super(largestBuffer);
        this.errorObserver = errorObserver;
    }

    public boolean isResp3() {
        return resp3;
    }

    public void setResp3(boolean resp3) {
        this.resp3 = resp3;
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
        if (length >= Loans.FEWEST_BYTES && mayLend()) {
            header('$', length);
            lend(allocator, address, length);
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
}
