package dev.cinnabar.commands.acl;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Rules as text, which has one character for each byte. */
final class Rules {
    private static final Pattern BLANK = Pattern.compile("[\\s\\x00]");
    private static final Pattern PASSWORD = Pattern.compile("(?s)(^|[\\s(\"'])([<>#!]).*");

    private Rules() {}

    /**
     * Makes one rule of each selector that came as several words.
     *
     * @param unmatched words the error for a selector that never ends, given its first word
     */
    static List<String> joinSelectors(List<String> words, UnaryOperator<String> unmatched) {
        List<String> rules = new ArrayList<>();
        StringJoiner selector = null;
        String opening = "";
        for (String word : words) {
            if (selector == null && word.startsWith("(")) {
                selector = new StringJoiner(" ");
                opening = word;
            }
            if (selector == null) {
                rules.add(word);
            } else if (word.endsWith(")")) {
                rules.add(selector.add(word).toString());
                selector = null;
            } else {
                selector.add(word);
            }
        }
        if (selector != null) {
            throw new RuleException(unmatched.apply(shown(opening)));
        }
        return rules;
    }

    /** The rules between a selector's parentheses, where quotes work as they do in a configuration file. */
    static List<String> inside(String selector) {
        List<Slice> words = Words.split(Slice.of(selector).toByteArray(), 1, selector.length() - 1);
        if (words == null) {
            throw RuleException.syntax();
        }
        return words.stream().map(Slice::toString).toList();
    }

    /** The inverse of {@link #inside}. A word that ends in a parenthesis would close the selector early. */
    static String asSelector(List<String> rules) {
        StringJoiner selector = new StringJoiner(" ", "(", ")");
        for (String rule : rules) {
            selector.add(rule.endsWith(")") ? Words.quote(Slice.of(rule)) : Words.quoteIfNeeded(Slice.of(rule)));
        }
        return selector.toString();
    }

    /** A name or pattern with a blank could not be written to a file and read back. */
    static boolean hasBlank(String text) {
        return BLANK.matcher(text).find();
    }

    /** The rule as an error may quote it. */
    static String shown(String rule) {
        return PASSWORD.matcher(rule).replaceFirst("$1$2(redacted)");
    }

    /** Only ASCII has a letter case here. */
    static String lowerCase(String text) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= 'A' && letters[i] <= 'Z') {
                letters[i] = Character.toLowerCase(letters[i]);
            }
        }
        return new String(letters);
    }
}
