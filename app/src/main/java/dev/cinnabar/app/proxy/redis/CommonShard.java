package dev.cinnabar.app.proxy.redis;

import dev.cinnabar.app.proxy.core.Lane;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.commands.UsedKeys;
import dev.cinnabar.resp.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the one shard that some keys are on. One client uses it again and again. */
final class CommonShard implements UsedKeys.Test {
    static final int SEVERAL = -2;
    static final String ERROR = "CROSSSLOT Keys in request are not on the same shard; give them a common hash tag";

    private final Lane lane;
    private int shard = Request.NO_SHARD;

    CommonShard(Lane lane) {
        this.lane = lane;
    }

    /** The shard of the command's keys, or {@link Request#NO_SHARD} if there are none, or {@link #SEVERAL}. */
    int of(Command command, Arguments args) {
        shard = Request.NO_SHARD;
        command.usedKeys().firstFailing(args, this);
        return shard;
    }

    int of(List<Slice> keys) {
        shard = Request.NO_SHARD;
        for (int i = 0; i < keys.size() && shard != SEVERAL; i++) {
            passes(keys.get(i), Set.of());
        }
        return shard;
    }

    @Override
    public boolean passes(Slice key, Set<KeyUse> uses) {
        int its = lane.router().shardOf(key);
        shard = shard == Request.NO_SHARD || shard == its ? its : SEVERAL;
        return shard != SEVERAL;
    }

    static List<Slice> copyKeys(Command command, Arguments args) {
        List<Slice> keys = new ArrayList<>();
        command.usedKeys().firstFailing(args, (key, _) -> keys.add(key.copy()));
        return keys;
    }
}
