import dev.cinnabar.Cinnabar;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Uses each library that the jar carries, and each module that it requires. Its arguments are PEM files. */
class ModularHost {
    void main(String[] files) throws Exception {
        try (var redis = Cinnabar.embedded()
                .set("tls-port", freePort())
                .set("metrics-port", freePort())
                .set("tls-auth-clients", "no")
                .set("tls-cert-file", files[0])
                .set("tls-key-file", files[1])
                .set("tls-key-file-pass", "secret")
                .start()) {
            redis.call("SET", "text", "abc".repeat(100));
            redis.call("RESTORE", "copy", 0, redis.call("DUMP", "text").bytes());
            IO.println(redis.call("DIGEST", "copy")
                    .text()
                    .equals(redis.call("DIGEST", "text").text()));
            IO.println(redis.call("INCRBYFLOAT", "n", "1.25e1"));
            IO.println(redis.call("EVAL", "local n = 0 for i = 1, 1e6 do n = n + 1 end return n", 0));
            IO.println(redis.call("INFO", "everything").text().contains("redis_version"));
        }
        try {
            Class.forName("dev.cinnabar.catalog.Catalog").getMethod("commands").invoke(null);
        } catch (IllegalAccessException closed) {
            IO.println("closed");
        }
    }

    String freePort() throws IOException {
        try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return Integer.toString(probe.getLocalPort());
        }
    }
}
