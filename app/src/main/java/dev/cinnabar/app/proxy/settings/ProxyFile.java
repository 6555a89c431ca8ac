package dev.cinnabar.app.proxy.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.config.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the pools of a file. A fault is a {@link ConfigException} that names the line, the pool, the key and the cause. */
public final class ProxyFile {
    private ProxyFile() {}

    public static List<PoolSettings> read(Path file) {
        try (InputStream input = Files.newInputStream(file)) {
            return read(file.toString(), input);
        } catch (IOException e) {
            throw new ConfigException("cannot read " + file, e);
        }
    }

    public static List<PoolSettings> parse(String yaml) {
        return read("text", new ByteArrayInputStream(yaml.getBytes(UTF_8)));
    }

    private static List<PoolSettings> read(String file, InputStream input) {
        Node document = compose(file, input);
        Section root = new Section(file, "", document);
        List<PoolSettings> pools = new ArrayList<>();
        Map<Endpoint, String> listeners = new HashMap<>();
        for (String name : root.keys()) {
            Section section = root.section(name);
            PoolSettings pool = new PoolReader(section).read(name);
            String other = listeners.put(pool.front().listen(), name);
            section.require(other == null, "listen", "pool '" + other + "' has the same address");
            pools.add(pool);
        }
        if (pools.isEmpty()) {
            throw new ConfigException(file + ": it has no pools");
        }
        return List.copyOf(pools);
    }

    /** The library's own messages quote the line, which may hold a password. */
    private static Node compose(String file, InputStream input) {
        Node document;
        try {
            document = new Yaml().compose(new UnicodeReader(input));
        } catch (MarkedYAMLException e) {
            throw new ConfigException(
                    file + ":" + (e.getProblemMark().getLine() + 1) + ": not YAML: " + e.getProblem());
        } catch (YAMLException e) {
            throw switch (e.getCause()) {
                case CharacterCodingException _ -> new ConfigException(file + ": it is not UTF-8; save it as that");
                case IOException cause -> new ConfigException("cannot read " + file, cause);
                case null, default -> new ConfigException(file + ": not YAML: " + e.getMessage());
            };
        }
        if (document == null) {
            throw new ConfigException(file + ": it has no pools");
        }
        return document;
    }
}
