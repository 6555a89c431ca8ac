package dev.cinnabar.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** Steps that tests of replication share. They work on Cinnabar, Redis and Valkey alike. */
public final class Replicas {
    private Replicas() {}

    /** A field of INFO, or the empty text. */
    public static String info(RespClient server, String name) {
        return server.call("INFO", "replication", "stats", "memory", "clients")
                .text()
                .lines()
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> line.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }

    public static void awaitInfo(RespClient server, String name, Object value) {
        TestServer.await(name + " is " + value, () -> info(server, name).equals(value.toString()));
    }

    public static void follow(RespClient replica, int port) {
        assertThat(replica.call("REPLICAOF", "127.0.0.1", port)).hasToString("+OK");
        awaitInfo(replica, "master_link_status", "up");
    }

    public static void awaitCatchUp(RespClient primary, RespClient replica) {
        TestServer.await(
                "the replica has caught up",
                () -> info(replica, "master_link_status").equals("up")
                        && info(replica, "master_replid").equals(info(primary, "master_replid"))
                        && info(replica, "master_repl_offset").equals(info(primary, "master_repl_offset")));
    }
}
