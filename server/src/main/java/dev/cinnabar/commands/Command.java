package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.keyspace.LoadAhead;
import dev.cinnabar.resp.Arguments;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** All that is known about one command or subcommand. It is made from a {@link Declaration} and never changes. */
public final class Command {
    /** The facts that only people read. The syntax is explained at {@link Declaration#syntax}. */
    public record Docs(
            String group,
            String since,
            String syntax,
            String summary,
            @Nullable Deprecation deprecation,
            boolean isInternal) {}

    public record Deprecation(String since, String replacement) {}

    private final int id;
    private final String name;
    private final int arity;
    private final int flags;
    private final Set<Category> categories;
    private final List<String> tips;
    private final List<KeySpec> keySpecs;
    private final UsedKeys usedKeys;
    private final Docs docs;
    private final Secrets secrets;
    private final CommandIndex subcommands;
    private final int onlyKey;
    private final int member;
    private final @Nullable ToLongFunction<Slice> offsetOf;
    private final boolean roaming;
    private final boolean unqueued;
    private final boolean lockFreeWhenBusy;
    private final Declaration.@Nullable FlagRule flagRule;

    final boolean brief;
    /** Whether it may write, other than to remove something. */
    final boolean allocates;

    final Family<?> family;
    final BiConsumer<Object, Call> handler;

    Command(Declaration declared, List<Command> subcommands) {
        id = declared.id;
        name = declared.name;
        arity = declared.arity;
        flags = declared.flagBits();
        categories = declared.allCategories();
        tips = declared.tips;
        keySpecs = List.copyOf(declared.keySpecs);
        usedKeys = new UsedKeys(name, keySpecs);
        docs = new Docs(
                declared.family.group(),
                declared.since,
                declared.syntax,
                declared.summary,
                declared.deprecation,
                declared.internal);
        this.subcommands = new CommandIndex(subcommands);
        secrets = declared.secrets;
        onlyKey = declared.onlyKey();
        member = declared.member;
        offsetOf = declared.offsetOf;
        roaming = declared.roaming || !keySpecs.stream().allMatch(KeySpec::isReliable);
        brief = declared.brief || has(CommandFlag.FAST);
        allocates = has(CommandFlag.DENYOOM)
                || (has(CommandFlag.WRITE)
                        && !keySpecs.isEmpty()
                        && keySpecs.stream().noneMatch(spec -> spec.uses().contains(KeyUse.DELETE)));
        unqueued = declared.unqueued;
        lockFreeWhenBusy = declared.lockFreeWhenBusy;
        flagRule = declared.flagRule;
        family = declared.family;
        handler = declared.handler;
    }

    /** An upper bound for storing the words in any structure: each may get a block, a slot and a place in a tree. */
    static long bytesNeededFor(Arguments args) {
        return args.bytes() * 3 / 2 + args.count() * 96L;
    }

    /** Its number among all the server's commands and subcommands. */
    public int id() {
        return id;
    }

    /** In lower case. A subcommand's is like {@code client|list}. */
    public String name() {
        return name;
    }

    /** The number of words with the name, or, if negative, the least number. */
    public int arity() {
        return arity;
    }

    public boolean accepts(int words) {
        return arity >= 0 ? words == arity : words >= -arity;
    }

    public boolean has(CommandFlag flag) {
        return (flags & flag.bit()) != 0;
    }

    int flagBits() {
        return flags;
    }

    public Set<Category> categories() {
        return categories;
    }

    public List<String> tips() {
        return tips;
    }

    public List<KeySpec> keySpecs() {
        return keySpecs;
    }

    public UsedKeys usedKeys() {
        return usedKeys;
    }

    public Docs docs() {
        return docs;
    }

    /** A word of the request, as others may see it. */
    public Slice shownWord(Arguments args, int index) {
        return secrets.includes(args, index) ? Slice.of("(redacted)") : args.get(index);
    }

    public CommandIndex subcommands() {
        return subcommands;
    }

    /** Whether it may touch keys that its arguments do not show, and so needs the roaming token. */
    public boolean isRoaming() {
        return roaming;
    }

    /** Whether it runs at once after MULTI too. */
    public boolean isUnqueued() {
        return unqueued;
    }

    public boolean isLockFreeWhenBusy() {
        return lockFreeWhenBusy;
    }

    int flagsFor(Server server, Arguments args) {
        return flagRule == null ? flags : flagRule.adjust(flags, server, args);
    }

    /** Tells load-ahead where in the value of the key that it was just given the request will look, if that is known. */
    public void describePlace(Arguments args, LoadAhead loadAhead) {
        if (member > 0 && member < args.count()) {
            if (offsetOf == null) {
                loadAhead.addMember(args.get(member));
            } else {
                loadAhead.addOffset(offsetOf.applyAsLong(args.get(member)));
            }
        }
    }

    public void forEachKeyIndex(Arguments args, IntConsumer visitor) {
        if (onlyKey > 0) {
            if (onlyKey < args.count()) {
                visitor.accept(onlyKey);
            }
            return;
        }
        for (int i = 0; i < keySpecs.size(); i++) {
            keySpecs.get(i).forEachIndex(args, visitor);
        }
    }
}
