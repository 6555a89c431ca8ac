package dev.cinnabar.app.cluster;

import dev.cinnabar.app.cluster.plan.Layout;
import dev.cinnabar.app.cluster.plan.Move;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Carries out moves, each in the best way that its two nodes share. */
final class Relocation {
    @Mixin
    final MoveOptions options = new MoveOptions();

    @Option(names = "--cluster-key-by-key", description = "Use MIGRATE even where atomic migration is possible.")
    boolean keyByKey;

    void carryOut(List<Move> moves, Layout layout, Nodes nodes, Report report) {
        KeyMover keyMover = new KeyMover(nodes, layout, options);
        AtomicMover atomicMover = new AtomicMover(nodes);
        int total = moves.stream().mapToInt(move -> move.slots().size()).sum();
        AtomicInteger done = new AtomicInteger();
        IntConsumer progress = slots -> report.terminal().showProgress(done.addAndGet(slots), total, "slots");
        for (Move move : moves) {
            boolean atomically = !keyByKey && atomicMover.worksOn(move.source()) && atomicMover.worksOn(move.target());
            report.say("Moving " + move + (atomically ? ", atomically" : ", key by key"));
            progress.accept(0);
            if (atomically) {
                atomicMover.moveSlots(move, Duration.ofMillis(options.timeoutMillis), progress);
            } else {
                keyMover.moveSlots(move, progress);
            }
        }
        nodes.awaitAgreement(layout.members());
        report.say("Moved " + Report.count(total, "slot") + ".");
    }
}
