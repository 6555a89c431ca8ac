package dev.cinnabar.app.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** A run of a program in this process. Its input and output have one character for each byte. */
public record Outcome(int status, String output, String errors) {
    public static Outcome of(Function<Streams, Program> program, List<String> arguments, String input) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        Streams streams = new Streams(new ByteArrayInputStream(input.getBytes(ISO_8859_1)), output, errors, false);
        int status = program.apply(streams).run(arguments);
        return new Outcome(status, output.toString(ISO_8859_1), errors.toString(UTF_8));
    }

    public static Target target(int port) {
        return new Target(new Dialer(new Login(null, null), null, Duration.ZERO), new Address("127.0.0.1", port), 0);
    }

    public static Connection connect(int port) {
        return target(port).connect();
    }

    /** Returns the output. */
    public String succeeded() {
        assertThat(status).as("%s", this).isZero();
        return output;
    }

    public void failedWith(String error) {
        assertThat(status).as("%s", this).isPositive();
        assertThat(errors).hasLineCount(1).startsWith("cinnabar: ").contains(error);
    }
}
