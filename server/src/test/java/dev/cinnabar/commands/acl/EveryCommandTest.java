package dev.cinnabar.commands.acl;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.commands.Restrictions;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Goes through the command table, so a new command is covered as soon as it is declared. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EveryCommandTest {
    private static final Set<String> OPEN_TO_ALL = Set.of("auth", "hello", "quit", "reset");
    private static final String CALL_ARGUMENTS = "return redis.pcall(unpack(ARGV))";

    private final TestServer server = new TestServer("requirepass", "secret");
    private final RespClient admin = server.connect();
    private final RespClient user = server.connect();
    private final Map<Command, List<List<String>>> samples = new LinkedHashMap<>();

    @BeforeAll
    void prepare() {
        admin.expect("AUTH secret -> +OK\nACL SETUSER u on nopass -> +OK");
        user.expect("AUTH u x -> +OK");
        for (Command command : server.server().commands().all()) {
            if (!OPEN_TO_ALL.contains(command.name()) && !(command.arity() == -2 && isContainer(command))) {
                samples.put(command, Samples.of(command, admin));
                assertThat(samples.get(command)).as(command.name()).isNotEmpty();
            }
        }
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void needsALogin() {
        RespClient stranger = server.connect();
        // A longer request is not even parsed before a login, so each command's shortest stands for it.
        samples.values()
                .forEach(requests -> assertThat(ask(stranger, requests.getFirst()))
                        .as("%s", requests.getFirst())
                        .endsWith("NOAUTH Authentication required."));
    }

    @Test
    void needsItsOwnRule() {
        forEach((command, request) -> {
            grant("+@all", "-" + command.name());
            String cause = "User u has no permissions to run the '" + command.name() + "' command";
            assertRefused(command, request, cause);
            grant("-@all", "+" + command.name());
            assertThat(dryRun(request)).as("%s", request).isEqualTo("+OK");
        });
    }

    @Test
    void needsEachOfItsKeys() {
        assertThat(refusedWithout(Samples.KEY, "key"))
                .isEqualTo(namesOf(command -> command.keySpecs().stream()
                        .anyMatch(spec -> !spec.uses().contains(KeyUse.NOT_KEY))));
    }

    @Test
    void needsEachOfItsChannels() {
        assertThat(refusedWithout(Samples.CHANNEL, "channel"))
                .containsExactly("psubscribe", "publish", "spublish", "ssubscribe", "subscribe");
    }

    @Test
    void isAllowedWithoutAllocating() {
        grant("+@all", "%R~other*", "%W~k?y*", "(+ping)");
        Restrictions restrictions = Acl.of(server.server()).find("u").user().restrictions();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        forEach((command, request) -> {
            Arguments args = new Arguments();
            request.forEach(word -> args.add(Slice.of(word)));
            long least = Long.MAX_VALUE;
            for (int i = 0; i < 3; i++) { // The first call loads classes.
                long before = threads.getCurrentThreadAllocatedBytes();
                boolean allowed = restrictions.allows(command, args);
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
                assertThat(allowed).isTrue();
            }
            assertThat(least).as("bytes allocated for %s", request).isZero();
        });
    }

    /** Swaps each use of the word for a forbidden one, and returns the commands that had any. */
    private Set<String> refusedWithout(String allowed, String kind) {
        Set<String> refused = new TreeSet<>();
        grant("+@all");
        forEach((command, request) -> {
            assertThat(dryRun(request)).as("%s", request).isEqualTo("+OK");
            for (int i = 0; i < request.size(); i++) {
                if (request.get(i).equals(allowed)) {
                    List<String> forbidden = new ArrayList<>(request);
                    forbidden.set(i, "forbidden");
                    assertRefused(command, forbidden, "No permissions to access a " + kind);
                    refused.add(command.name());
                }
            }
        });
        return refused;
    }

    private void assertRefused(Command command, List<String> request, String cause) {
        assertThat(user.call(request.toArray()).text()).as("%s", request).endsWith("NOPERM " + cause);
        if (!command.has(CommandFlag.NOSCRIPT)) {
            assertThat(ask(user, request, "EVAL", CALL_ARGUMENTS, "0"))
                    .as("%s in a script", request)
                    .isEqualTo("-ERR ACL failure in script: " + cause);
        }
    }

    private void grant(String... rules) {
        List<String> always = List.of("ACL", "SETUSER", "u", "reset", "on", "nopass", "~key:*", "&" + Samples.CHANNEL);
        assertThat(ask(admin, List.of(rules), always.toArray(String[]::new))).isEqualTo("+OK");
    }

    private String dryRun(List<String> request) {
        return ask(admin, request, "ACL", "DRYRUN", "u");
    }

    private Set<String> namesOf(Predicate<Command> test) {
        return samples.keySet().stream().filter(test).map(Command::name).collect(Collectors.toSet());
    }

    private void forEach(BiConsumer<Command, List<String>> check) {
        samples.forEach((command, requests) -> requests.forEach(request -> check.accept(command, request)));
    }

    private static boolean isContainer(Command command) {
        return !command.subcommands().isEmpty();
    }

    private static String ask(RespClient client, List<String> rest, String... start) {
        return client.call(Stream.concat(Stream.of(start), rest.stream()).toArray())
                .toString();
    }
}
