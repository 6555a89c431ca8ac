package dev.cinnabar.app.proxy.redis;

import dev.cinnabar.app.proxy.core.Buffer;
import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;

/** Writes requests and replies, and reads replies that are known to be whole. */
final class Resp {
    /** So many cannot overflow, and no count has more. */
    private static final int MOST_DIGITS = 18;

    private Resp() {}

    static Buffer header(Buffer to, char marker, long number) {
        return to.add(marker).addDecimal(number).endLine();
    }

    static Buffer bulk(Buffer to, Slice word) {
        return header(to, '$', word.length()).add(word).endLine();
    }

    static void error(Buffer to, String text) {
        to.add('-').add(text.replace('\r', ' ').replace('\n', ' ')).endLine();
    }

    static void request(Buffer to, Arguments words) {
        header(to, '*', words.count());
        for (int index = 0; index < words.count(); index++) {
            bulk(to, words.get(index));
        }
    }

    /**
     * Whether the bytes that the words were parsed from may go to a server as they are. The parser, like Redis's, does not
     * look at line ends; a server that does would close a link that other clients share.
     */
    static boolean isWellFormed(Slice wire, Arguments words) {
        if (wire.byteAt(0) != '*' || wire.byteAt(2 + Integers.length(words.count())) != '\n') {
            return false;
        }
        byte[] bytes = wire.array();
        for (int index = 0; index < words.count(); index++) {
            Slice word = words.get(index);
            int end = word.offset() + word.length();
            if (bytes[word.offset() - 1] != '\n' || bytes[end] != '\r' || bytes[end + 1] != '\n') {
                return false;
            }
        }
        return true;
    }

    /** Where the next word's header starts, for a word of a well-formed request. */
    static int endOf(Slice word) {
        return word.offset() + word.length() + 2;
    }

    static boolean isError(Buffer reply) {
        return reply.byteAt(0) == '-' || reply.byteAt(0) == '!';
    }

    static boolean startsWith(Buffer reply, String prefix) {
        return new Slice().wrap(reply.array(), 0, reply.size()).startsWith(Slice.of(prefix));
    }

    /** The integer or length on the line at this place, or {@link Integers#INVALID}. */
    static long number(Buffer reply, int at) {
        int first = reply.byteAt(at + 1) == '-' ? at + 2 : at + 1;
        long number = 0;
        int index = first;
        for (int digit; (digit = reply.byteAt(index) - '0') >= 0 && digit <= 9; index++) {
            number = 10 * number + digit;
        }
        if (index == first || index - first > MOST_DIGITS || reply.byteAt(index) != '\r') {
            return Integers.INVALID;
        }
        return first == at + 1 ? number : -number;
    }
}
