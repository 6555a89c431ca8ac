package dev.cinnabar.commands;

import dev.cinnabar.resp.Arguments;

/** Which words of a request SLOWLOG and MONITOR must not show. The request may be malformed. */
public interface Secrets {
    Secrets NONE = (_, _) -> false;

    boolean includes(Arguments args, int index);

    /** Every word from this index on. */
    static Secrets from(int first) {
        return (_, index) -> index >= first;
    }

    /** So many words after each use of the keyword, which is given in upper case. */
    static Secrets after(String keyword, int words) {
        return (args, index) -> {
            for (int at = Math.max(1, index - words); at < index; at++) {
                if (args.is(at, keyword)) {
                    return true;
                }
            }
            return false;
        };
    }
}
