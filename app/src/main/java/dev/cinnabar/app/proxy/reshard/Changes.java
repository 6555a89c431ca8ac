package dev.cinnabar.app.proxy.reshard;

import static dev.cinnabar.app.client.ToolException.require;

import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The servers that a command line adds and removes, as it words them. */
record Changes(List<String> additions, List<String> removals) {
    /** The pool's next list. What is already so is left alone, so that the same command line resumes. */
    List<ServerSettings> applyTo(Reshard reshard, UnaryOperator<ServerSettings> locate) {
        Plan present = reshard.plan();
        List<ServerSettings> wanted = new ArrayList<>(present.to());
        for (String name : removals) {
            require(
                    hasOneCalled(name, present.servers().stream())
                            || hasOneCalled(name, reshard.ofLastMove(Plan::leaving)),
                    "the pool has no server '" + name + "'");
            wanted.removeIf(server -> isCalled(server, name));
        }
        for (String line : additions) {
            ServerSettings server = locate.apply(parse(line));
            require(
                    !present.to().contains(server) || hasOneCalled(server.name(), reshard.ofLastMove(Plan::newcomers)),
                    "the pool already has '" + server + "', so no key would move to it; if it is new, take it out of"
                            + " the file until this command has begun");
            if (!wanted.contains(server)) {
                require(
                        !hasOneCalled(server.name(), Stream.concat(present.servers().stream(), wanted.stream())),
                        "the pool already has a server named '" + server.name() + "'");
                wanted.add(server);
            }
        }
        require(!wanted.isEmpty(), "a pool needs at least one server");
        require(
                wanted.stream().mapToLong(ServerSettings::weight).sum() <= Integer.MAX_VALUE,
                "the weights add up to more than " + Integer.MAX_VALUE);
        return List.copyOf(wanted);
    }

    private static boolean hasOneCalled(String name, Stream<ServerSettings> servers) {
        return servers.anyMatch(server -> isCalled(server, name));
    }

    private static boolean isCalled(ServerSettings server, String name) {
        return server.name().equals(name) || server.endpoint().toString().equals(name);
    }

    private static ServerSettings parse(String line) {
        try {
            return ServerSettings.parse(line);
        } catch (IllegalArgumentException e) {
            throw new ToolException("--add", e);
        }
    }
}
