package dev.cinnabar.app.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Dialer;
import dev.cinnabar.app.client.Login;
import dev.cinnabar.app.client.Terminal;
import dev.cinnabar.app.cluster.plan.Member;
import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.Slice;
import java.io.StringReader;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Servers to try the tool on. In a command line, {@code #2} stands for the address of server 2. */
public final class Workbench implements AutoCloseable {
    static final int KEYS = 2000;

    record Outcome(int status, String output, String errors) {}

    private final Nodes nodes = new Nodes(new Dialer(new Login(null, null), null, Duration.ZERO));
    private final List<Address> addresses = new ArrayList<>();
    private final List<Runnable> stops = new ArrayList<>();

    /** A letter for each: C for a cluster node, S for a server on its own, R for a node of real Redis. */
    public Workbench start(String kinds, String... settings) {
        for (int kind : kinds.chars().toArray()) {
            if (kind == 'R') {
                LocalNodes local = new LocalNodes();
                stops.add(local::close);
                LocalNodes.Node node =
                        local.start(List.of(System.getenv().getOrDefault("REDIS_SERVER", "redis-server")), 0);
                LocalNodes.awaitReady(node);
                addresses.add(node.address());
            } else {
                startEmbedded(kind == 'C', settings);
            }
        }
        return this;
    }

    private void startEmbedded(boolean clustered, String... settings) {
        Cinnabar.Builder builder = Cinnabar.embedded()
                .set("cluster-enabled", clustered ? "yes" : "no")
                .set("repl-diskless-sync-delay", "0");
        for (int index = 0; index < settings.length; index += 2) {
            builder.set(settings[index], settings[index + 1]);
        }
        Cinnabar server = builder.start();
        stops.add(server::close);
        addresses.add(new Address("127.0.0.1", server.port()));
    }

    void stop(int index) {
        stops.set(index, () -> {}).run();
    }

    /** Of the first servers, with the keys in it. */
    public void createCluster(int size) {
        succeed("create --cluster-yes "
                + IntStream.range(0, size).mapToObj(index -> "#" + index).collect(joining(" ")));
        for (Member primary : primaries()) {
            nodes.of(primary)
                    .callAll(keysOf(primary).stream()
                            .map(key -> List.of("SET", key, key))
                            .toList());
        }
    }

    public Connection at(int index) {
        return nodes.at(addresses.get(index));
    }

    /** Node ids are written {@code $2}. */
    public String ask(int index, String command) {
        String filled = Pattern.compile("\\$(\\d)")
                .matcher(command)
                .replaceAll(found -> self(Integer.parseInt(found.group(1))).id());
        return at(index).call(List.of(filled.split(" ", -1)).toArray()).text();
    }

    Member self(int index) {
        return nodes.view(addresses.get(index)).self();
    }

    Outcome run(String line, String input) {
        String filled = Pattern.compile("#(\\d)")
                .matcher(line)
                .replaceAll(
                        found -> addresses.get(Integer.parseInt(found.group(1))).toString());
        StringWriter output = new StringWriter();
        StringWriter errors = new StringWriter();
        Terminal terminal = new Terminal(new StringReader(input), output, errors, false);
        int status = ClusterTool.run(List.of(filled.split(" ", -1)), terminal, List::of);
        return new Outcome(status, output.toString(), errors.toString());
    }

    String succeed(String line) {
        Outcome outcome = run(line, "");
        assertThat(outcome.status()).as("%s: %s", line, outcome).isZero();
        return outcome.output();
    }

    /** Returns the output before the error. */
    String fail(String line, String error) {
        Outcome outcome = run(line, "");
        assertThat(outcome.status()).as("%s: %s", line, outcome).isPositive();
        assertThat(outcome.errors()).hasLineCount(1).startsWith("cinnabar: ").contains(error);
        return outcome.output();
    }

    /** Every key is with its slot's owner, and nowhere else. */
    public void assertIntact() {
        succeed("check #0");
        for (Member primary : primaries()) {
            List<String> keys = keysOf(primary);
            nodes.awaitServing(List.of(primary));
            assertThat(nodes.of(primary)
                            .callAll(keys.stream()
                                    .map(key -> List.of("GET", key))
                                    .toList()))
                    .map(reply -> reply.text())
                    .isEqualTo(keys);
            Nodes.await(primary + " has no other keys", () -> nodes.countKeys(primary) == keys.size());
        }
    }

    @Override
    public void close() {
        nodes.close();
        stops.reversed().forEach(Runnable::run);
    }

    private List<Member> primaries() {
        return nodes.survey(addresses.getFirst()).primaries();
    }

    /** They come in tens that share a slot, named {@code {0}0} to {@code {0}9} and so on. */
    static List<String> keys() {
        return IntStream.range(0, KEYS)
                .mapToObj(index -> "{" + index / 10 + "}" + index % 10)
                .toList();
    }

    private static List<String> keysOf(Member primary) {
        return keys().stream()
                .filter(key -> primary.slots().contains(HashSlots.of(Slice.of(key))))
                .toList();
    }
}
