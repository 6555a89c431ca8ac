package dev.cinnabar.commands;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.resp.Arguments;
import org.jspecify.annotations.Nullable;

/**
 * What a request is about to do, as the {@link Admission} sees it. Its flags are those of its command, except that a script
 * has those that it declares, and EXEC those of the queued commands. Whoever runs commands keeps one and points it at each.
 */
public final class Intent {
    /** Who asks. */
    public enum Origin {
        CLIENT,
        /** A script that has written nothing, and so can still be refused whole. */
        SCRIPT,
        SCRIPT_THAT_WROTE
    }

    public static final int NO_SLOT = -1;

    private final Workspace workspace;
    private final Arguments queuedArgs = new Arguments();
    private @Nullable Client client;
    private @Nullable Command command;
    private Arguments args = queuedArgs;
    private Origin origin = Origin.CLIENT;
    private boolean boundToOneSlot;
    private int scriptSlot = NO_SLOT;
    private int flagsOfAny;
    private int flagsOfAll;

    public Intent(Workspace workspace) {
        this.workspace = workspace;
    }

    /** The arity must have been checked. */
    public Intent of(Client asker, Command asked, Arguments words, Origin from) {
        client = asker;
        command = asked;
        args = words;
        origin = from;
        flagsOfAny = asked.flagsFor(workspace.server(), words);
        flagsOfAll = flagsOfAny;
        Transaction transaction = asker.transaction();
        if (transaction != null && Transaction.isExec(asked)) {
            include(transaction);
        }
        return this;
    }

    /** Called as a script starts, with the slot of its declared keys. In a cluster, most with a shebang must keep to one. */
    public void startScript(boolean keepsToOneSlot, int slot) {
        boundToOneSlot = keepsToOneSlot;
        scriptSlot = slot;
    }

    /** Notes that the running script uses the slot, and tells whether it may. */
    public boolean keepsToOneSlot(int slot) {
        if (scriptSlot == NO_SLOT) {
            scriptSlot = slot;
        }
        return !boundToOneSlot || scriptSlot == slot;
    }

    /** Clears a flag that the running script is exempt from. */
    public Intent without(CommandFlag flag) {
        flagsOfAny &= ~flag.bit();
        flagsOfAll &= ~flag.bit();
        return this;
    }

    public Workspace workspace() {
        return workspace;
    }

    public Client client() {
        return requireNonNull(client);
    }

    public Command command() {
        return requireNonNull(command);
    }

    public Arguments args() {
        return args;
    }

    public Origin origin() {
        return origin;
    }

    /** For flags that ask for something, such as WRITE and DENYOOM. */
    public boolean anyHas(CommandFlag flag) {
        return (flagsOfAny & flag.bit()) != 0;
    }

    /** For flags that permit something, such as STALE and LOADING. */
    public boolean allHave(CommandFlag flag) {
        return (flagsOfAll & flag.bit()) != 0;
    }

    public boolean mayWriteOrPublish() {
        return anyHas(CommandFlag.WRITE) || anyHas(CommandFlag.MAY_REPLICATE);
    }

    /** What a failing disk stops: writes, but not half way through a script, and PING, so that health checks notice. */
    public boolean needsDisk() {
        return switch (origin) {
            case CLIENT -> anyHas(CommandFlag.WRITE) || command().name().equals("ping");
            case SCRIPT -> anyHas(CommandFlag.WRITE);
            case SCRIPT_THAT_WROTE -> false;
        };
    }

    public boolean touchesData() {
        return mayWriteOrPublish() || anyHas(CommandFlag.READONLY);
    }

    private void include(Transaction transaction) {
        for (int index = 0, position = 0; index < transaction.size(); index++) {
            position = transaction.read(position, queuedArgs);
            int flags = transaction.command(index).flagsFor(workspace.server(), queuedArgs);
            flagsOfAny |= flags;
            flagsOfAll &= flags;
        }
        if (!transaction.isWorthReusing()) {
            queuedArgs.release();
        }
    }
}
