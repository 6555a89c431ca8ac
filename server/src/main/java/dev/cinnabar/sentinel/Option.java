package dev.cinnabar.sentinel;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.bytes.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Sentinel's own settings. The file, SENTINEL SET, SENTINEL CONFIG and SENTINEL DEBUG all follow from this list. */
enum Option {
    RESOLVE_HOSTNAMES(Scope.SENTINEL, Kind.YES_NO, "no"),
    ANNOUNCE_HOSTNAMES(Scope.SENTINEL, Kind.YES_NO, "no"),
    ANNOUNCE_IP(Scope.SENTINEL, Kind.HOST, ""),
    ANNOUNCE_PORT(Scope.SENTINEL, Kind.PORT, "0"),
    SENTINEL_USER(Scope.SENTINEL, Kind.TEXT, ""),
    SENTINEL_PASS(Scope.SENTINEL, Kind.SECRET, ""),
    DENY_SCRIPTS_RECONFIG(Scope.FILE_ONLY, Kind.YES_NO, "yes"),

    QUORUM(Scope.GROUP, Kind.POSITIVE, "1"),
    DOWN_AFTER_MILLISECONDS(Scope.GROUP, Kind.POSITIVE, "30000"),
    FAILOVER_TIMEOUT(Scope.GROUP, Kind.POSITIVE, "180000"),
    PARALLEL_SYNCS(Scope.GROUP, Kind.POSITIVE, "1"),
    NOTIFICATION_SCRIPT(Scope.GROUP, Kind.SCRIPT, ""),
    CLIENT_RECONFIG_SCRIPT(Scope.GROUP, Kind.SCRIPT, ""),
    AUTH_PASS(Scope.GROUP, Kind.SECRET, ""),
    AUTH_USER(Scope.GROUP, Kind.TEXT, ""),
    MASTER_REBOOT_DOWN_AFTER_PERIOD(Scope.GROUP, Kind.NON_NEGATIVE, "0"),

    INFO_PERIOD(Scope.DEBUG, Kind.POSITIVE, "10000"),
    PING_PERIOD(Scope.DEBUG, Kind.POSITIVE, "1000"),
    ASK_PERIOD(Scope.DEBUG, Kind.POSITIVE, "1000"),
    PUBLISH_PERIOD(Scope.DEBUG, Kind.POSITIVE, "2000"),
    DEFAULT_DOWN_AFTER(Scope.DEBUG, Kind.POSITIVE, "30000"),
    DEFAULT_FAILOVER_TIMEOUT(Scope.DEBUG, Kind.POSITIVE, "180000"),
    TILT_TRIGGER(Scope.DEBUG, Kind.POSITIVE, "2000"),
    TILT_PERIOD(Scope.DEBUG, Kind.POSITIVE, "30000"),
    SLAVE_RECONF_TIMEOUT(Scope.DEBUG, Kind.POSITIVE, "10000"),
    MIN_LINK_RECONNECT_PERIOD(Scope.DEBUG, Kind.POSITIVE, "15000"),
    ELECTION_TIMEOUT(Scope.DEBUG, Kind.POSITIVE, "10000"),
    SCRIPT_MAX_RUNTIME(Scope.DEBUG, Kind.POSITIVE, "60000"),
    SCRIPT_RETRY_DELAY(Scope.DEBUG, Kind.POSITIVE, "30000");

    enum Scope {
        SENTINEL,
        FILE_ONLY,
        GROUP,
        /** Periods in milliseconds, for tests. They are not saved. */
        DEBUG
    }

    enum Kind {
        YES_NO("yes or no"),
        HOST("a host, without commas or control characters"),
        PORT("a number from 0 to 65535"),
        POSITIVE("a whole number above 0"),
        NON_NEGATIVE("a whole number, 0 or more"),
        TEXT("any text"),
        SECRET("any text"),
        SCRIPT("a path, without control characters");

        final String expectation;

        Kind(String expectation) {
            this.expectation = expectation;
        }
    }

    /** Thousands of years, yet small enough that no multiple of a period overflows. */
    private static final long LARGEST = 1L << 48;

    final Scope scope;
    final Kind kind;
    final String fallback;
    final long fallbackNumber;
    final String word = name().toLowerCase(Locale.ROOT).replace('_', '-');

    Option(Scope scope, Kind kind, String fallback) {
        this.scope = scope;
        this.kind = kind;
        this.fallback = fallback;
        fallbackNumber = numberOf(fallback);
    }

    static List<Option> of(Scope scope) {
        return Arrays.stream(values()).filter(option -> option.scope == scope).toList();
    }

    /** Valkey's files have "primary" where Redis's have "master". */
    static @Nullable Option find(String word) {
        String asInRedis = word.toLowerCase(Locale.ROOT).replace("primary", "master");
        return Arrays.stream(values())
                .filter(option -> option.word.equals(asInRedis))
                .findAny()
                .orElse(null);
    }

    static @Nullable Option find(Scope scope, String word) {
        Option option = find(word);
        return option != null && option.scope == scope ? option : null;
    }

    /** Negative if the text is no number. */
    static long numberOf(String text) {
        return Integers.parse(Slice.of(text));
    }

    static boolean hasControlCharacters(String text) {
        return text.chars().anyMatch(letter -> letter < ' ' || letter == 0x7F);
    }

    String missingScript() {
        return (this == NOTIFICATION_SCRIPT ? "Notification" : "Client reconfiguration")
                + " script seems non existing or non executable";
    }

    boolean accepts(String text) {
        long number = numberOf(text);
        return switch (kind) {
            case YES_NO -> text.equalsIgnoreCase("yes") || text.equalsIgnoreCase("no");
            case HOST -> !hasControlCharacters(text) && !text.contains(",");
            case PORT -> Names.isPort(number);
            case POSITIVE -> number > 0 && number <= LARGEST;
            case NON_NEGATIVE -> number >= 0 && number <= LARGEST;
            case TEXT, SECRET -> true;
            case SCRIPT -> !hasControlCharacters(text);
        };
    }
}
