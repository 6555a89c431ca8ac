package dev.cinnabar.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.app.client.Reply;
import dev.cinnabar.bytes.Slice;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClusterToolTest {
    @AutoClose
    private final Workbench bench = new Workbench();

    @Test
    void createsOnlyWhenToldTo() {
        bench.start("CCCCCC");
        String create = "create #0 #1 #2 #3 #4 #5 --cluster-replicas 1";
        assertThat(bench.fail(create, "give --cluster-yes")).contains("5462 slots, replica " + bench.self(4));
        assertThat(bench.run(create, "no\n").errors()).contains("nothing was changed");
        bench.fail("create #0 #1 #2 #3 --cluster-replicas 1", "takes 6 nodes, not 4");
        bench.fail("create #0 #1 #1", "named twice");

        assertThat(bench.run(create, "yes\n").status()).isZero();
        assertThat(bench.self(4).primaryId()).isEqualTo(bench.self(1).id());
        assertThat(bench.ask(0, "SET b 1")).isEqualTo("OK");
        assertThat(bench.succeed("info 127.0.0.1 " + bench.self(5).address().port()))
                .contains("5461 slots, 1 key, 1 replica");
        bench.fail(create, "already belongs to a cluster");

        assertThat(bench.succeed("call #0 ECHO -1 --cluster-only-replicas"))
                .hasLineCount(3)
                .contains(bench.self(3) + ": -1");
        assertThat(bench.fail("call #0 NOSUCH", "it failed on")).hasLineCount(6).contains("unknown command");
        bench.succeed("set-timeout #0 12345");
        assertThat(bench.ask(5, "CONFIG GET cluster-node-timeout")).endsWith("12345");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void growsAndShrinks(boolean atomically) {
        growAndShrink("CCCCC", atomically);
    }

    @Tag("peer")
    @ParameterizedTest
    @CsvSource({"CRCRC, true", "RCRCR, false"})
    void growsAndShrinksAmongRedis(String kinds, boolean atomically) {
        growAndShrink(kinds, atomically);
    }

    private void growAndShrink(String kinds, boolean atomically) {
        String how = atomically ? "" : " --cluster-key-by-key --cluster-pipeline 3";
        bench.start(kinds).createCluster(3);
        bench.at(0).call("FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('f', function() return 7 end)");
        bench.succeed("add-node #3 #0");
        assertThat(bench.ask(3, "FCALL f 0")).isEqualTo("7");
        bench.succeed("add-node #4 #1 --cluster-slave --cluster-master-id #3");

        assertThat(bench.succeed(
                        "reshard #0 --cluster-from all --cluster-to #3 --cluster-slots 400 --cluster-yes" + how))
                .contains(atomically ? "atomically" : "key by key");
        assertThat(bench.self(3).slots().size()).isEqualTo(400);
        bench.assertIntact();
        bench.fail("del-node #0 #3", "still has 400 slots");

        bench.succeed("rebalance #0 --cluster-weight #3=0 --cluster-simulate");
        assertThat(bench.self(3).slots().size()).isEqualTo(400);
        bench.succeed("rebalance #0 --cluster-weight #3=0" + how);
        assertThat(bench.succeed("rebalance #0")).contains("Nothing to move");
        bench.succeed("del-node #0 " + bench.self(3).id());
        assertThat(bench.ask(0, "CLUSTER NODES")).hasLineCount(4);
        assertThat(bench.ask(3, "CLUSTER NODES")).hasLineCount(1);
        bench.assertIntact();
    }

    @Test
    void reshardAsksForWhatIsMissing() {
        bench.start("CCC").createCluster(3);
        String answers =
                String.join("\n", "10", bench.self(2).id(), bench.self(0).id().substring(0, 12), "done", "yes");
        assertThat(bench.run("reshard #0", answers).errors()).isEmpty();
        assertThat(bench.self(2).slots()).hasToString("0-9 10923-16383");
        bench.fail("reshard #0 --cluster-from #1 --cluster-to #0 --cluster-slots 6000", "the sources have 5462");
        bench.fail("reshard #0 --cluster-from #0 --cluster-to #0 --cluster-slots 1", "both a source and the target");
        bench.fail("reshard #0 --cluster-from all --cluster-to zz --cluster-slots 1", "no node 'zz'");
    }

    @Test
    void fixes() {
        fix("CCC");
    }

    @Tag("peer")
    @Test
    void fixesAmongRedis() {
        fix("CRR");
    }

    /** The tags 3, 2 and 0 have the slots 1584, 5649 and 13907: one on each node. */
    private void fix(String kinds) {
        bench.start(kinds).createCluster(3);
        interruptMove(0, 1, 1584, "{3}0");
        interruptMove(1, 2, 5649, "{2}0");
        bench.ask(1, "CLUSTER SETSLOT 5649 STABLE");
        interruptMove(2, 0, 13907, "{0}0");
        bench.ask(2, "CLUSTER SETSLOT 13907 STABLE");
        bench.ask(0, "CLUSTER SETSLOT 13907 STABLE");
        bench.ask(1, "CLUSTER DELSLOTSRANGE 6000 6999");
        assertThat(bench.fail("check #1 --cluster-search-multiple-owners", "try 'cinnabar cluster fix'"))
                .contains("unfinished move of slot 1584", "serves 1000 slots (6000-6999)", "holds keys in", "13907");
        bench.fail("rebalance #0", "see 'cinnabar cluster check'");
        bench.fail("fix #0", "give --cluster-yes");

        bench.succeed("fix #0 --cluster-yes --cluster-search-multiple-owners");
        assertThat(bench.self(1).slots().contains(1584)).isTrue();
        bench.assertIntact();
    }

    private void interruptMove(int from, int to, int slot, String key) {
        bench.ask(to, "CLUSTER SETSLOT " + slot + " IMPORTING $" + from);
        bench.ask(from, "CLUSTER SETSLOT " + slot + " MIGRATING $" + to);
        assertThat(bench.ask(
                        from, "MIGRATE 127.0.0.1 " + bench.self(to).address().port() + " " + key + " 0 60000"))
                .isEqualTo("OK");
    }

    @Test
    void takesAnAbsentPrimarysSlotsOnlyWhenToldTo() {
        bench.start("CCC").createCluster(3);
        bench.stop(2);
        assertThat(bench.fail("check #0", "1 problem")).contains("is out of reach");
        bench.fail("fix #0 --cluster-yes", "may hold keys");
        bench.succeed("fix #0 --cluster-yes --cluster-fix-with-unreachable-masters");
        bench.succeed("del-node #0 #2");
        assertThat(bench.succeed("check #1")).doesNotContain("out of reach");
    }

    @Test
    void imports() {
        bench.start("CCCS").succeed("create #0 #1 #2 --cluster-yes");
        bench.at(3)
                .callAll(Workbench.keys().stream()
                        .map(key -> List.of("SET", key, key))
                        .toList());
        bench.fail("import #0 --cluster-from #1", "is a cluster node itself");
        bench.succeed("import #0 --cluster-from #3 --cluster-copy");
        bench.assertIntact();
        bench.fail("import #0 --cluster-from #3", "--cluster-replace");
        assertThat(bench.at(3).call("DBSIZE").number()).isEqualTo(Workbench.KEYS);

        Reply binary = new Reply.Bulk(Slice.of(new byte[] {'{', '3', '}', -1, 0}));
        bench.at(3).call("SET", binary, "v");
        bench.succeed("import #0 --cluster-from #3 --cluster-replace");
        assertThat(bench.ask(3, "DBSIZE")).isEqualTo("0");
        assertThat(bench.at(0).call("GET", binary).text()).isEqualTo("v");
    }

    @Test
    void logsInAndHasNodesLogIn() {
        bench.start("CCC", "requirepass", "@secret");
        bench.fail("create #0 #1 #2 --cluster-yes", "NOAUTH");
        bench.fail("create #0 #1 #2 --cluster-yes -a wrong", "WRONGPASS");
        bench.succeed("-a @secret create #0 #1 #2 --cluster-yes");
        bench.succeed("call #0 -a @secret ACL SETUSER admin on >word ~* +@all");
        bench.ask(0, "AUTH @secret");
        bench.ask(0, "SET {06S} in-slot-0");
        bench.succeed(
                "reshard #0 --user admin --pass word --cluster-from #0 --cluster-to #1 --cluster-slots 1 --cluster-yes --cluster-key-by-key");
        bench.ask(1, "AUTH @secret");
        assertThat(bench.ask(1, "GET {06S}")).isEqualTo("in-slot-0");
    }

    @Test
    void explainsMistakes() {
        bench.start("S");
        bench.fail("check #0", "cluster support disabled");
        bench.fail("check nonsense", "not an address");
        bench.fail("check", "try 'cinnabar cluster check --help'");
        bench.fail("nosuch", "try 'cinnabar cluster --help'");
        bench.fail("check #0 --cacert file", "only with --tls");
        bench.fail("check #0 --user me", "needs a password");
        bench.fail("local --primaries 2", "needs 3 primaries");
        assertThat(bench.succeed("--help")).contains("rebalance", "local");
        assertThat(bench.succeed("reshard --help")).contains("--cluster-slots", "--cluster-pipeline", "--tls");
    }
}
