package dev.cinnabar.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cinnabar.app.client.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The commands that start a server, its cluster tool and its proxy. */
record Product(List<String> server, List<String> tool, List<String> proxy) {
    static Product cinnabar(String launcher) {
        String path = Path.of(launcher).toAbsolutePath().toString();
        return new Product(List.of(path, "server"), List.of(path, "cluster"), List.of(path, "proxy"));
    }

    /** Its {@code redis-cli} must be in the same folder. Its proxy is twemproxy, from the PATH. */
    static Product redis(String server) {
        Path path = Path.of(server).toAbsolutePath();
        return new Product(
                List.of(path.toString()),
                List.of(path.resolveSibling("redis-cli").toString(), "--cluster"),
                List.of("nutcracker"));
    }

    /** For a benchmark that takes nothing else: Cinnabar, then Redis. Exits if the arguments are not their paths. */
    static List<Product> both(Class<?> benchmark, String[] arguments) {
        if (arguments.length != 2) {
            System.err.printf("""
                    Usage: java -cp cinnabar-bench.jar %s CINNABAR REDIS_SERVER
                      CINNABAR      the path of bin/cinnabar
                      REDIS_SERVER  the path of redis-server, which has redis-cli beside it
                    """, benchmark.getName());
            System.exit(2);
        }
        return List.of(cinnabar(arguments[0]), redis(arguments[1]));
    }

    void runTool(String arguments) throws IOException {
        List<String> command = new ArrayList<>(tool);
        command.addAll(List.of(arguments.split(" ", -1)));
        command.add("--cluster-yes");
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new ToolException(command + " failed: " + output.substring(Math.max(output.length() - 500, 0)));
        }
    }

    /** On the first core. Returns its port. */
    int startProxy(Servers servers, boolean redis, List<Integer> shards) throws IOException {
        int port = Servers.freePort();
        StringBuilder pool = new StringBuilder(
                "bench:\n  listen: 127.0.0.1:" + port + "\n  redis: " + redis + "\n  timeout: 5000\n  servers:\n");
        shards.forEach(shard -> pool.append("   - 127.0.0.1:" + shard + ":1 shard" + shards.indexOf(shard) + "\n"));
        String file = Files.writeString(servers.directory().resolve(port + ".yml"), pool)
                .toString();
        List<String> command = new ArrayList<>(proxy);
        command.addAll(List.of("-c", file, "-o", file + ".log", "-p", file + ".pid"));
        command.addAll(List.of("-a", "127.0.0.1", "-s", Integer.toString(Servers.freePort())));
        servers.start(port, Servers.onFirstCore(command));
        return port;
    }

    /** Returns the ports: three primaries in the order of their slots, then any replicas. */
    List<Integer> startCluster(Servers servers, int replicasEach, String settings) throws IOException {
        List<Integer> ports = new ArrayList<>();
        StringBuilder create = new StringBuilder("create");
        while (ports.size() < 3 * (1 + replicasEach)) {
            String node = "cluster-enabled yes\nsave \"\"\nappendonly no\ncluster-port " + Servers.freePort();
            ports.add(servers.launch(server, node + "\n" + settings, List.of()));
            create.append(" 127.0.0.1:").append(ports.getLast());
        }
        runTool(create + " --cluster-replicas " + replicasEach);
        for (int port : ports) {
            Servers.await(
                    "the cluster serves",
                    () -> Servers.ask(port, "CLUSTER INFO").contains("cluster_state:ok"));
        }
        return ports;
    }
}
