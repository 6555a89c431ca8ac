package dev.cinnabar.sentinel;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** The fields by which SENTINEL MASTER, REPLICAS and SENTINELS describe an instance, in Redis's order. */
final class Descriptions {
    private final Map<String, Object> fields = new LinkedHashMap<>();
    private final StringJoiner flags = new StringJoiner(",");
    private final Group group;
    private final Clock clock;

    private Descriptions(Group group) {
        this.group = group;
        clock = group.sentinel.clock;
    }

    static Map<String, Object> of(Instance instance) {
        Descriptions description = new Descriptions(instance.group);
        description.common(instance);
        switch (instance) {
            case Peer peer -> description.peer(peer);
            case Member member -> description.member(member);
        }
        return description.fields;
    }

    private void common(Instance instance) {
        boolean primary = instance.equals(group.primary());
        boolean agreed = primary && group.agreement().isReached();
        Failover failover = group.failover();
        Pulse pulse = instance.pulse();
        flag("s_down", instance.isDown());
        flag("o_down", agreed);
        flags.add(instance.type());
        flag("disconnected", !pulse.link.isUp() || (instance instanceof Member member && !member.feed.isSubscribed()));
        fields.put("name", instance.name());
        fields.put("ip", group.sentinel.names.shown(instance.address));
        fields.put("port", instance.address.port());
        fields.put("runid", instance instanceof Member member ? member.report.runId() : instance.name());
        fields.put("flags", flags);
        fields.put("link-pending-commands", pulse.link.pending());
        fields.put("link-refcount", pulse.link.users);
        if (primary && failover != null) {
            fields.put("failover-state", failover.stage().name().toLowerCase(Locale.ROOT));
        }
        fields.put("last-ping-sent", clock.age(pulse.silentSince));
        fields.put("last-ok-ping-reply", clock.age(pulse.answeredWellAt));
        fields.put("last-ping-reply", clock.age(pulse.answeredAt));
        if (instance.isDown()) {
            fields.put("s-down-time", clock.age(instance.downSince));
        }
        if (agreed) {
            fields.put("o-down-time", clock.age(group.agreement().reachedAt));
        }
        fields.put("down-after-milliseconds", group.downAfter());
    }

    private void peer(Peer peer) {
        flag("master_down", peer.findsPrimaryDown);
        fields.put("last-hello-message", clock.age(peer.heardAt));
        fields.put("voted-leader", peer.vote.equals(Vote.NONE) ? "?" : peer.vote.leader());
        fields.put("voted-leader-epoch", peer.vote.epoch());
    }

    private void member(Member member) {
        fields.put("info-refresh", clock.age(member.reportedAt));
        fields.put("role-reported", member.report.role());
        fields.put("role-reported-time", clock.age(member.roleChangedAt));
        if (member.isPrimary) {
            primary();
        } else {
            replica(member);
        }
        flag("script_kill_sent", member.scriptKillSent);
        flag("master_reboot", member.rebootedAt != 0);
    }

    private void primary() {
        Failover failover = group.failover();
        flag("failover_in_progress", failover != null);
        flag("force_failover", failover != null && failover.forced);
        fields.put("config-epoch", group.configEpoch);
        fields.put("num-slaves", group.replicas.size());
        fields.put("num-other-sentinels", group.peers.size());
        for (Option option : List.of(
                Option.QUORUM,
                Option.FAILOVER_TIMEOUT,
                Option.PARALLEL_SYNCS,
                Option.NOTIFICATION_SCRIPT,
                Option.CLIENT_RECONFIG_SCRIPT)) {
            if (!group.options.text(option).isEmpty()) {
                fields.put(option.word, group.options.text(option));
            }
        }
    }

    private void replica(Member replica) {
        Failover failover = group.failover();
        Reconfiguration reconfiguration = failover == null ? null : failover.reconfiguration();
        flag("promoted", failover != null && replica.equals(failover.successor()));
        if (reconfiguration != null && reconfiguration.stageOf(replica) != Reconfiguration.Stage.WAITING) {
            flags.add(reconfiguration.stageOf(replica).flag);
        }
        Report report = replica.report;
        fields.put("master-link-down-time", report.linkDownMillis());
        fields.put("master-link-status", report.linked() ? "ok" : "err");
        fields.put("master-host", report.source().host());
        fields.put("master-port", report.source().port());
        fields.put("slave-priority", report.priority());
        fields.put("slave-repl-offset", report.offset());
        fields.put("replica-announced", report.announced() ? 1 : 0);
    }

    private void flag(String name, boolean applies) {
        if (applies) {
            flags.add(name);
        }
    }
}
