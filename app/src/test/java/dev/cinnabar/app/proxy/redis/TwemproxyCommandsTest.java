package dev.cinnabar.app.proxy.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.proxy.Peers;
import dev.cinnabar.app.proxy.Talk;
import dev.cinnabar.app.proxy.TestProxy;
import dev.cinnabar.commands.Command;
import dev.cinnabar.net.Requests;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TwemproxyCommandsTest {
    @AutoClose
    private final TestProxy kit = new TestProxy();

    @Test
    void eachIsAnsweredAsByOneServer() throws IOException {
        Talk proxy = kit.connect(kit.start(
                TestProxy.DEFAULTS,
                kit.newServer().port(),
                kit.newServer().port(),
                kit.newServer().port()));
        Talk model = kit.connect(kit.newServer().port());
        Map<String, String> variables = Map.of(
                "$SHA", model.call("SCRIPT LOAD return(1)"),
                "$DUMP", model.pipeline("SET dumped v", "DUMP dumped").getLast());
        proxy.call("SCRIPT LOAD return(1)");
        for (String sample : samples()) {
            String[] words = Stream.of(sample.split(" ", -1))
                    .map(word -> variables.getOrDefault(word, word))
                    .toArray(String[]::new);
            assertThat(proxy.callWords(words))
                    .as(sample)
                    .isEqualTo(model.callWords(words))
                    .doesNotMatch("-[A-Z].*");
        }
    }

    /** Twemproxy closes the connection on a command that it does not know, or whose number of arguments it dislikes. */
    @Test
    @Tag("peer")
    void theSamplesCoverAllThatTwemproxyForwards(@TempDir Path directory) throws Exception {
        Path door = directory.resolve("door");
        int server = kit.newServer().port();
        String pool = "pool:\n  listen: " + door + "\n  redis: true\n  servers:\n   - 127.0.0.1:" + server + ":1\n";
        kit.closeLater(new Peers(directory)).twemproxy(pool, door);

        Set<String> forwarded = new HashSet<>();
        for (Command command : new RedisProtocol().commands().topLevel().all()) {
            String name = command.name().toUpperCase(Locale.ROOT);
            for (int count = 0; count <= 4; count++) {
                if (answers(
                        door,
                        Stream.concat(Stream.of(name), Collections.nCopies(count, "1").stream())
                                .toList())) {
                    forwarded.add(name);
                }
            }
        }
        forwarded.removeAll(List.of("AUTH", "SELECT", "QUIT")); // About the connection, and tested with it.
        assertThat(forwarded).hasSizeGreaterThan(100);
        samples().forEach(sample -> forwarded.remove(sample.split(" ", 2)[0]));
        assertThat(forwarded).as("commands without a sample").isEmpty();
    }

    private static boolean answers(Path door, List<String> words) {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(door))) {
            channel.write(ByteBuffer.wrap(Requests.of(words.toArray(String[]::new))));
            return channel.read(ByteBuffer.allocate(1)) > 0;
        } catch (IOException closed) {
            return false;
        }
    }

    private static List<String> samples() throws IOException {
        try (InputStream text = TwemproxyCommandsTest.class.getResourceAsStream("twemproxy-commands.txt")) {
            return List.of(new String(text.readAllBytes(), UTF_8).split("; |\n"));
        }
    }
}
