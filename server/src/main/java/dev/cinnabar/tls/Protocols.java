package dev.cinnabar.tls;

import dev.cinnabar.config.ConfigException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads {@code tls-protocols}. */
final class Protocols {
    private static final List<String> KNOWN = List.of("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3");
    private static final String DEFAULT = "TLSv1.2 TLSv1.3";

    private Protocols() {}

    /** Versions that the JDK has switched off are passed over, so long as one is left. */
    static String[] choose(String setting, String[] offered) {
        List<String> wanted = new ArrayList<>();
        for (String word : (setting.isBlank() ? DEFAULT : setting.strip()).split(" +", -1)) {
            wanted.add(KNOWN.stream()
                    .filter(word::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> new ConfigException("tls-protocols takes only " + String.join(", ", KNOWN))));
        }
        String[] chosen = Stream.of(offered).filter(wanted::contains).toArray(String[]::new);
        if (chosen.length == 0) {
            throw new ConfigException("tls-protocols names none of the JDK's versions: " + String.join(", ", offered));
        }
        return chosen;
    }
}
