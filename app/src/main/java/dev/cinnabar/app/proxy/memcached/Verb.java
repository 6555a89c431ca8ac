package dev.cinnabar.app.proxy.memcached;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The commands that the proxy knows, commonest first. */
enum Verb {
    GET,
    SET,
    GETS,
    DELETE,
    ADD,
    INCR,
    DECR,
    TOUCH,
    CAS,
    REPLACE,
    APPEND,
    PREPEND,
    GAT,
    GATS,
    VERSION,
    QUIT,
    /** The one meta command that data follows. It is known only so that the data is not taken for commands. */
    MS;

    private static final Verb[] ALL = values();

    @SuppressWarnings("ImmutableEnumChecker")
    private final byte[] spelling = name().toLowerCase(Locale.ROOT).getBytes(US_ASCII);

    static @Nullable Verb of(Line line) {
        for (Verb verb : ALL) {
            if (line.is(verb.spelling)) {
                return verb;
            }
        }
        return null;
    }
}
