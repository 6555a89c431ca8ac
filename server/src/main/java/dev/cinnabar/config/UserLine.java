package dev.cinnabar.config;

import java.util.List;

/**
 * A {@code user} directive. The configuration only carries it; access control gives it its meaning.
 *
 * @param origin the file and line, for an error message
 */
public record UserLine(String name, List<String> rules, String origin) {
    /** Tells CONFIG REWRITE about the users that there are now. */
    public interface Source {
        /** Whether the line makes exactly such a user as there is. */
        boolean isCurrent(UserLine line);

        /** One for each user that would be missing or different without it. */
        List<UserLine> lines();
    }

    /** From the words of a directive. As with other directives, they may all come in one pair of quotes. */
    static UserLine of(List<String> directive, String origin) {
        boolean quotedAsOne = directive.size() == 2 && directive.getLast().contains(" ");
        List<String> words = quotedAsOne ? ByteText.words(String.join(" ", directive)) : directive;
        if (words.size() < 2) {
            throw new ConfigException("wrong number of arguments");
        }
        return new UserLine(words.get(1), List.copyOf(words.subList(2, words.size())), origin);
    }
}
