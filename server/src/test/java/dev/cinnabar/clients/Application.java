package dev.cinnabar.clients;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.testing.RealRedis;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A program in a folder of {@code src/test}, which works on the loopback port that {@code REDIS_PORT} names and prints
 * its findings. With {@code -Don.redis=true} it runs on real Redis instead, which shows whether a test itself is right.
 */
record Application(String folder, List<String> command) {
    private static final int PATIENCE_SECONDS = 90;
    private static final Pattern ERROR_COUNT = Pattern.compile("errorstat_(\\S+):count=(\\d+)");

    /** @param errors how many error replies the server gave, by their first word */
    record Outcome(List<String> lines, Map<String, Integer> errors) {}

    Application(String folder, String... command) {
        this(folder, List.of(command));
    }

    /** Runs it on a new server. It has to end by itself, and with success. */
    Outcome run(Path scratch) throws IOException, InterruptedException {
        if (Boolean.getBoolean("on.redis")) {
            try (RealRedis redis = RealRedis.start()) {
                return runOn(redis.port(), scratch);
            }
        }
        try (TestServer server = new TestServer()) {
            return runOn(server.port(), scratch);
        }
    }

    private Outcome runOn(int port, Path scratch) throws IOException, InterruptedException {
        Path output = scratch.resolve("output");
        Path log = scratch.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(Path.of("src/test", folder).toFile())
                .redirectOutput(output.toFile())
                .redirectError(log.toFile());
        builder.environment().put("REDIS_PORT", Integer.toString(port));
        Process process = builder.start();
        try {
            assertThat(process.waitFor(PATIENCE_SECONDS, SECONDS) && process.exitValue() == 0)
                    .as("it has ended well, after:%n%s%n%s", Files.readString(output), endOf(log))
                    .isTrue();
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        return new Outcome(Files.readAllLines(output), errorsOf(port));
    }

    private static String endOf(Path log) throws IOException {
        String text = Files.readString(log, ISO_8859_1);
        return text.substring(Math.max(0, text.length() - 4000));
    }

    private static Map<String, Integer> errorsOf(int port) {
        try (RespClient client = new RespClient(port)) {
            return ERROR_COUNT
                    .matcher(client.ask("INFO errorstats"))
                    .results()
                    .collect(toMap(line -> line.group(1), line -> Integer.valueOf(line.group(2))));
        }
    }
}
