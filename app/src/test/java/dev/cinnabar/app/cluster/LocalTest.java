package dev.cinnabar.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.Main;
import dev.cinnabar.app.client.Terminal;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LocalTest {
    private static final List<String> SERVER = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Path.of("../bin/jvm.options").toAbsolutePath(),
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "server");

    private final StringWriter output = new StringWriter();

    private List<String> printed(String pattern) {
        return Pattern.compile(pattern)
                .matcher(output.toString())
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    @Test
    void runsUntilItsNodesEndAndLeavesNothing() {
        Terminal terminal = new Terminal(Reader.nullReader(), output, output, false);
        CompletableFuture<Integer> status = CompletableFuture.supplyAsync(() ->
                ClusterTool.run(List.of("local", "--port", "0", "--cluster-replicas", "0"), terminal, () -> SERVER));
        try (Workbench bench = new Workbench()) {
            Nodes.await("it is up", () -> status.isDone() || output.toString().contains("Ctrl-C"));
            assertThat(printed("(\\S+) is process")).as(output.toString()).hasSize(3);
            bench.succeed("check " + printed("(\\S+) is process").getFirst());
        } finally {
            printed("process (\\d+)")
                    .forEach(pid -> ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroyForcibly));
        }
        assertThat(status.join()).isZero();
        assertThat(Path.of(printed("nodes in (.+)").getFirst())).doesNotExist();
    }

    @Test
    void nodesThatAreSlowToStartShareNoPort() throws IOException {
        List<String> ports = new ArrayList<>();
        try (LocalNodes local = new LocalNodes()) {
            for (int index = 0; index < 200; index++) {
                Path settings = local.start(List.of("true"), 0).home().resolve("redis.conf");
                Files.readAllLines(settings).stream()
                        .filter(line -> line.contains("port "))
                        .forEach(line -> ports.add(line.replaceAll("\\D", "")));
            }
        }
        assertThat(ports).hasSize(400).doesNotHaveDuplicates();
    }
}
