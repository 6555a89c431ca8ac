package dev.cinnabar.app.cluster.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.cluster.bus.SlotSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanningTest {
    private static Member node(String id, String host, String slots) {
        return Member.parse("%s %s:1@2 master - 0 0 1 connected %s"
                .formatted(id, host, slots)
                .strip());
    }

    private static Member node(String name, String slots) {
        return node(name, name, slots);
    }

    @Test
    void parsesLinesAndRefusesDamagedOnes() {
        String line = "a ::1:7000@17000,name myself,master - 0 0 1 connected 0-5 9 [9->-b] [10-<-c]";
        Member member = Member.parse(line);
        assertThat(member.address()).isEqualTo(new Address("::1", 7000));
        assertThat(member.busPort()).isEqualTo(17_000);
        assertThat(member.slots()).hasToString("0-5 9");
        assertThat(member.migrating()).isEqualTo(Map.of(9, "b"));
        assertThat(member.importing()).isEqualTo(Map.of(10, "c"));
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            StringBuilder text = new StringBuilder(line);
            text.setCharAt(random.nextInt(line.length()), line.charAt(random.nextInt(line.length())));
            assertThat(catchThrowable(() -> Member.parse(text.toString())))
                    .as("seed %d", seed)
                    .matches(thrown -> thrown == null || thrown instanceof ToolException);
        }
    }

    @Test
    void allocatesTheRangesThatRedisDoes() {
        List<Shard> shards = Allocation.plan(List.of(node("a", ""), node("b", ""), node("c", "")), 0);
        assertThat(shards)
                .map(shard -> shard.primary().slots().toString())
                .containsExactly("0-5460", "5461-10922", "10923-16383");
        assertThat(new Picture(List.of(node("long", ""))).row(shards.get(1).primary()))
                .isEqualTo("b:1     ··········▒██████████▒··········  5462 slots");
    }

    @ParameterizedTest
    @CsvSource({
        "aabbcc, 1",
        "aaabbb, 1",
        "abcabc, 1",
        "aaabbbccc, 2",
        "aaaabbbbcccc, 2",
        "aabbccd, 1",
        "aaabbbcccddd, 3"
    })
    void putsNoTwoNodesOfAShardOnOneHost(String hosts, int replicas) {
        List<Member> nodes = IntStream.range(0, hosts.length())
                .mapToObj(i -> node("n" + i, hosts.substring(i, i + 1), ""))
                .toList();
        List<String> placed = new ArrayList<>();
        for (Shard shard : Allocation.plan(nodes, replicas)) {
            List<Member> group = Stream.concat(Stream.of(shard.primary()), shard.replicas().stream())
                    .toList();
            assertThat(group)
                    .hasSizeGreaterThan(replicas)
                    .map(member -> member.address().host())
                    .doesNotHaveDuplicates();
            group.forEach(member -> placed.add(member.id()));
        }
        assertThat(placed)
                .containsExactlyInAnyOrderElementsOf(
                        nodes.stream().map(Member::id).toList());
    }

    @Test
    void reshardTakesExactlyTheCountInProportion() {
        assertThat(Balance.reshard(
                        List.of(node("a", "0-9 20-29"), node("b", "10-19"), node("c", "")), node("d", ""), 20))
                .map(Move::toString)
                .containsExactly("13 slots (0-9 20-22) from a:1 to d:1", "7 slots (10-16) from b:1 to d:1");
    }

    @Test
    void rebalanceGivesEachItsShareAndThenRests() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<Member> nodes = new ArrayList<>();
            Map<String, Double> weights = new HashMap<>();
            for (SlotSet rest = SlotSet.ALL;
                    !rest.isEmpty();
                    rest = rest.minus(nodes.getLast().slots())) {
                weights.put("n" + nodes.size(), nodes.isEmpty() ? 1 : random.nextInt(4) / 2.0);
                nodes.add(node("n" + nodes.size(), "").with(Slots.lowest(rest, random.nextInt(6000))));
            }
            List<Move> moves = Balance.rebalance(nodes, node -> weights.get(node.id()), 0);
            List<Member> after =
                    nodes.stream().map(node -> Balance.after(moves, node)).toList();
            double sum =
                    weights.values().stream().mapToDouble(Double::doubleValue).sum();
            for (Member node : after) {
                assertThat((double) node.slots().size())
                        .as("seed %d", seed)
                        .isCloseTo(SlotSet.SLOTS * weights.get(node.id()) / sum, within(1.0));
            }
            assertThat(Slots.ofAll(after, Member::slots)).as("seed %d", seed).isEqualTo(SlotSet.ALL);
            assertThat(moves)
                    .as("seed %d", seed)
                    .allMatch(move -> move.slots().minus(move.source().slots()).isEmpty());
            assertThat(Balance.rebalance(after, node -> weights.get(node.id()), 0))
                    .as("seed %d", seed)
                    .isEmpty();
        }
    }

    @Test
    void rebalanceRespectsTheThreshold() {
        List<Member> nodes = List.of(node("a", "0-101"), node("b", "102-199"));
        assertThat(Balance.rebalance(nodes, _ -> 1, 2)).isEmpty();
        assertThat(Balance.rebalance(nodes, _ -> 1, 1.9))
                .map(Move::toString)
                .containsExactly("2 slots (0-1) from a:1 to b:1");
    }

    /** Three nodes' own words about slot 0, and their keys in it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0         |         |         | 500 |
            0 [0->-b] | [0-<-a] |         | 550 | FINISH a b
            0 [0->-b] |         |         | 500 | FINISH a b
            0 [0->-b] | [0-<-a] | [0-<-a] | 555 | FINISH a b, CLOSE c c, RETURN_KEYS c b
            0 [0->-x] |         |         | 500 | CLOSE a a
            0         | [0-<-a] |         | 500 | CLOSE b b
            0         | [0-<-a] |         | 150 | CLOSE b b, RETURN_KEYS b a
            [0->-b]   | 0       |         | 050 | CLOSE a a
            0         | 0       |         | 150 | RELEASE a b, CLAIM b b, RETURN_KEYS a b
            1-9       | 10-99   | 100     | 000 | CLAIM c c
            1-9       | 10-99   | 100     | 120 | CLAIM b b, RETURN_KEYS a b
            """)
    void repairs(String a, String b, String c, String keys, String expected) {
        List<View> views = Stream.of(node("a", orEmpty(a)), node("b", orEmpty(b)), node("c", orEmpty(c)))
                .map(node -> new View(node, List.of(node)))
                .toList();
        List<String> steps = Repairs.plan(
                        new Layout(views, List.of()),
                        SlotSet.of(0),
                        (node, _) -> keys.charAt("abc".indexOf(node.id())) - '0')
                .stream()
                .map(step -> step.action() + " " + step.node().id() + " "
                        + step.other().id())
                .toList();
        assertThat(String.join(", ", steps)).isEqualTo(orEmpty(expected));
    }

    private static String orEmpty(String cell) {
        return cell == null ? "" : cell;
    }
}
