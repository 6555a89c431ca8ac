package dev.cinnabar.app.proxy.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.Talk;
import dev.cinnabar.app.proxy.TestProxy;
import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.Pool;
import dev.cinnabar.net.Requests;
import dev.cinnabar.resp.ProtocolException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RespFuzzTest {
    private static final List<String> COMMANDS = List.of(
            "SET k# v#",
            "GET k#",
            "APPEND k# x",
            "INCR n#",
            "MGET k# k# k#",
            "MSET k# a k# b",
            "DEL k# k# n#",
            "EXISTS k# k#",
            "RPUSH l# a b",
            "LRANGE l# 0 -1",
            "HSET h# f v#",
            "HGETALL h#",
            "ZADD z# 1.5 m#",
            "ZSCORE z# m#",
            "GET l#",
            "PING",
            "ECHO e#",
            "DBSIZE",
            "NOPE #",
            "GET",
            "MSET k#",
            "EVAL return(KEYS) 1 k#",
            "CLIENT SETNAME c#",
            "CLIENT GETNAME");
    private static final List<String> STATEFUL = List.of(
            "MULTI",
            "EXEC",
            "DISCARD",
            "WATCH k#",
            "UNWATCH",
            "SUBSCRIBE c#",
            "PUNSUBSCRIBE",
            "UNSUBSCRIBE",
            "PUBLISH c# m",
            "HELLO #",
            "RESET",
            "SCAN #",
            "BLPOP l# 0.001",
            "RANDOMKEY",
            "SCRIPT EXISTS #",
            "ZUNION # z# z#",
            "XREAD STREAMS s# #",
            "AUTH #");

    @AutoClose
    private final TestProxy kit = new TestProxy();

    @Test
    void aPipelineCutAnywhereIsAnsweredAsByOneServer() {
        int port = kit.start(
                TestProxy.DEFAULTS,
                kit.newServer().port(),
                kit.newServer().port(),
                kit.newServer().port());
        int model = kit.newServer().port();
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            byte[] requests = requests(random, COMMANDS, 400);
            List<Talk> both = List.of(kit.connect(port), kit.connect(model));
            String hello = "HELLO " + (2 + seed % 2);
            both.forEach(client -> client.call(hello));
            for (int at = 0, end; at < requests.length; at = end) {
                end = Math.min(requests.length, at + 1 + random.nextInt(1 << random.nextInt(11)));
                both.getFirst().sendRaw(Arrays.copyOfRange(requests, at, end));
            }
            assertThat(both.getFirst().read(400))
                    .as("seed " + seed)
                    .isEqualTo(both.getLast().sendRaw(requests).read(400));
        }
    }

    /** The proxy does not copy a long word that it need not read, so here one takes each place in turn. */
    @Test
    void longWordsAreWholeWhereverTheyStand() {
        int port = kit.start(
                TestProxy.DEFAULTS, kit.newServer().port(), kit.newServer().port());
        List<Talk> both = List.of(kit.connect(port), kit.connect(kit.newServer().port()));
        Talk listener = kit.connect(port);
        String[] templates = {
            "SET k0 @",
            "GET k0",
            "MSET k0 @ k1 @ j1 short j0 @",
            "MGET k1 none k0 j1 j0",
            "SET @ v",
            "EXISTS k0 @",
            "RPUSH l @ a @",
            "LPOP l 3",
            "ECHO @",
            "NOPE @",
            "@",
            "GET @ @",
            "MULTI",
            "APPEND k0 @",
            "GET k0",
            "EXEC",
            "RPUSH l @",
            "BLPOP l 1"
        };
        for (int seed = 0; seed < 20; seed++) {
            Random random = new Random(seed);
            byte[] noise = new byte[1000 + random.nextInt(1 << random.nextInt(12, 17))];
            random.nextBytes(noise);
            String word = "x".repeat(random.nextInt(1000)) + HexFormat.of().formatHex(noise);
            String[] commands =
                    Stream.of(templates).map(each -> each.replace("@", word)).toArray(String[]::new);
            assertThat(both.getFirst().pipeline(commands).equals(both.getLast().pipeline(commands)))
                    .as("seed " + seed)
                    .isTrue();
            listener.call("SUBSCRIBE " + seed + word);
            assertThat(both.getFirst().call("PUBLISH " + seed + word + " " + word))
                    .isEqualTo(":1");
            assertThat(listener.read().equals("[message, " + seed + word + ", " + word + "]"))
                    .as("seed " + seed)
                    .isTrue();
        }
    }

    @Test
    void damagedRequestsHarmNobodyElse() throws IOException {
        Pool pool = kit.newPool(TestProxy.DEFAULTS);
        TestProxy.route(pool, null, kit.newServer().port(), kit.newServer().port());
        int port = TestProxy.listen(pool);
        List<Talk> bystanders = List.of(kit.connect(port), kit.connect(port));
        List<String> all = Stream.concat(COMMANDS.stream(), STATEFUL.stream()).toList();
        for (int seed = 0; seed < Integer.getInteger("fuzz.rounds", 500); seed++) {
            Random random = new Random(seed);
            byte[] requests = requests(random, all, 12);
            for (int damage = random.nextInt(4); damage > 0; damage--) {
                requests[random.nextInt(requests.length)] = (byte) "*$\r\n-09\"\0\377 ".charAt(random.nextInt(11));
            }
            try (Talk client = new Talk(port)) {
                client.sendRaw(requests).socket().shutdownOutput();
                byte[] replies = client.socket().getInputStream().readAllBytes();
                assertThat(new String(replies, ISO_8859_1)).as("seed " + seed).doesNotContain("ERR proxy");
                assertThat(endsOf(replies, replies.length).getLast())
                        .as("seed " + seed)
                        .isEqualTo(replies.length);
            }
            assertThat(bystanders.get(seed % 2).pipeline("MSET own0 " + seed + " own1 b", "MGET own0 own1"))
                    .containsExactly("+OK", "[" + seed + ", b]");
        }
        assertThat(pool.backends())
                .allMatch(server -> server.counts().get(Backend.Count.SERVER_EOF)
                                + server.counts().get(Backend.Count.SERVER_ERR)
                        == 0);
        assertThat(pool.counts().get(Pool.Count.CLIENT_ERR)).isZero();
    }

    @Test
    void theFramerFindsTheSameEndsHoweverRepliesAreCut() {
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            StringBuilder replies = new StringBuilder();
            List<Integer> ends = new ArrayList<>(List.of(0));
            while (ends.size() < 5) {
                ends.add(replies.append(reply(random, 3)).length());
            }
            assertThat(endsOf(Requests.raw(replies.toString()), 1 + random.nextInt(9)))
                    .as("seed " + seed)
                    .isEqualTo(ends);
        }
    }

    @Test
    void theFramerStaysWithinDamagedReplies() {
        int refused = 0;
        for (int seed = 0; seed < 20_000; seed++) {
            Random random = new Random(seed);
            byte[] bytes = Requests.raw(reply(random, 3));
            bytes[random.nextInt(bytes.length)] = (byte) "*$%|\r\n-09x".charAt(random.nextInt(10));
            try {
                assertThat(new RespFramer().frame(bytes, 0, bytes.length))
                        .as("seed " + seed)
                        .isBetween(-1, bytes.length);
            } catch (ProtocolException e) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    /** They start with 0. The bytes arrive in steps, and move to the front of a new array after each. */
    private static List<Integer> endsOf(byte[] replies, int step) {
        RespFramer framer = new RespFramer();
        List<Integer> ends = new ArrayList<>(List.of(0));
        try {
            for (int arrived = 0; arrived < replies.length; ) {
                arrived = Math.min(arrived + step, replies.length);
                int base = ends.getLast();
                byte[] rest = Arrays.copyOfRange(replies, base, arrived);
                for (int at = 0; (at = framer.frame(rest, at, rest.length)) >= 0; ) {
                    ends.add(base + at);
                }
            }
        } catch (ProtocolException e) {
            throw new AssertionError(new String(replies, ISO_8859_1), e);
        }
        return ends;
    }

    private static String reply(Random random, int depth) {
        int size = random.nextInt(4);
        return switch (random.nextInt(depth == 0 ? 2 : 5)) {
            case 0 ->
                pick(random, List.of("+OK", "-ERR x", ":-12", "_", "#t", ",1.5", "(123", "$-1", "*-1", "+")) + "\r\n";
            case 1 -> pick(random, List.of("$", "=", "!")) + 4 * size + "\r\n" + "\r\n*1".repeat(size) + "\r\n";
            case 2 -> pick(random, List.of("*", "~", ">")) + size + "\r\n" + replies(random, depth - 1, size);
            case 3 -> "%" + size + "\r\n" + replies(random, depth - 1, 2 * size);
            default -> "|" + size + "\r\n" + replies(random, depth - 1, 2 * size + 1);
        };
    }

    private static String replies(Random random, int depth, int count) {
        return IntStream.range(0, count).mapToObj(_ -> reply(random, depth)).collect(Collectors.joining());
    }

    /** Some are inline, and some have the wrong line ends that Redis lets pass. */
    private static byte[] requests(Random random, List<String> templates, int count) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int i = 0; i < count; i++) {
            String command =
                    Pattern.compile("#").matcher(pick(random, templates)).replaceAll(_ -> "" + random.nextInt(10));
            byte[] request = Requests.of(command.split(" ", -1));
            switch (random.nextInt(10)) {
                case 0 -> request = Requests.raw(command + "\r\n");
                case 1 -> request[request.length - 1] = '?';
                default -> {}
            }
            all.writeBytes(request);
        }
        return all.toByteArray();
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
