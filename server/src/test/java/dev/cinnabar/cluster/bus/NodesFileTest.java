package dev.cinnabar.cluster.bus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NodesFileTest {
    private static final String FILE = """
            A 127.0.0.1:7001@17001,one.test,tls-port=0,nodename=one,shard-id=A myself,master - 0 0 1 connected 0-9000 9002 [5->-B]
            C ::1:7003@17003,,tls-port=8003,shard-id=A slave,nofailover A 0 0 1 disconnected
            B 127.0.0.1:7002@17002,,tls-port=0,shard-id=B master,fail - 0 0 3 disconnected 9003-16383
            vars currentEpoch 4 lastVoteEpoch 2
            """.replaceAll("\\bA\\b", "a".repeat(40))
            .replaceAll("\\bB\\b", "b".repeat(40))
            .replaceAll("\\bC\\b", "c".repeat(40));

    private final Random random = new Random(1);

    private String rewritten(String text) {
        return NodesFile.write(NodesFile.read(text, false, random), false);
    }

    @Test
    void writesWhatItReadHoweverThatWasSaved() {
        assertThat(rewritten(FILE)).isEqualTo(FILE);
        assertThat(rewritten("\uFEFF" + FILE.replace("\n", " \r\n\r\n").replace("master", "MASTER")))
                .isEqualTo(FILE);
    }

    @Test
    void namesTheLineAndTheCause() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rewritten(FILE.replace("16383", "16384")))
                .withMessage("line 3: there is no slot 16384");
    }

    @Test
    void refusesOrKeepsAnySpoiltFile() {
        for (int round = 0; round < 3000; round++) {
            StringBuilder text = new StringBuilder(FILE);
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(3), "" + " ,:@-=[]\n09a".charAt(random.nextInt(12)));
            String once;
            try {
                once = rewritten(text.toString());
            } catch (IllegalArgumentException refusal) {
                assertThat(refusal).as("%s", text).hasMessageContaining("line");
                continue;
            }
            assertThat(rewritten(once)).isEqualTo(once);
        }
    }

    @Test
    void slotSetsAgreeWithBitSets() {
        BitSet model = new BitSet();
        SlotSet slots = SlotSet.NONE;
        for (int round = 0; round < 500; round++) {
            int first = random.nextInt(SlotSet.SLOTS);
            int last = Math.min(first + random.nextInt(1 << random.nextInt(12)), SlotSet.SLOTS - 1);
            boolean adds = random.nextBoolean();
            model.set(first, last + 1, adds);
            slots = adds ? slots.plus(SlotSet.range(first, last)) : slots.minus(SlotSet.range(first, last));
            assertThat(slots.size()).isEqualTo(model.cardinality());
            for (int slot : new int[] {Math.max(0, first - 1), first, last, last + 1}) {
                assertThat(slots.contains(slot)).isEqualTo(model.get(slot));
            }
        }
    }
}
