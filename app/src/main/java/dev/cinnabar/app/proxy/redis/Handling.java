package dev.cinnabar.app.proxy.redis;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;

/** What the proxy does with a command. All but the exceptions named here follows from the command's declaration. */
enum Handling {
    /** Sent to the one shard of its keys. */
    KEYED,
    /** The same, by a link of the client's own if it may block. */
    BLOCKING,
    /** Split by shard, with the replies merged. */
    SPLIT,
    /** Sent to every shard, with the replies merged. */
    BROADCAST,
    /** Sent to the first shard, as all would say the same. */
    ANYWHERE,
    /** Sent to the shard of its channel. */
    PUBLISH,
    SUBSCRIPTION,
    SCAN,
    TRANSACTION,
    /** Answered by the proxy. */
    LOCAL,
    REFUSED;

    static Handling of(Command command) {
        return switch (command.name()) {
            case "ping", "echo", "quit", "reset", "auth", "hello", "select", "info" -> LOCAL;
            case "client|id", "client|setname", "client|getname", "client|setinfo" -> LOCAL;
            case "multi", "exec", "discard", "watch", "unwatch" -> TRANSACTION;
            case "subscribe", "psubscribe", "ssubscribe" -> SUBSCRIPTION;
            case "unsubscribe", "punsubscribe", "sunsubscribe" -> SUBSCRIPTION;
            case "publish", "spublish" -> PUBLISH;
            case "scan" -> SCAN;
            case "randomkey" -> BROADCAST;
            case "time", "lolwut", "function|list", "function|dump" -> ANYWHERE;
            case "msetex" -> KEYED; // Its NX and XX judge all keys together.
            case "migrate", "restore-asking" -> REFUSED;
            default -> declared(command);
        };
    }

    private static Handling declared(Command command) {
        if (command.has(CommandFlag.ADMIN)) {
            return REFUSED;
        }
        if (command.tips().contains("request_policy:multi_shard")) {
            return SPLIT;
        }
        if (!command.keySpecs().isEmpty()) {
            return command.has(CommandFlag.BLOCKING) ? BLOCKING : KEYED;
        }
        String container = command.name().split("\\|", 2)[0];
        if (container.equals("command")
                || container.equals("pubsub")
                || command.name().endsWith("|help")) {
            return ANYWHERE;
        }
        boolean forAll = command.tips().contains("request_policy:all_shards")
                || command.tips().contains("request_policy:all_nodes");
        return forAll && Merges.canMerge(command) && !container.equals("cluster") ? BROADCAST : REFUSED;
    }
}
