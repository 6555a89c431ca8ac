package dev.cinnabar.bench;

import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.config.Config;
import dev.cinnabar.tls.ClientTls;
import java.io.IOException;
import java.nio.file.Path;

/** A server's certificate that signs itself, and its key. */
record Certificate(Path file, Path key) {
    static Certificate make(Path directory) throws IOException {
        String command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -out tls.crt -keyout tls.key";
        Process openssl = new ProcessBuilder(command.split(" ", -1))
                .directory(directory.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        ToolException.require(openssl.onExit().join().exitValue() == 0, "openssl made no certificate");
        return new Certificate(directory.resolve("tls.crt"), directory.resolve("tls.key"));
    }

    String settings(int port) {
        return "tls-port %d\ntls-cert-file %s\ntls-key-file %s\ntls-auth-clients no\n".formatted(port, file, key);
    }

    Target target(int port) {
        return Servers.target(port, new ClientTls(Config.defaults(), null, true));
    }
}
