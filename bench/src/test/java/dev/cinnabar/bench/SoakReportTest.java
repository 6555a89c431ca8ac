package dev.cinnabar.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class SoakReportTest {
    private static final String SHORT = "[1.2s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->4M(15M) 0.812ms\n";
    private static final String LONG = "[2.3s][info][gc] GC(1) Pause Full (System.gc()) 12M->6M(15M) 5.001ms\n";

    @Test
    void memoryMayRiseAtFirstButNotAtLast() {
        assertThat(passes(report -> report.levelsOff("", List.of(100., 300., 400., 400., 404., 404.))))
                .isTrue();
        assertThat(passes(report -> report.levelsOff("", List.of(400., 400., 400., 400., 416., 416.))))
                .isFalse();
    }

    @Test
    void oneLongPauseFails() {
        assertThat(passes(report -> report.pausesAreShort("", GcLog.parse(SHORT))))
                .isTrue();
        assertThat(passes(report -> report.pausesAreShort("", GcLog.parse(SHORT + LONG + SHORT))))
                .isFalse();
        assertThat(passes(report -> report.pausesAreShort("", GcLog.parse("in another format"))))
                .isFalse();
    }

    @Test
    void pausesAreToldApartByKind() {
        GcLog log =
                GcLog.parse(SHORT + SHORT + "[3.0s][info][gc] GC(2) Pause Final Mark (unload classes) 0.1ms\n" + LONG);
        assertThat(log.pauses())
                .extracting(GcLog.Pause::kind)
                .endsWith("Young (Allocation Failure)", "Final Mark (unload classes)", "Full (System.gc())");
        assertThat(log.heapMegabytes()).isEqualTo(6);
    }

    @Test
    void whatNeverHappenedOrWasNotCountedFails() {
        assertThat(passes(report -> report.happened("", 1))).isTrue();
        assertThat(passes(report -> report.happened("", 0))).isFalse();
        assertThat(passes(report -> report.happened("", Double.NaN))).isFalse();
    }

    @Test
    void anErrorFails() {
        assertThat(passes(report -> report.noErrors(Map.of()))).isTrue();
        assertThat(passes(report -> report.noErrors(Map.of("OOM", 1L)))).isFalse();
    }

    @Test
    void copiesMustBeEqualAndNotEmpty() {
        Contents none = new Contents(Map.of());
        Contents one = new Contents(Map.of("0/a", 1L));
        assertThat(passes(report -> report.equal("", one, one))).isTrue();
        assertThat(passes(report -> report.equal("", none, one))).isFalse();
        assertThat(passes(report -> report.equal("", none, none))).isFalse();
    }

    private static boolean passes(Consumer<SoakReport> finding) {
        SoakReport report = new SoakReport();
        finding.accept(report);
        report.happened("a later success", 1);
        return report.passed();
    }
}
