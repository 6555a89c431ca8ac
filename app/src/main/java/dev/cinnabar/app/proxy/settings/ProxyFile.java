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
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;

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
        Node document = compose(file, input).orElseThrow(() -> new ConfigException(file + ": it has no pools"));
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

    /** The library's own messages quote the line, or what it took for a name, and either may hold a password. */
    private static Optional<Node> compose(String file, InputStream input) {
        try {
            return new Compose(LoadSettings.builder().build()).composeInputStream(input);
        } catch (MarkedYamlEngineException e) {
            String problem = e.getProblem()
                    .replaceFirst("(undefined (alias|tag handle)).*", "$1; quote a value that starts with * or !");
            throw new ConfigException(Section.place(file, e.getProblemMark()) + "not YAML: " + problem);
        } catch (YamlEngineException e) {
            throw switch (e.getCause()) {
                case CharacterCodingException _ -> new ConfigException(file + ": it is not UTF-8; save it as that");
                case IOException cause -> new ConfigException("cannot read " + file, cause);
                case null, default -> new ConfigException(file + ": not YAML: " + e.getMessage());
            };
        } catch (StackOverflowError e) {
            throw new ConfigException(file + ": it is nested too deeply");
        }
    }
}
