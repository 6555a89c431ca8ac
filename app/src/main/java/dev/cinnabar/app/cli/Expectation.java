package dev.cinnabar.app.cli;

import static dev.cinnabar.commands.introspection.Argument.Flag.MULTIPLE;
import static dev.cinnabar.commands.introspection.Argument.Flag.MULTIPLE_TOKEN;
import static dev.cinnabar.commands.introspection.Argument.Flag.OPTIONAL;
import static java.util.stream.Collectors.joining;

import dev.cinnabar.commands.introspection.Argument;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The arguments that may still follow the words that have been typed. Options with keywords may come in any order. */
record Expectation(List<Argument> arguments) {
    /** A way to go on by one word: a keyword, or any value if that is empty. */
    private record Step(String keyword, List<Argument> rest) {
        Step then(List<Argument> more) {
            return new Step(keyword, Stream.concat(rest.stream(), more.stream()).toList());
        }
    }

    /** A word that could be a keyword is taken for one. After a word that does not fit, nothing is expected. */
    Expectation after(String word) {
        List<Step> steps = steps(arguments);
        return new Expectation(Stream.concat(
                        steps.stream().filter(step -> step.keyword.equalsIgnoreCase(word)),
                        steps.stream().filter(step -> step.keyword.isEmpty()))
                .map(Step::rest)
                .findFirst()
                .orElse(List.of()));
    }

    /** Those that may come next. */
    List<String> keywords() {
        return steps(arguments).stream()
                .map(Step::keyword)
                .filter(keyword -> !keyword.isEmpty())
                .distinct()
                .toList();
    }

    /** In the notation of the docs. */
    @Override
    public String toString() {
        return describe(arguments, " ");
    }

    private static List<Step> steps(List<Argument> sequence) {
        List<Step> steps = new ArrayList<>();
        List<Argument> passedOptions = new ArrayList<>();
        for (int index = 0; index < sequence.size(); index++) {
            Argument argument = sequence.get(index);
            boolean isOptional = argument.flags().contains(OPTIONAL);
            List<Step> openings = openings(argument);
            for (Step step : openings) {
                boolean keepsOptions = isOptional && !step.keyword.isEmpty();
                steps.add(step.then(keepsOptions ? passedOptions : List.of())
                        .then(sequence.subList(index + 1, sequence.size())));
            }
            if (!isOptional) {
                break;
            }
            if (openings.stream().noneMatch(step -> step.keyword.isEmpty())) {
                passedOptions.add(argument);
            }
        }
        return steps;
    }

    /** The ways to begin an argument, each with what is left of it. */
    private static List<Step> openings(Argument argument) {
        List<Argument> again = repeatsWhole(argument) ? List.of(argument.with(OPTIONAL)) : List.of();
        List<Step> steps;
        if (!argument.token().isEmpty()) {
            steps = List.of(new Step(argument.token(), valueOf(argument)));
        } else if (isChoice(argument)) {
            steps = argument.parts().stream()
                    .flatMap(part -> openings(part).stream())
                    .toList();
        } else {
            steps = argument.parts().isEmpty() ? List.of(new Step("", List.of())) : steps(argument.parts());
        }
        return steps.stream().map(step -> step.then(again)).toList();
    }

    /** What follows an argument's keyword. */
    private static List<Argument> valueOf(Argument argument) {
        if (argument.type().equals(Argument.PURE_TOKEN)) {
            return List.of();
        }
        Set<Argument.Flag> flags =
                argument.flags().contains(MULTIPLE) && !repeatsWhole(argument) ? Set.of(MULTIPLE) : Set.of();
        return List.of(new Argument(argument.name(), argument.type(), "", flags, argument.parts()));
    }

    private static boolean repeatsWhole(Argument argument) {
        return argument.flags().contains(argument.token().isEmpty() ? MULTIPLE : MULTIPLE_TOKEN);
    }

    private static boolean isChoice(Argument argument) {
        return argument.type().equals("oneof");
    }

    private static String describe(List<Argument> arguments, String separator) {
        return arguments.stream().map(Expectation::describe).collect(joining(separator));
    }

    private static String describe(Argument argument) {
        boolean hasToken = !argument.token().isEmpty();
        String text = hasToken
                ? (argument.token() + " " + describe(valueOf(argument), " ")).strip()
                : argument.parts().isEmpty()
                        ? argument.name()
                        : describe(argument.parts(), isChoice(argument) ? " | " : " ");
        String dots = repeatsWhole(argument) ? "..." : "";
        if (argument.flags().contains(OPTIONAL)) {
            return "[" + text + "]" + dots;
        }
        if (isChoice(argument) && !hasToken) {
            return "<" + text + ">" + dots;
        }
        return !dots.isEmpty() && text.contains(" ") ? "(" + text + ")" + dots : text + dots;
    }
}
