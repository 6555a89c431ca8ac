package dev.cinnabar.app.proxy.reshard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.settings.PoolSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A pool's history of plans, as each of its servers keeps it, and the names by which its connections show their epochs.
 *
 * <p>A plan is the comments of a function library that is named for the pool, its database and the epoch. Unlike a key,
 * a library is not evicted, flushed or counted, and like one it is saved and replicated. Plans are only ever added, in
 * order, and loading a name that exists fails. So a writer that comes late can undo nothing.
 */
public final class Ledger {
    static final String CONNECTION_PREFIX = "cinnabar-proxy:";
    static final String MOVER_SUFFIX = ":mover";
    static final String BELL_SUFFIX = ":bell";
    private static final String LIBRARY_PREFIX = "cinnabar_pool_";
    private static final String COMMENT = "-- ";

    private final String id;

    public Ledger(PoolSettings pool) {
        id = identifier(pool.name()) + "_db" + pool.back().database();
    }

    /**
     * What a connection sends before it touches a key. It takes its name first and looks second, while a fence writes
     * first and lists names second, so at least one of the two sees the other. The last reply must be an empty array.
     */
    public List<List<String>> greeting(int epoch) {
        return greeting(epoch, "");
    }

    /** Tells a fence that all requests of earlier epochs on this connection have run. */
    public List<String> renaming(int epoch) {
        return List.of("CLIENT", "SETNAME", namePrefix() + epoch);
    }

    /**
     * Whether an error means that the pool can have no plans, as the command that makes them would get it too. Others,
     * such as LOADING, leave the question open.
     */
    public static boolean rulesOutPlans(String error) {
        return error.startsWith("ERR") || error.startsWith("NOPERM") || error.startsWith("NOAUTH");
    }

    /** Whether a library of this name holds a plan, of any pool. */
    public static boolean isPlan(String library) {
        return library.toLowerCase(Locale.ROOT).startsWith(LIBRARY_PREFIX);
    }

    List<List<String>> greeting(int epoch, String suffix) {
        return List.of(
                List.of("CLIENT", "SETNAME", namePrefix() + epoch + suffix),
                List.of("FUNCTION", "LIST", "LIBRARYNAME", library(epoch + 1)));
    }

    String namePrefix() {
        return CONNECTION_PREFIX + id + ":";
    }

    /** An idle connection of this name is closed to tell its proxy that there is a new plan. */
    String bellName() {
        return CONNECTION_PREFIX + id + BELL_SUFFIX;
    }

    List<Plan> read(Connection server) {
        Reply libraries = server.attempt("FUNCTION", "LIST", "LIBRARYNAME", libraryPrefix() + "*", "WITHCODE");
        if (libraries instanceof Reply.Refusal && rulesOutPlans(libraries.text())) {
            return List.of();
        }
        server.accept("FUNCTION LIST", libraries);
        Map<String, String> sources = new HashMap<>();
        for (Reply library : libraries.items()) {
            sources.put(
                    library.field("library_name").text(),
                    library.field("library_code").text());
        }
        List<Plan> history = new ArrayList<>();
        for (String source; (source = sources.get(library(history.size() + 1))) != null; ) {
            history.add(parse(history.size() + 1, source, server));
        }
        return List.copyOf(history);
    }

    /** Adds what the server lacks. Throws if it has another plan for one of the epochs. */
    void write(Connection server, List<Plan> history) {
        int known = Math.min(read(server).size(), history.size());
        for (Plan plan : history.subList(known, history.size())) {
            Reply reply = server.attempt("FUNCTION", "LOAD", source(plan));
            if (!reply.text().contains("already exists")) {
                server.accept("FUNCTION LOAD", reply);
            }
        }
        ToolException.require(
                read(server).stream().limit(history.size()).toList().equals(history),
                server.address() + " has another plan for this pool; is someone else resharding it?");
    }

    private String source(Plan plan) {
        String name = library(plan.epoch());
        return "#!lua name=" + name + "\n"
                + plan.toLines().stream().map(line -> COMMENT + line + "\n").collect(joining())
                + "redis.register_function('" + name + "', function() end)\n";
    }

    private Plan parse(int epoch, String source, Connection server) {
        try {
            return Plan.fromLines(
                    epoch,
                    source.lines()
                            .filter(line -> line.startsWith(COMMENT))
                            .map(line -> line.substring(COMMENT.length()))
                            .toList());
        } catch (IllegalArgumentException | IllegalStateException | IndexOutOfBoundsException e) {
            throw new ToolException("the library " + library(epoch) + " on " + server.address() + " is damaged", e);
        }
    }

    private String library(int epoch) {
        return libraryPrefix() + epoch;
    }

    private String libraryPrefix() {
        return LIBRARY_PREFIX + id + "_epoch";
    }

    /** A library's name has only letters, digits and underscores, and the case of its letters does not count. */
    private static String identifier(String name) {
        StringBuilder identifier = new StringBuilder();
        for (byte next : name.getBytes(UTF_8)) {
            if ((next >= 'a' && next <= 'z') || (next >= '0' && next <= '9')) {
                identifier.append((char) next);
            } else {
                identifier.append('_').append(HexFormat.of().toHexDigits(next));
            }
        }
        return identifier.toString();
    }
}
