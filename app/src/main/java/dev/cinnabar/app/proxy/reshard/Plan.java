package dev.cinnabar.app.proxy.reshard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.cinnabar.app.proxy.placement.Distribution;
import dev.cinnabar.app.proxy.placement.Hash;
import dev.cinnabar.app.proxy.placement.Scheme;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Where a pool's keys are in one epoch. In an odd epoch they are on their way from their places among {@code from} to
 * their places among {@code to}. In an even one the two lists are the same. Epoch 0 is the file's.
 *
 * @param grace how long a proxy may take to enter the epoch, before it is cut off
 * @param wholeTags whether a script waits for all the keys that share its hash tag, and not just for those it declares
 */
public record Plan(
        int epoch,
        Scheme scheme,
        List<ServerSettings> from,
        List<ServerSettings> to,
        Duration grace,
        boolean wholeTags) {

    private static Plan settled(int epoch, Scheme scheme, List<ServerSettings> servers) {
        return new Plan(epoch, scheme, servers, servers, Duration.ZERO, false);
    }

    /**
     * The last of the history, at the file's addresses. Only a file that was edited to a list which the history does
     * not know has its own way, as it would in twemproxy, and not while keys move.
     */
    public static Plan inForce(PoolSettings file, List<Plan> history) {
        if (history.isEmpty()) {
            return settled(0, file.scheme(), file.servers());
        }
        Plan last = history.getLast();
        if (!last.isMoving() && history.stream().noneMatch(plan -> plan.mentions(file))) {
            return settled(last.epoch, file.scheme(), file.servers());
        }
        // An old file may still have the address of a server that left, and whose name another has taken.
        List<ServerSettings> departed =
                history.stream().flatMap(plan -> plan.leaving().stream()).toList();
        return last.located(server -> file.servers().stream()
                .filter(listed -> listed.name().equals(server.name()) && !departed.contains(listed))
                .map(listed -> new ServerSettings(server.name(), listed.endpoint(), server.weight()))
                .findAny()
                .orElse(server));
    }

    public boolean isMoving() {
        return epoch % 2 == 1;
    }

    /** Those of {@code to}, in its order, and then those that leave. */
    public List<ServerSettings> servers() {
        return Stream.concat(to.stream(), leaving().stream()).toList();
    }

    public Plan located(UnaryOperator<ServerSettings> locate) {
        return new Plan(
                epoch,
                scheme,
                from.stream().map(locate).toList(),
                to.stream().map(locate).toList(),
                grace,
                wholeTags);
    }

    /** Whether the file places keys as {@code to} does. */
    public boolean endsAt(PoolSettings file) {
        return scheme.equals(file.scheme()) && weights(to).equals(weights(file.servers()));
    }

    List<ServerSettings> newcomers() {
        return missing(to, from);
    }

    List<ServerSettings> leaving() {
        return missing(from, to);
    }

    Plan finished() {
        return new Plan(epoch + 1, scheme, to, to, grace, false);
    }

    /** Lines of a name and a value, in which no text of the user's can end a line. */
    List<String> toLines() {
        return List.of(
                "hash " + scheme.hash().name(),
                "tag " + URLEncoder.encode(scheme.tag(), UTF_8),
                "distribution " + scheme.distribution().name(),
                "unsigned " + scheme.unsigned(),
                "from " + encode(from),
                "to " + encode(to),
                "grace " + grace.toMillis(),
                "whole-tags " + wholeTags);
    }

    static Plan fromLines(int epoch, List<String> lines) {
        Map<String, String> fields =
                lines.stream().map(line -> line.split(" ", 2)).collect(toMap(pair -> pair[0], pair -> pair[1]));
        UnaryOperator<String> field = name -> fields.getOrDefault(name, "");
        Scheme scheme = new Scheme(
                Hash.valueOf(field.apply("hash")),
                URLDecoder.decode(field.apply("tag"), UTF_8),
                Distribution.valueOf(field.apply("distribution")),
                Boolean.parseBoolean(field.apply("unsigned")));
        return new Plan(
                epoch,
                scheme,
                decode(field.apply("from")),
                decode(field.apply("to")),
                Duration.ofMillis(Long.parseLong(field.apply("grace"))),
                Boolean.parseBoolean(field.apply("whole-tags")));
    }

    private boolean mentions(PoolSettings file) {
        return endsAt(file) || (scheme.equals(file.scheme()) && weights(from).equals(weights(file.servers())));
    }

    private static Map<String, Integer> weights(List<ServerSettings> servers) {
        return servers.stream().collect(toMap(ServerSettings::name, ServerSettings::weight));
    }

    private static List<ServerSettings> missing(List<ServerSettings> servers, List<ServerSettings> among) {
        Map<String, Integer> names = weights(among);
        return servers.stream()
                .filter(server -> !names.containsKey(server.name()))
                .toList();
    }

    private static String encode(List<ServerSettings> servers) {
        return servers.stream()
                .map(server -> URLEncoder.encode(server.toString(), UTF_8))
                .collect(joining(" "));
    }

    private static List<ServerSettings> decode(String words) {
        return Stream.of(words.split(" "))
                .map(word -> ServerSettings.parse(URLDecoder.decode(word, UTF_8)))
                .toList();
    }
}
