package dev.cinnabar.differential;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A command for both servers, and how to compare their replies. */
record Check(List<String> command, Comparison comparison) {
    Check(Comparison comparison, String... command) {
        this(List.of(command), comparison);
    }

    static Check closingStep(Comparison ofEvents) {
        return new Check(ofEvents, "PUBLISH", Side.STEP_CHANNEL, "");
    }

    boolean closesStep() {
        return command.size() == 3 && command.get(1).equals(Side.STEP_CHANNEL);
    }

    /** As typed into redis-cli. */
    @Override
    public String toString() {
        return command.stream()
                .map(word ->
                        word.matches("[!#-&(-~]+") ? word : '"' + escape(word).replace("\"", "\\\"") + '"')
                .collect(joining(" "));
    }

    static String escape(String text) {
        return text.chars()
                .mapToObj(c -> c < ' ' || c > '~' || c == '\\' ? "\\x%02x".formatted(c) : Character.toString(c))
                .collect(joining());
    }
}
