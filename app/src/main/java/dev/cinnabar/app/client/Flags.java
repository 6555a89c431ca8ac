package dev.cinnabar.app.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The options that a program was given, and its other words. Mistakes are {@link UsageException}s.
 *
 * <p>These are not left to picocli, which takes longer to read its annotations than the whole of a call to {@code cli}.
 */
public final class Flags {
    private static final int MOST_SECONDS = 86_400;

    /** In the order of their last use. A flag without a value has an empty one. */
    private final SequencedMap<Flag, String> values = new LinkedHashMap<>();

    private final List<String> operands = new ArrayList<>();

    /** After "--", or from a word that ends the options, all words are operands. */
    static Flags parse(List<Flag> known, List<String> words, Predicate<String> endsOptions) {
        Flags flags = new Flags();
        int next = 0;
        while (next < words.size() && !endsOptions.test(words.get(next))) {
            String word = words.get(next++);
            if (word.equals("--")) {
                break;
            }
            if (!word.startsWith("-")) {
                flags.operands.add(word);
                continue;
            }
            String[] nameAndValue = word.split("=", 2);
            Flag flag = find(known, nameAndValue[0]);
            if (nameAndValue.length == 2) {
                UsageException.require(flag.takesValue(), flag + " takes no value");
                flags.put(flag, nameAndValue[1]);
            } else {
                UsageException.require(!flag.takesValue() || next < words.size(), word + " needs a value");
                flags.put(flag, flag.takesValue() ? words.get(next++) : "");
            }
        }
        flags.operands.addAll(words.subList(next, words.size()));
        return flags;
    }

    public void put(Flag flag, String value) {
        values.putLast(flag, value);
    }

    public List<String> operands() {
        return operands;
    }

    public boolean has(Flag flag) {
        return values.containsKey(flag);
    }

    /** The one that was given last, of flags that overrule each other. */
    public @Nullable Flag lastOf(List<Flag> rivals) {
        for (Flag flag : values.sequencedKeySet().reversed()) {
            if (rivals.contains(flag)) {
                return flag;
            }
        }
        return null;
    }

    public @Nullable String text(Flag flag) {
        return values.get(flag);
    }

    public String text(Flag flag, String otherwise) {
        return values.getOrDefault(flag, otherwise);
    }

    public int number(Flag flag, int least, int most, int otherwise) {
        String text = values.get(flag);
        if (text == null) {
            return otherwise;
        }
        try {
            int number = Integer.parseInt(text);
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException notANumber) {
            // The same words serve for both mistakes.
        }
        throw new UsageException(flag + " takes a number from " + least + " to " + most);
    }

    /** Fractions are allowed, and are rounded up to a millisecond. */
    public Duration seconds(Flag flag, Duration otherwise) {
        String text = values.get(flag);
        if (text == null) {
            return otherwise;
        }
        UsageException.require(
                text.matches("\\d+\\.?\\d*|\\.\\d+") && Double.parseDouble(text) <= MOST_SECONDS,
                flag + " takes from 0 to " + MOST_SECONDS + " seconds");
        return Duration.ofMillis((long) Math.ceil(Double.parseDouble(text) * 1000));
    }

    private static Flag find(List<Flag> known, String name) {
        for (Flag flag : known) {
            if (flag.names().contains(name)) {
                return flag;
            }
        }
        throw new UsageException("there is no option " + name);
    }
}
