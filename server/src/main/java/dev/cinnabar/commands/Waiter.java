package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.resp.Arguments;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A blocked command. Only a loop that holds the stripes of all its keys may run it or end it. */
final class Waiter implements Client.State {
    final Client client;
    final Command command;
    final Arguments args;
    final int database;
    final Wait wait;
    final Set<Slice> awaitedKeys = new LinkedHashSet<>();

    /** With those that it only uses, such as BLMOVE's destination. */
    final List<Slice> allKeys = new ArrayList<>();

    boolean ended;

    @Nullable
    Future<?> timeout;

    @Nullable
    Future<?> retry;

    Waiter(Call call, Command command, Wait wait) {
        this.client = call.client();
        this.command = command;
        this.wait = wait;
        database = client.database();
        args = call.args().copy();
        wait.replacedArguments.forEach((index, argument) -> args.get(index).wrap(argument));
        for (int i = 0; i < wait.keyCount; i++) {
            awaitedKeys.add(args.get(wait.firstKey + i));
        }
        allKeys.addAll(awaitedKeys);
        command.forEachKeyIndex(args, index -> allKeys.add(args.get(index)));
    }

    /** Whether serving it takes the roaming token, because holding one of its stripes is not enough. */
    boolean needsToken() {
        return command.isRoaming() || !allKeys.stream().allMatch(allKeys.getFirst()::equals);
    }

    @Override
    public void release(Workspace workspace) {
        workspace.blocking().cancel(this);
    }

    @Override
    public void describe(ClientLine line) {
        line.flag('b');
    }
}
