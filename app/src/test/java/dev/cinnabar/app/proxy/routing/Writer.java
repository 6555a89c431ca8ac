package dev.cinnabar.app.proxy.routing;

import static dev.cinnabar.app.proxy.routing.Model.ABSENT;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One client with keys of its own. It sends random pipelines, and checks every reply against its {@link Model}. */
final class Writer {
    private static final int KEYS = 300;
    private static final int HOT_KEYS = 6;
    private static final String SWAP = "return redis.call('SET', KEYS[1], ARGV[1], 'GET')";

    /** Commands whose last reply shows the values of some keys, and which then write some. */
    private record Step(List<List<?>> commands, List<String> shows, Map<String, String> writes) {
        static Step of(List<?> command, List<String> shows, Map<String, String> writes) {
            return new Step(List.of(command), shows, writes);
        }
    }

    private final int number;
    private final Random random;
    private final Model model = new Model();
    private final Consumer<String> errors;
    private int written;

    Writer(int number, Consumer<String> errors) {
        this.number = number;
        this.errors = errors;
        random = new Random(number);
    }

    void fill(Connection proxy) {
        run(proxy, IntStream.range(0, KEYS).mapToObj(index -> set(key(index))).toList(), () -> false);
    }

    /** Returns whether there was no error. */
    boolean step(Connection proxy, Lossy lossy) {
        return run(
                proxy,
                IntStream.rangeClosed(0, random.nextInt(12))
                        .mapToObj(_ -> next())
                        .toList(),
                lossy);
    }

    boolean readAll(Connection proxy) {
        return run(
                proxy,
                IntStream.range(0, KEYS).mapToObj(index -> get(key(index))).toList(),
                () -> false);
    }

    /** Asked once the replies are in, so that a write which counts as safe was answered before the answer changed. */
    interface Lossy {
        boolean isOn();
    }

    private boolean run(Connection proxy, List<Step> steps, Lossy lossy) {
        List<Reply> replies;
        try {
            replies = proxy.attemptAll(
                    steps.stream().flatMap(step -> step.commands.stream()).toList());
        } catch (ToolException e) {
            steps.forEach(step -> step.writes.forEach(model::mayHaveWritten));
            errors.accept(e.getMessage());
            throw e;
        }
        model.setMayLose(lossy.isOn());
        boolean clean = true;
        int at = 0;
        for (Step step : steps) {
            at += step.commands.size();
            clean &= check(step, replies.get(at - 1));
        }
        return clean;
    }

    private boolean check(Step step, Reply reply) {
        if (reply instanceof Reply.Refusal) {
            step.writes.forEach(model::mayHaveWritten);
            errors.accept(reply.text());
            return false;
        }
        List<Reply> values = reply instanceof Reply.Array ? reply.items() : List.of(reply);
        for (int index = 0; index < step.shows.size(); index++) {
            model.read(step.shows.get(index), values.get(index).text());
        }
        step.writes.forEach(model::wrote);
        return true;
    }

    /** A few keys are used all the time, to show a change of order. The rest are met in every state of their move. */
    private Step next() {
        int index = random.nextInt(random.nextBoolean() ? HOT_KEYS : KEYS);
        String key = key(index);
        String other = key((index + 2 + 2 * random.nextInt(10)) % KEYS);
        String value = newValue();
        return switch (random.nextInt(9)) {
            case 0 -> set(key);
            case 1 -> get(key);
            case 2 -> Step.of(List.of("GETDEL", key), List.of(key), Map.of(key, ABSENT));
            case 3 -> Step.of(List.of("DEL", key, other), List.of(), Map.of(key, ABSENT, other, ABSENT));
            case 4 -> Step.of(List.of("MGET", key, other), List.of(key, other), Map.of());
            case 5 -> Step.of(List.of("MSET", key, value, other, value), List.of(), Map.of(key, value, other, value));
            case 6 -> Step.of(List.of("EVAL", SWAP, 1, key, value), List.of(key), Map.of(key, value));
            case 7 -> Step.of(List.of("SET", key, value, "GET", "EX", 10_000), List.of(key), Map.of(key, value));
            default -> transaction(List.of(key, key(index ^ 1)), value);
        };
    }

    private Step set(String key) {
        String value = newValue();
        return Step.of(List.of("SET", key, value, "GET"), List.of(key), Map.of(key, value));
    }

    private static Step get(String key) {
        return Step.of(List.of("GET", key), List.of(key), Map.of());
    }

    private static Step transaction(List<String> pair, String value) {
        List<List<?>> commands = new ArrayList<>(List.of(List.of("MULTI")));
        pair.forEach(key -> commands.add(List.of("SET", key, value, "GET")));
        commands.add(List.of("EXEC"));
        return new Step(commands, pair, Map.of(pair.get(0), value, pair.get(1), value));
    }

    /** They come in pairs that share a hash tag. */
    private String key(int index) {
        return "{" + index / 2 + ":writer" + number + "}" + index % 2;
    }

    private String newValue() {
        return number + "." + written++;
    }
}
