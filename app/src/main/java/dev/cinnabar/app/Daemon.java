package dev.cinnabar.app;

import dev.cinnabar.config.ConfigException;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code daemonize}. A JVM cannot fork, so it starts another with the same options, arguments and input, and passes on
 * what that writes to standard error. A zero byte there says that it listens, and the first JVM may exit.
 */
final class Daemon {
    private static final String MARK = "cinnabar.daemon";
    private static final int LISTENING = 0;

    /** Keeps what is read, as the second JVM needs the settings from standard input too. */
    static final class RecordedInput extends FilterInputStream {
        private final ByteArrayOutputStream record = new ByteArrayOutputStream();

        RecordedInput(InputStream input) {
            super(input);
        }

        @Override
        public byte[] readNBytes(int most) throws IOException {
            byte[] bytes = in.readNBytes(most);
            record.writeBytes(bytes);
            return bytes;
        }
    }

    private Daemon() {}

    /** Whether this is the second JVM. */
    static boolean isThisProcess() {
        return Boolean.getBoolean(MARK);
    }

    /** Runs a server on a JVM like this one, with further options for that. */
    static List<String> serverCommand(String... jvmOptions) {
        return command("server", jvmOptions);
    }

    private static List<String> command(String program, String... jvmOptions) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), program));
        return command;
    }

    /** Returns 0 once the daemon listens, or its status if it exits before. */
    static int launch(String program, List<String> arguments, RecordedInput input) {
        List<String> command = new ArrayList<>(command(program, "-D" + MARK + "=true"));
        command.addAll(arguments);
        try {
            Process daemon = new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (OutputStream settings = daemon.getOutputStream()) {
                input.record.writeTo(settings);
            }
            return relayUntilListening(daemon.getErrorStream())
                    ? 0
                    : daemon.onExit().join().exitValue();
        } catch (IOException e) {
            throw new ConfigException("daemonize: could not start a second process", e);
        }
    }

    /** For the second JVM, once it listens. */
    static void detach() {
        Libc.startSession();
        System.err.write(LISTENING);
        System.err.close();
    }

    private static boolean relayUntilListening(InputStream errors) throws IOException {
        int next = errors.read();
        for (; next > LISTENING; next = errors.read()) {
            System.err.write(next);
        }
        System.err.flush();
        return next == LISTENING;
    }
}
