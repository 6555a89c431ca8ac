package dev.cinnabar.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of {@code redis-server}, taken apart: {@code [file] [-] [--name value ...] [-]}.
 *
 * @param directives the words of each option, as {@link ByteText}, the name without its dashes first
 */
record CommandLine(@Nullable String file, boolean readsStandardInput, List<List<String>> directives, boolean sentinel) {
    private static final String SENTINEL = "--" + SentinelLine.NAME;

    /** Options that may have no value. A bare {@code --save} is "off". */
    private static final Set<String> MAY_BE_BARE = Set.of("save", SentinelLine.NAME);

    /** The option {@code --sentinel} may also come before the file. */
    static CommandLine parse(List<String> all) {
        List<String> arguments = all.indexOf(SENTINEL) == 0 ? all.subList(1, all.size()) : all;
        String file = arguments.isEmpty() || arguments.getFirst().startsWith("-") ? null : arguments.getFirst();
        boolean readsStandardInput = false;
        List<List<String>> directives = new ArrayList<>();
        boolean valueDue = false; // The first value of an option may itself start with dashes.
        for (int i = file == null ? 0 : 1; i < arguments.size(); i++) {
            String argument = ByteText.encode(arguments.get(i));
            if (argument.equals("-") && (directives.isEmpty() || (!valueDue && i == arguments.size() - 1))) {
                readsStandardInput = true;
            } else if (argument.startsWith("--") && !valueDue) {
                List<String> words = new ArrayList<>(optionWords(argument));
                directives.add(words);
                valueDue = words.size() == 1 && !MAY_BE_BARE.contains(Types.lowerCase(words.getFirst()));
            } else {
                if (directives.isEmpty()) {
                    directives.add(new ArrayList<>());
                }
                directives.getLast().add(argument);
                valueDue = false;
            }
        }
        return new CommandLine(file, readsStandardInput, directives, all.contains(SENTINEL));
    }

    /** An option may bring its values along in the same argument, as in {@code "--port 7000"}. */
    private static List<String> optionWords(String argument) {
        try {
            List<String> words = ByteText.words(argument.substring(2));
            return words.isEmpty() ? List.of(argument) : words;
        } catch (ConfigException e) {
            throw new ConfigException(ConfigLoader.COMMAND_LINE + ": " + e.getMessage());
        }
    }
}
