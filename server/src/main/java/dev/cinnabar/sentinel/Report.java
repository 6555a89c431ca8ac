package dev.cinnabar.sentinel;

import dev.cinnabar.net.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a server's INFO says about its place in replication.
 *
 * @param source the server that a replica follows
 * @param linkDownMillis for how long a replica has been without its source; negative if it never had one
 * @param history the id of the stream of writes, of which {@code offset} is the part that the server has
 */
record Report(
        String runId,
        boolean isReplica,
        Address source,
        boolean linked,
        long linkDownMillis,
        long priority,
        boolean announced,
        String history,
        long offset,
        List<Address> replicas) {
    private static final Pattern REPLICA = Pattern.compile("ip=([^,]+),port=(\\d{1,5})\\b");
    private static final Address NOWHERE = new Address("?", 0);
    private static final long DEFAULT_PRIORITY = 100;

    /** What is assumed of a server until it has answered. */
    static Report assumed(boolean isReplica) {
        return new Report("", isReplica, NOWHERE, false, 0, DEFAULT_PRIORITY, true, "", 0, List.of());
    }

    /** A server that turns primary no longer reports its priority, so that is taken from the report before. */
    static Report parse(String info, Report before) {
        Map<String, String> fields = new HashMap<>();
        info.lines().forEach(line -> {
            int colon = line.indexOf(':');
            if (colon > 0) {
                fields.put(line.substring(0, colon), line.substring(colon + 1));
            }
        });
        boolean isReplica = fields.containsKey("role") ? "slave".equals(fields.get("role")) : before.isReplica;
        long port = number(fields, "master_port", 0);
        return new Report(
                fields.getOrDefault("run_id", before.runId),
                isReplica,
                new Address(fields.getOrDefault("master_host", NOWHERE.host()), Names.isPort(port) ? (int) port : 0),
                "up".equals(fields.get("master_link_status")),
                1000L * Math.clamp(number(fields, "master_link_down_since_seconds", 0), -1, Integer.MAX_VALUE),
                number(fields, "slave_priority", before.priority),
                number(fields, "replica_announced", 1) != 0,
                fields.getOrDefault("master_replid", ""),
                number(fields, isReplica ? "slave_repl_offset" : "master_repl_offset", 0),
                replicas(fields));
    }

    private static List<Address> replicas(Map<String, String> fields) {
        List<Address> replicas = new ArrayList<>();
        for (int index = 0; fields.containsKey("slave" + index); index++) {
            Matcher line = REPLICA.matcher(fields.getOrDefault("slave" + index, ""));
            int port = line.lookingAt() ? Integer.parseInt(line.group(2)) : 0;
            if (port != 0 && Names.isPort(port)) { // A backup tool shows as a replica with port 0.
                replicas.add(new Address(line.group(1), port));
            }
        }
        return replicas;
    }

    private static long number(Map<String, String> fields, String name, long otherwise) {
        long number = Option.numberOf(fields.getOrDefault(name, ""));
        return number < -1 ? otherwise : number;
    }

    String role() {
        return isReplica ? "slave" : "master";
    }
}
