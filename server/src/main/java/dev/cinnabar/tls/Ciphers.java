package dev.cinnabar.tls;

import dev.cinnabar.config.ConfigException;
import io.netty.handler.ssl.CipherSuiteConverter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Picks among the JDK's cipher suites as OpenSSL's settings say.
 *
 * <p>A list for TLS 1.2 is a row of steps. Each selects suites by name or by classes joined with {@code +}, and adds them,
 * or with a prefix removes them ({@code -}), bans them ({@code !}) or moves them last ({@code +}). A word that selects
 * nothing is passed over, as lists often ban what the JDK does not offer anyway.
 */
final class Ciphers {
    /** What the JDK enforces by itself. */
    private static final String HIGHEST_SECURITY_LEVELS = "@SECLEVEL=[012]";

    private final List<String> forTls13;
    private final List<String> forTls12;

    Ciphers(String[] offered) {
        List<String> suites =
                Stream.of(offered).filter(suite -> !suite.endsWith("_SCSV")).toList();
        forTls13 = suites.stream().filter(suite -> !suite.contains("_WITH_")).toList();
        forTls12 = suites.stream().filter(suite -> suite.contains("_WITH_")).toList();
    }

    /** An empty setting stands for all that the JDK offers. */
    String[] choose(String ciphersuites, String ciphers) {
        List<String> newer = ciphersuites.isEmpty()
                ? forTls13
                : Stream.of(ciphersuites.split(":", -1))
                        .map(String::strip)
                        .filter(forTls13::contains)
                        .toList();
        List<String> older = ciphers.isEmpty() ? forTls12 : follow(ciphers);
        if (newer.isEmpty() || older.isEmpty()) {
            throw new ConfigException(
                    (newer.isEmpty() ? "tls-ciphersuites" : "tls-ciphers") + " selects no cipher that the JDK offers");
        }
        return Stream.concat(newer.stream(), older.stream()).distinct().toArray(String[]::new);
    }

    private List<String> follow(String list) {
        List<String> allowed = new ArrayList<>(forTls12);
        List<String> chosen = new ArrayList<>();
        for (String step : list.replace("@", ":@").split("[:,; ]+", -1)) {
            Predicate<String> selected = selection(step.replaceFirst("^[-!+]", ""));
            if (step.equals("@STRENGTH")) {
                chosen.sort(Comparator.comparing(suite -> suite.contains("_128_")));
            } else if (step.startsWith("@") && !step.matches(HIGHEST_SECURITY_LEVELS)) {
                throw new ConfigException("tls-ciphers cannot honour " + step);
            } else if (step.startsWith("!")) {
                allowed.removeIf(selected);
                chosen.removeIf(selected);
            } else if (step.startsWith("-")) {
                chosen.removeIf(selected);
            } else if (step.startsWith("+")) {
                chosen.sort(Comparator.comparing(selected::test));
            } else {
                allowed.stream()
                        .filter(selected.and(suite -> !chosen.contains(suite)))
                        .forEach(chosen::add);
            }
        }
        return chosen;
    }

    private static Predicate<String> selection(String words) {
        return suite -> Stream.of(words.split("\\+", -1)).allMatch(word -> selects(word, suite));
    }

    private static boolean selects(String word, String suite) {
        return switch (word) {
            case "ALL", "DEFAULT", "HIGH" -> !suite.contains("_NULL_");
            case "RSA", "kRSA" -> suite.startsWith("TLS_RSA_");
            case "aRSA" -> suite.contains("_RSA_");
            case "ECDSA", "aECDSA" -> suite.contains("_ECDSA_");
            case "DSS", "aDSS" -> suite.contains("_DSS_");
            case "ECDH", "ECDHE", "EECDH", "kECDHE", "kEECDH" -> suite.contains("_ECDHE_");
            case "DH", "DHE", "EDH", "kDHE", "kEDH" -> suite.contains("_DHE_");
            case "AES", "CHACHA20", "CBC" -> suite.contains("_" + word + "_");
            case "AES128" -> suite.contains("_AES_128_");
            case "AES256" -> suite.contains("_AES_256_");
            case "AESGCM" -> suite.contains("_GCM_");
            case "SHA", "SHA1" -> suite.endsWith("_SHA");
            // These name the MAC, which only the suites in CBC mode have.
            case "SHA256", "SHA384" -> suite.endsWith("_CBC_" + word);
            case "TLSv1.2" -> !suite.endsWith("_SHA");
            case "TLSv1", "TLSv1.0" -> suite.endsWith("_SHA") && suite.contains("_ECDHE_");
            case "SSLv3" -> suite.endsWith("_SHA") && !suite.contains("_ECDHE_");
            default -> word.equals(suite) || word.equals(CipherSuiteConverter.toOpenSsl(suite, false));
        };
    }
}
