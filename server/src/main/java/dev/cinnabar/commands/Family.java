package dev.cinnabar.commands;

import dev.cinnabar.resp.CommandException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Commands whose handlers are methods of one class, {@code H}. Each loop makes its own instance on first use, so that
 * class can keep views and scratch space in plain fields.
 */
public final class Family<H> {
    private final Declarations all;
    private final int id;
    private final String group;
    private final Function<Workspace, H> constructor;
    private final List<Category> categories;

    Family(Declarations all, int id, String group, Function<Workspace, H> constructor, List<Category> categories) {
        this.all = all;
        this.id = id;
        this.group = group;
        this.constructor = constructor;
        this.categories = categories;
    }

    /** Declares a command, or, with a name like {@code client|list}, a subcommand. The arity counts all words. */
    @SuppressWarnings("unchecked") // The handler is only ever called with what the constructor made.
    public Declaration add(String name, int arity, BiConsumer<H, Call> handler) {
        return all.add(this, name, arity, (BiConsumer<Object, Call>) handler);
    }

    /** Declares a command that only has subcommands. */
    public Declaration container(String name) {
        return add(name, -2, (_, _) -> {
                    throw CommandException.wrongArity(name);
                })
                .categories();
    }

    /** Declares the HELP subcommand, which lists the others from their declarations. */
    public Declaration help(String container) {
        return add(container + "|help", 2, (_, call) -> Help.reply(call, container))
                .flags(CommandFlag.LOADING, CommandFlag.STALE)
                .summary("Lists the subcommands.");
    }

    int id() {
        return id;
    }

    String group() {
        return group;
    }

    List<Category> categories() {
        return categories;
    }

    H instantiate(Workspace workspace) {
        return constructor.apply(workspace);
    }
}
