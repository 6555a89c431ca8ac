package dev.cinnabar.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.SelfSigned;
import dev.cinnabar.app.client.Ports;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsToolTest {
    @Test
    void checksTheServerAndShowsACertificate(@TempDir Path directory) throws Exception {
        String pem = SelfSigned.write(directory.resolve("both.pem")).toString();
        String port = Integer.toString(Ports.free());
        try (Workbench bench = new Workbench()) {
            bench.start("C", "tls-cert-file", pem, "tls-key-file", pem, "tls-ca-cert-file", pem, "tls-port", port);
            String call = "call 127.0.0.1:" + port + " PING --tls";
            String identity = " --cert " + pem + " --key " + pem;
            assertThat(bench.succeed(call + identity + " --cacert " + pem)).contains("PONG");
            assertThat(bench.succeed(call + identity + " --insecure")).contains("PONG");
            bench.fail(call + identity, "cannot connect");
            bench.fail(call + " --cacert " + pem, port);
            bench.fail(call + " --cacert " + directory.resolve("missing"), "cannot use TLS");
        }
    }
}
