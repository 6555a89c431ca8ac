package dev.cinnabar.app.proxy.settings;

import dev.cinnabar.config.Config;
import java.util.Map;

/** One side's TLS, as values of the server's {@code tls-*} settings, under those names. */
public record TlsOptions(Map<String, String> values) {
    /** Fresh settings, for the server's TLS classes. */
    public Config toConfig() {
        Config config = Config.defaults();
        values.forEach(config::set);
        return config;
    }

    /** Leaves the values out, as one may be a passphrase. */
    @Override
    public String toString() {
        return values.keySet().toString();
    }
}
