package dev.cinnabar.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The commands of one step while its template is being expanded. */
final class Draft {
    private final Generator generator;
    private final List<List<String>> commands = new ArrayList<>(List.of(new ArrayList<>()));
    private StringBuilder word;

    Draft(Generator generator) {
        this.generator = generator;
    }

    Generator generator() {
        return generator;
    }

    Random random() {
        return generator.random();
    }

    void append(String text) {
        word = word == null ? new StringBuilder(text) : word.append(text);
    }

    void endWord() {
        if (word != null) {
            commands.getLast().add(word.toString());
            word = null;
        }
    }

    void endCommand() {
        endWord();
        commands.add(new ArrayList<>());
    }

    List<List<String>> finish() {
        endWord();
        return commands.stream().filter(command -> !command.isEmpty()).toList();
    }
}
