package dev.cinnabar.commands;

/** A client as CLIENT LIST and the ACL log show it. Without the roaming token, its counts may be a moment old. */
public final class ClientDescription {
    private ClientDescription() {}

    /** Libraries expect all of these fields, so those for buffers that only Redis has are there, and empty. */
    public static String of(Client client, long nowMillis) {
        Link link = client.link();
        Preferences preferences = client.preferences();
        ClientLine states = withOwnFlags(client);
        Command last = client.lastCommand();
        long parsed = link.parsedQueryBytes();
        long input = Math.max(0, link.queryBytes() - parsed);
        long output = link.outputBytes();
        long queued = states.get("multi-mem", 0);
        return "id=" + client.id() + " addr=" + link.remoteAddress() + " laddr=" + link.localAddress()
                + " fd=-1 name=" + preferences.name
                + " age=" + secondsSince(client.connectedAtMillis(), nowMillis)
                + " idle=" + secondsSince(client.lastActiveMillis(), nowMillis)
                + " flags=" + states.flags() + " db=" + client.database()
                + " sub=" + states.get("sub", 0) + " psub=" + states.get("psub", 0) + " ssub=" + states.get("ssub", 0)
                + " multi=" + states.get("multi", -1) + " watch=" + states.get("watch", 0)
                + " qbuf=" + input + " qbuf-free=0 argv-mem=" + parsed + " multi-mem=" + queued
                + " rbs=0 rbp=0 obl=0 oll=0 omem=" + output + " omem-shared=0 omem-unshared=" + output + " tot-mem="
                + client.memoryBytes()
                + " events=" + (output > 0 ? "rw" : "r") + " cmd=" + (last == null ? "NULL" : last.name())
                + " user=" + client.user().name() + " redir=" + states.get("redir", -1)
                + " resp=" + (client.isResp3() ? 3 : 2)
                + " lib-name=" + preferences.libraryName + " lib-ver=" + preferences.libraryVersion
                + " io-thread=" + link.loopIndex() + totals(client.traffic());
    }

    private static String totals(Traffic traffic) {
        return " tot-net-in=" + traffic.inputBytes + " tot-net-out=" + traffic.outputBytes + " tot-cmds="
                + traffic.commands + " read-events=" + traffic.reads + " avg-pipeline-len-sum="
                + traffic.pipelinedRequests + " avg-pipeline-len-cnt=" + traffic.pipelines;
    }

    private static ClientLine withOwnFlags(Client client) {
        ClientLine line = client.describe();
        if (client.link().isUnixSocket()) {
            line.flag('U');
        }
        if (client.preferences().readsFromReplica) {
            line.flag('r');
        }
        if (client.preferences().noEvict) {
            line.flag('e');
        }
        if (client.preferences().noTouch) {
            line.flag('T');
        }
        return line;
    }

    public static long secondsSince(long millis, long nowMillis) {
        return Math.max(0, nowMillis - millis) / 1000;
    }
}
