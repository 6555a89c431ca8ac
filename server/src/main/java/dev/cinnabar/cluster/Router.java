package dev.cinnabar.cluster;

import dev.cinnabar.commands.Admission;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Intent;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.Settings;
import org.jspecify.annotations.Nullable;

/** The gate that turns away, under one {@link Routing}, the requests whose keys this node does not serve. */
final class Router implements Admission.Gate {
    private final Routing routing;
    private final Config config;
    private final RequestKeys[] toolByLoop;

    Router(Routing routing, Config config, RequestKeys[] toolByLoop) {
        this.routing = routing;
        this.config = config;
        this.toolByLoop = toolByLoop;
    }

    @Override
    public @Nullable String refusal(Intent intent) {
        int slot = keysOf(intent).slotOf(intent);
        boolean fromScript = intent.origin() != Intent.Origin.CLIENT;
        if (slot == RequestKeys.NO_SLOT || (slot >= 0 && routing.isSettled(slot) && !fromScript)) {
            return null;
        }
        String refusal = explain(judge(intent, slot), intent, slot);
        if (refusal != null || !fromScript) {
            return refusal;
        }
        return intent.keepsToOneSlot(slot)
                ? refusalUnderLocks(intent)
                : "ERR Script attempted to access keys that do not hash to the same slot";
    }

    @Override
    public boolean looksAtKeys() {
        return routing.hasOpenSlots();
    }

    /** While a slot moves, each of its keys is served where it is. MIGRATE always runs, as it does the moving. */
    @Override
    public @Nullable String refusalUnderLocks(Intent intent) {
        int slot = keysOf(intent).slotOf(intent);
        boolean leaving = slot >= 0 && routing.migratingTo(slot) != null;
        boolean arriving = slot >= 0 && routing.isImporting(slot);
        if (!(leaving || arriving) || isMigrate(intent)) {
            return null;
        }
        RequestKeys.Presence keys = keysOf(intent).presence(intent);
        if (!keys.someMissing()) {
            return null;
        }
        Refusal onSource = keys.someHere() ? Refusal.HALF_MOVED : Refusal.ASK;
        return explain(leaving ? onSource : keys.several() ? Refusal.HALF_MOVED : null, intent, slot);
    }

    /** The error for a client that waits on keys of this slot, if it must stop. */
    @Nullable
    String refusalForWaiter(Client client, int slot, boolean writes) {
        Routing.Destination owner = routing.owner(slot);
        if (!routing.isUp || owner == null) {
            return (routing.isUp ? Refusal.UNSERVED : Refusal.DOWN).toClient;
        }
        boolean served = routing.isMine(slot) || routing.isImporting(slot) || (!writes && readsHere(client, slot));
        return served ? null : new Endpoints(config, client).redirection(Refusal.MOVED.toClient, slot, owner);
    }

    private @Nullable Refusal judge(Intent intent, int slot) {
        if (slot == RequestKeys.SEVERAL_SLOTS) {
            return Refusal.CROSS_SLOT;
        } else if (routing.owner(slot) == null) {
            return Refusal.UNSERVED;
        }
        boolean toChannel = intent.command().has(CommandFlag.PUBSUB);
        boolean writes = intent.anyHas(CommandFlag.WRITE);
        if (!routing.isUp
                && !config.get(toChannel ? Settings.CLUSTER.shardMessagesWhenDown : Settings.CLUSTER.readsWhenDown)) {
            return Refusal.DOWN;
        } else if (!routing.isUp && writes) {
            return Refusal.DOWN_FOR_WRITES;
        }
        boolean asks =
                intent.client().preferences().asking || intent.command().has(CommandFlag.ASKING) || isMigrate(intent);
        boolean served = routing.isMine(slot)
                || (asks && routing.isImporting(slot))
                || (toChannel ? routing.shardSlots.contains(slot) : (!writes && readsHere(intent.client(), slot)));
        return served ? null : Refusal.MOVED;
    }

    private boolean readsHere(Client client, int slot) {
        return client.preferences().readsFromReplica && routing.shardSlots.contains(slot);
    }

    private @Nullable String explain(@Nullable Refusal refusal, Intent intent, int slot) {
        if (refusal == null) {
            return null;
        } else if (intent.origin() != Intent.Origin.CLIENT) {
            return refusal.toScript(intent.command().name());
        }
        Routing.Destination destination = switch (refusal) {
            case MOVED -> routing.owner(slot);
            case ASK -> routing.migratingTo(slot);
            default -> null;
        };
        return destination == null
                ? refusal.toClient
                : new Endpoints(config, intent.client()).redirection(refusal.toClient, slot, destination);
    }

    private RequestKeys keysOf(Intent intent) {
        return toolByLoop[intent.workspace().loop().index()];
    }

    private static boolean isMigrate(Intent intent) {
        return intent.command().name().equals("migrate");
    }
}
