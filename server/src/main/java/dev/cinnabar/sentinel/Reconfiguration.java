package dev.cinnabar.sentinel;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Points the other replicas at a promoted one, {@code parallel-syncs} at a time. */
final class Reconfiguration {
    enum Stage {
        WAITING(""),
        SENT("reconf_sent"),
        SYNCING("reconf_inprog"),
        DONE("reconf_done");

        final String flag;

        Stage(String flag) {
            this.flag = flag;
        }
    }

    private final Group group;
    private final Member promoted;
    private final Map<Member, Stage> stages = new HashMap<>();

    Reconfiguration(Member promoted) {
        this.promoted = promoted;
        group = promoted.group;
    }

    Stage stageOf(Member replica) {
        return stages.getOrDefault(replica, Stage.WAITING);
    }

    /** Returns true once every replica is done or down. */
    boolean advance() {
        List<Member> replicas = others();
        replicas.forEach(this::observe);
        long busy = replicas.stream().filter(this::isBusy).count();
        for (Member replica : replicas) {
            if (busy < group.options.number(Option.PARALLEL_SYNCS)
                    && stageOf(replica) == Stage.WAITING
                    && !replica.isDown()
                    && replica.follow(promoted)) {
                enter(replica, Stage.SENT, "+slave-reconf-sent");
                busy++;
            }
        }
        return replicas.stream().allMatch(replica -> stageOf(replica) == Stage.DONE || replica.isDown());
    }

    void poll() {
        others().stream().filter(this::isBusy).forEach(Member::refresh);
    }

    /** When time is up, all that still wait are told at once. */
    void hurry() {
        for (Member replica : others()) {
            if (stageOf(replica) == Stage.WAITING && replica.follow(promoted)) {
                enter(replica, Stage.SENT, "+slave-reconf-sent-be");
            }
        }
    }

    private List<Member> others() {
        return group.replicas.stream()
                .filter(replica -> !replica.equals(promoted))
                .toList();
    }

    private boolean isBusy(Member replica) {
        return !replica.isDown() && (stageOf(replica) == Stage.SENT || stageOf(replica) == Stage.SYNCING);
    }

    private void observe(Member replica) {
        if (stageOf(replica) == Stage.SENT && replica.follows(promoted)) {
            enter(replica, Stage.SYNCING, "+slave-reconf-inprog");
        }
        if (stageOf(replica) == Stage.SYNCING && replica.report.linked()) {
            enter(replica, Stage.DONE, "+slave-reconf-done");
        }
        if (stageOf(replica) == Stage.SENT
                && replica.clock.since(replica.repointedAt) > group.sentinel.period(Option.SLAVE_RECONF_TIMEOUT)) {
            enter(replica, Stage.DONE, "-slave-reconf-sent-timeout");
        }
    }

    private void enter(Member replica, Stage stage, String event) {
        stages.put(replica, stage);
        replica.note(event);
    }
}
