package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.app.client.ToolException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a class of this class path in a JVM of its own. */
final class FreshJvm {
    private FreshJvm() {}

    /** Returns all that it printed. Throws unless its status is 0. */
    static String run(List<String> flags, Class<?> program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new ToolException(program.getSimpleName() + " failed: " + output);
        }
        return output;
    }
}
