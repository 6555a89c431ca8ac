package dev.cinnabar.cluster;

/** Why a node does not serve a request, as told to a client and to a script. */
enum Refusal {
    CROSS_SLOT(
            "CROSSSLOT Keys in request don't hash to the same slot",
            "ERR Command '%s' in script attempted to access keys that don't hash to the same slot"),
    UNSERVED("CLUSTERDOWN Hash slot not served", "ERR Script attempted to access a slot not served"),
    DOWN("CLUSTERDOWN The cluster is down", "ERR Script attempted to execute a command while the cluster is down"),
    DOWN_FOR_WRITES(
            "CLUSTERDOWN The cluster is down and only accepts read commands",
            "ERR Script attempted to execute a write command while the cluster is down and readonly"),
    HALF_MOVED(
            "TRYAGAIN Multiple keys request during rehashing of slot",
            "ERR Unable to execute multiple keys command '%s' in script because undeclared keys were accessed during"
                    + " rehashing of the slot"),
    MOVED("MOVED", "ERR Script attempted to access a non local key in a cluster node"),
    ASK("ASK", "ERR Script attempted to access a non local key in a cluster node");

    /** For a redirection, only its code. */
    final String toClient;

    private final String toScript;

    Refusal(String toClient, String toScript) {
        this.toClient = toClient;
        this.toScript = toScript;
    }

    String toScript(String command) {
        return toScript.replace("%s", command);
    }
}
