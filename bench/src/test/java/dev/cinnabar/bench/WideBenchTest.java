package dev.cinnabar.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

final class WideBenchTest {
    @Test
    void aScriptTakesWhatVariesAsArguments() {
        Script script = Script.of("HSET @# f? &value ; HGET @# f? ; GET @other");
        assertThat(script.source())
                .isEqualTo("return{redis.call('HSET',KEYS[1],ARGV[1],ARGV[2]),redis.call('HGET',KEYS[1],ARGV[3]),"
                        + "redis.call('GET',KEYS[2])}");
        assertThat(script.arguments()).isEqualTo("2 @# @other f? &value f?");
    }

    @Test
    void noTwoMixesShareKeys() {
        List<Mix> mixes = Mix.ofAllFamilies();
        assertThat(mixes.stream().map(mix -> mix.stock().prefix())).hasSize(26).doesNotHaveDuplicates();
    }

    @Test
    void theMeanLeavesOutCellsWithoutAPipelineOrAPeer() {
        Mix mix = Mix.ofAllFamilies().getFirst();
        List<Route> routes = List.of(Route.SOCKET, Route.TLS, Route.EMBEDDED, Route.PROXY);
        WideTable table =
                new WideTable(routes.stream().map(route -> Trial.of(mix, route)).toList(), List.of());
        List<WideTable.Cell> cells = table.cells();
        cells.forEach(cell -> cell.ours().addAll(List.of(1.0, 8000.0, 9e9)));
        cells.get(0).theirs().add(1000.0);
        cells.get(1).theirs().add(16_000.0);
        cells.get(2).theirs().add(80.0);
        assertThat(table.toString())
                .contains("| strings | small | 8.00 (8) | 0.50 (8) | 100.00 (8) | - (8) |")
                .contains("Under 1.0: 1 of 3. Geometric mean of the 2 with a pipeline: 2.00.");
    }
}
