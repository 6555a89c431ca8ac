package dev.cinnabar.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the phrases of a family's file. The notation is described in the README beside those files. */
final class Grammar {
    private static final Pattern TOKEN = Pattern.compile(
            "\\s+|\"(?:[^\"\\\\]|\\\\.)*\"|<[^<>]+>|[$@][a-zA-Z]+|@\\*|[}\\]][+#]?|[{\\[|;]|[^\\s\"<$@{}\\[\\]|;]+");
    private static final Pattern RANGE = Pattern.compile("<(-?\\d+)\\.\\.(-?\\d+)(?: (letters|bytes))?>");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|(.))");

    private final String source;
    private final Map<String, Phrase> rules;
    private final Matcher tokens;
    private String token;

    private Grammar(String source, Map<String, Phrase> rules) {
        this.source = source;
        this.rules = rules;
        tokens = TOKEN.matcher(source);
    }

    static Phrase parse(String source, Map<String, Phrase> rules) {
        Grammar grammar = new Grammar(source.strip().replace(" | ", "|"), rules);
        Phrase phrase = grammar.choice();
        grammar.require(grammar.token.isEmpty(), "an unopened bracket");
        return phrase;
    }

    private Phrase choice() {
        List<Phrase> options = new ArrayList<>();
        do {
            options.add(sequence());
        } while (token.equals("|"));
        return draft -> options.get(draft.random().nextInt(options.size())).addTo(draft);
    }

    private Phrase sequence() {
        List<Phrase> parts = new ArrayList<>();
        for (advance(); !token.isEmpty() && "|]}".indexOf(token.charAt(0)) < 0; advance()) {
            parts.add(element());
        }
        return draft -> parts.forEach(part -> part.addTo(draft));
    }

    private Phrase element() {
        String text = token;
        return switch (text.charAt(0)) {
            case ' ' -> Draft::endWord;
            case ';' -> Draft::endCommand;
            case '{', '[' -> group(text.equals("["));
            case '<' -> range(text);
            case '@' -> draft -> draft.append(draft.generator().key(text.substring(1)));
            case '$' -> {
                require(rules.containsKey(text), "no rule " + text + " above it");
                yield rules.get(text);
            }
            case '"' -> literal(unescape(text.substring(1, text.length() - 1)));
            default -> literal(text);
        };
    }

    private Phrase group(boolean optional) {
        Phrase inner = choice();
        require(token.startsWith(optional ? "]" : "}"), "an unclosed bracket");
        Phrase whole = token.length() == 1 ? inner : repeated(inner, token.endsWith("#"));
        return !optional
                ? whole
                : draft -> {
                    if (draft.random().nextInt(5) < 2) {
                        whole.addTo(draft);
                    }
                };
    }

    private static Phrase repeated(Phrase inner, boolean counted) {
        return draft -> {
            int count = 1 + draft.random().nextInt(draft.random().nextInt(6) == 0 ? 12 : 3);
            if (counted) {
                draft.append(Integer.toString(count));
            }
            for (int i = 0; i < count; i++) {
                draft.endWord();
                inner.addTo(draft);
            }
        };
    }

    private Phrase range(String text) {
        Matcher range = RANGE.matcher(text);
        require(range.matches(), "the bad range " + text);
        long first = Long.parseLong(range.group(1));
        long last = Long.parseLong(range.group(2));
        String unit = range.group(3);
        return draft -> {
            long number = draft.random().nextLong(first, last + 1);
            draft.append(unit == null ? Long.toString(number) : text(draft.random(), number, unit.equals("bytes")));
        };
    }

    private static String text(Random random, long length, boolean binary) {
        StringBuilder text = new StringBuilder();
        random.ints(length, binary ? 0 : 'a', binary ? 256 : 'e').forEach(text::appendCodePoint);
        return text.toString();
    }

    private static Phrase literal(String text) {
        return draft -> draft.append(text);
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group(2)
                                : Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    private void advance() {
        boolean found = tokens.lookingAt();
        require(found || tokens.regionStart() == source.length(), "a stray character at " + tokens.regionStart());
        token = found ? tokens.group() : "";
        if (found) {
            tokens.region(tokens.end(), source.length());
        }
    }

    private void require(boolean condition, String fault) {
        if (!condition) {
            throw new IllegalArgumentException("Found " + fault + " in: " + source);
        }
    }
}
