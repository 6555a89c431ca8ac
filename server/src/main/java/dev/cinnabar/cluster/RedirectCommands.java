package dev.cinnabar.cluster;

import static dev.cinnabar.commands.CommandFlag.FAST;
import static dev.cinnabar.commands.CommandFlag.LOADING;
import static dev.cinnabar.commands.CommandFlag.STALE;

import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.Workspace;

/** The commands with which a client asks not to be redirected. */
final class RedirectCommands {
    private final Cluster cluster;

    private RedirectCommands(Workspace workspace) {
        cluster = Cluster.of(workspace.server());
    }

    static void declare(Declarations all) {
        Family<RedirectCommands> family = all.family("cluster", RedirectCommands::new, Category.CONNECTION);
        family.add("asking", 1, RedirectCommands::asking)
                .flags(FAST)
                .since("3.0.0")
                .summary("Lets the next command, or transaction, use a slot that is being imported.");
        family.add("readonly", 1, (self, call) -> self.readFromReplica(call, true))
                .flags(LOADING, STALE, FAST)
                .since("3.0.0")
                .summary("Lets the connection read its primary's keys from a replica.");
        family.add("readwrite", 1, (self, call) -> self.readFromReplica(call, false))
                .flags(LOADING, STALE, FAST)
                .since("3.0.0")
                .summary("Undoes READONLY.");
    }

    private void asking(Call call) {
        cluster.requireEnabled();
        call.client().preferences().asking = true;
        call.reply().ok();
    }

    private void readFromReplica(Call call, boolean on) {
        cluster.requireEnabled();
        call.client().preferences().readsFromReplica = on;
        call.reply().ok();
    }
}
