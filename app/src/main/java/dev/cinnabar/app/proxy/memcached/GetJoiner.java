package dev.cinnabar.app.proxy.memcached;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.app.proxy.core.Input;
import dev.cinnabar.app.proxy.core.Protocol;
import dev.cinnabar.app.proxy.core.Sender;
import dev.cinnabar.resp.ProtocolException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;

/**
 * Sends gets that follow one another on a link as one, and deals the values out again. Memcached sends each get's reply in a
 * packet of its own, and those would be most of the work at both ends. It belongs to its link's loop.
 *
 * <p>The keys of a joined get all differ, so a value's key says whose it is. The reply is awaited whole, since a server that
 * is itself a proxy may give the values in any order. To the link, all replies of a joined get but the last have no length.
 */
final class GetJoiner implements Protocol.Framer {
    private static final byte[] GET = "get ".getBytes(US_ASCII);
    private static final byte[] BREAK = "\r\n".getBytes(US_ASCII);
    private static final int NOT_JOINABLE = -1;
    private static final int MOST_KEYS = 64;
    private static final int FILTER_BITS = 11;

    /** Fewer keys are joined after a longer reply than this, which would gain nothing and keep its first value waiting. */
    private static final int LONG_REPLY_BYTES = 128 * 1024;

    private final ReplyFramer framer = new ReplyFramer(this::noteValue);

    /** For each command that was sent, the gets that it stands for, if any, and then {@link #separator}. */
    private final Queue<Object> unanswered = new ArrayDeque<>();

    private final Object separator = new Object();
    private int mostKeys = 1;

    // The get that is being written.
    private final long[] hashesSeen = new long[(1 << FILTER_BITS) / Long.SIZE];
    private int openKeys;
    private int openBytes;

    // The reply that is being read, with places counted from its start.
    private final Buffer[] gets = new Buffer[MOST_KEYS];
    private final int[] valueStarts = new int[MOST_KEYS];
    private final int[] valueLengths = new int[MOST_KEYS];
    private boolean reading;
    private int count;
    private int likeliest;
    private int dealt;
    private int length;

    @Override
    public void write(Buffer request, Sender to) {
        int hash = hashOfKey(request);
        if (hash == NOT_JOINABLE) {
            endWrites(to);
            to.add(request);
            unanswered.add(separator);
            return;
        }
        if (openKeys >= mostKeys
                || openBytes + request.size() > RequestParser.MOST_LINE_BYTES
                || (hashesSeen[hash / Long.SIZE] & (1L << hash)) != 0) {
            endWrites(to);
        }
        int from = openKeys++ == 0 ? 0 : GET.length - 1;
        int size = request.size() - BREAK.length - from;
        to.add(request.array(), from, size);
        openBytes += size;
        hashesSeen[hash / Long.SIZE] |= 1L << hash;
        unanswered.add(request);
    }

    @Override
    public void endWrites(Sender to) {
        if (openKeys > 0) {
            to.add(BREAK, 0, BREAK.length);
            unanswered.add(separator);
            Arrays.fill(hashesSeen, 0);
            openKeys = 0;
            openBytes = 0;
        }
    }

    @Override
    public int frame(byte[] bytes, int from, int to) throws ProtocolException {
        if (!reading) {
            beginReply();
        }
        if (length == 0) {
            int end = framer.frame(bytes, from, to);
            if (end == INCOMPLETE) {
                return INCOMPLETE;
            }
            length = end - from;
            if (count > 0) {
                mostKeys = Math.clamp(length > LONG_REPLY_BYTES ? count / 2 : mostKeys + 1, 1, MOST_KEYS);
            }
        }
        return dealt < count - 1 ? from : from + length;
    }

    @Override
    public long neededBytes() {
        return framer.neededBytes();
    }

    @Override
    public void copyReply(Input input, int from, int end, Buffer reply) {
        if (count == 0) {
            input.copy(from, length, reply);
        } else {
            int lastLine = from + framer.lastLineStart();
            if (ReplyFramer.startsEnd(input.array(), lastLine)) {
                input.copy(from + valueStarts[dealt], valueLengths[dealt], reply);
            }
            reply.add(input.array(), lastLine, from + length - lastLine);
        }
        reading = ++dealt < count;
    }

    private void beginReply() {
        reading = true;
        count = 0;
        likeliest = 0;
        dealt = 0;
        length = 0;
        while (unanswered.poll() instanceof Buffer get) {
            valueStarts[count] = 0;
            valueLengths[count] = 0;
            gets[count++] = get;
        }
    }

    private void noteValue(byte[] bytes, int reply, int from, int to) throws ProtocolException {
        for (int tried = 0; tried < count; tried++) {
            int index = likeliest;
            likeliest = index + 1 == count ? 0 : index + 1;
            Buffer get = gets[index];
            if (ReplyFramer.isValueOf(get.array(), GET.length, get.size() - BREAK.length, bytes, from, to)) {
                valueStarts[index] = from - reply;
                valueLengths[index] = to - from;
                return;
            }
        }
        if (count > 0) {
            throw new ProtocolException("a value came that nothing asked for");
        }
    }

    /** Only "get key", with one space and a full line break, is joinable. */
    private static int hashOfKey(Buffer request) {
        if (request.size() > RequestParser.MOST_LINE_BYTES) {
            return NOT_JOINABLE;
        }
        byte[] bytes = request.array();
        int size = request.size();
        if (!Arrays.equals(bytes, 0, GET.length, GET, 0, GET.length) || !Line.isBreakBefore(bytes, size)) {
            return NOT_JOINABLE;
        }
        int hash = 0;
        for (int at = GET.length; at < size - BREAK.length; at++) {
            if (bytes[at] == ' ') {
                return NOT_JOINABLE;
            }
            hash = 31 * hash + bytes[at];
        }
        return (hash * 0x9e37_79b1) >>> (Integer.SIZE - FILTER_BITS);
    }
}
