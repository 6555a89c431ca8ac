package dev.cinnabar.config;

import static dev.cinnabar.config.Setting.Mark.HIDDEN;
import static dev.cinnabar.config.Setting.Mark.IMMUTABLE;
import static dev.cinnabar.config.Types.TEXT;
import static dev.cinnabar.config.Types.YES_NO;
import static dev.cinnabar.config.Types.longInteger;
import static dev.cinnabar.config.Types.oneOf;
import static dev.cinnabar.config.Types.words;

import java.util.List;

/**
 * Redis's settings for features that Cinnabar lacks. A value that would ask something of such a feature is refused, so
 * that nobody relies on it.
 */
final class UnbuiltSettings {
    private UnbuiltSettings() {}

    static void declare(Catalog catalog) {
        catalog.notBuilt("Tuning of the Linux process")
                .add("oom-score-adj", oneOf("no", "yes", "relative", "absolute"), "no")
                .add("oom-score-adj-values", words("three integers"), List.of("0", "200", "800"))
                .add("socket-mark-id", longInteger(0, 0xFFFF_FFFFL), 0L, IMMUTABLE);
        catalog.notBuilt("Keeping the dead keys that SCAN and RANDOMKEY meet in a transaction or script")
                .add("lazyexpire-nested-arbitrary-keys", YES_NO, true, HIDDEN);
        catalog.notBuilt("Ordering by locale", "C", "POSIX").add("locale-collate", TEXT, "");
        catalog.notBuilt("Lua's deprecated API").add("lua-enable-deprecated-api", YES_NO, false, IMMUTABLE, HIDDEN);
    }
}
