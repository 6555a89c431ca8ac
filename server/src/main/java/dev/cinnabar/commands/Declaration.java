package dev.cinnabar.commands;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.KeySpec.Counted;
import dev.cinnabar.commands.KeySpec.Index;
import dev.cinnabar.commands.KeySpec.Range;
import dev.cinnabar.resp.Arguments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The one place where a command is described. Dispatch, locking, load-ahead, COMMAND, HELP and the docs follow from it. */
public final class Declaration {
    /** Gives one request the flags of the script that it runs. It may be called with no lock. */
    public interface FlagRule {
        int adjust(int flagBits, Server server, Arguments args);
    }

    final int id;
    final Family<?> family;
    final String name;
    final int arity;
    final BiConsumer<Object, Call> handler;
    final List<KeySpec> keySpecs = new ArrayList<>();
    private final Set<CommandFlag> flags = EnumSet.noneOf(CommandFlag.class);
    private List<Category> categories;
    List<String> tips = List.of();
    String since = "1.0.0";
    String syntax = "";
    String summary = "";

    Command.@Nullable Deprecation deprecation;

    boolean internal;
    Secrets secrets = Secrets.NONE;
    int member;

    @Nullable
    ToLongFunction<Slice> offsetOf;

    boolean roaming;
    boolean brief;
    boolean unqueued;
    boolean lockFreeWhenBusy;

    @Nullable
    FlagRule flagRule;

    Declaration(int id, Family<?> family, String name, int arity, BiConsumer<Object, Call> handler) {
        this.id = id;
        this.family = family;
        this.name = name;
        this.arity = arity;
        this.handler = handler;
        categories = family.categories();
    }

    /** MOVABLEKEYS follows from the keys. */
    public Declaration flags(CommandFlag... added) {
        Collections.addAll(flags, added);
        return this;
    }

    /** Replaces the family's categories. Those that follow from flags are always added. */
    public Declaration categories(Category... own) {
        categories = List.of(own);
        return this;
    }

    public Declaration tips(String... texts) {
        tips = List.of(texts);
        return this;
    }

    public Declaration key(int index, KeyUse... uses) {
        return keys(index, index, 1, uses);
    }

    /** A negative {@code last} counts from the end. */
    public Declaration keys(int first, int last, int step, KeyUse... uses) {
        return keys(new KeySpec(new Index(first), new Range(last < 0 ? last : last - first, step, 0), uses));
    }

    /** Keys that follow their number. */
    public Declaration countedKeys(int countIndex, KeyUse... uses) {
        return keys(new KeySpec(new Index(countIndex), new Counted(0, 1, 1), uses));
    }

    /** A command whose keys follow a keyword, or are unknown, is roaming. */
    public Declaration keys(KeySpec spec) {
        keySpecs.add(spec);
        return this;
    }

    /** Lets load-ahead fetch the member that this argument names, from a large collection. */
    public Declaration member(int index) {
        member = index;
        return this;
    }

    /** Lets load-ahead fetch the byte of a long string that follows from this argument, which may be any text. */
    public Declaration offset(int index, ToLongFunction<Slice> ofArgument) {
        offsetOf = ofArgument;
        return member(index);
    }

    /** For a command that touches undeclared keys, whole databases, or state that the roaming token guards. */
    public Declaration roaming() {
        roaming = true;
        return this;
    }

    /** For a command without the FAST flag that is as quick as one. Only a sample of its calls is timed. */
    public Declaration brief() {
        brief = true;
        return this;
    }

    /** For a command that runs at once after MULTI too. */
    public Declaration unqueued() {
        unqueued = true;
        return this;
    }

    /** For a roaming command that must reach a long script: once the server is busy, it runs with no lock. */
    public Declaration lockFreeWhenBusy() {
        lockFreeWhenBusy = true;
        return this;
    }

    public Declaration flagRule(FlagRule rule) {
        flagRule = rule;
        return this;
    }

    /** The words that SLOWLOG and MONITOR hide. */
    public Declaration secrets(Secrets hidden) {
        secrets = hidden;
        return this;
    }

    /** The Redis version that introduced it, if not the first. */
    public Declaration since(String version) {
        since = version;
        return this;
    }

    /**
     * The arguments, as in {@code "key value [NX | XX] [EX seconds:int] <LEFT | RIGHT> (field value)..."}. Upper-case words
     * are tokens, square brackets mark what is optional, angle brackets a choice, and three dots repetition. A name may end
     * in {@code :int}, {@code :double}, {@code :time}, {@code :pattern} or {@code :key}; one called {@code key} is a key.
     */
    public Declaration syntax(String text) {
        syntax = text;
        return this;
    }

    /** The Redis version that advised against it, and what to use in its place. */
    public Declaration deprecated(String version, String replacement) {
        deprecation = new Command.Deprecation(version, replacement);
        return this;
    }

    /** For a command that is meant for other servers or for tests. */
    public Declaration internal() {
        internal = true;
        return this;
    }

    public Declaration summary(String sentence) {
        summary = sentence;
        return this;
    }

    int flagBits() {
        int bits = 0;
        for (CommandFlag flag : flags) {
            bits |= flag.bit();
        }
        for (KeySpec spec : keySpecs) {
            if (!(spec.start() instanceof Index && spec.extent() instanceof Range)) {
                bits |= CommandFlag.MOVABLEKEYS.bit();
            }
        }
        return bits;
    }

    Set<Category> allCategories() {
        Set<Category> all = EnumSet.of(flags.contains(CommandFlag.FAST) ? Category.FAST : Category.SLOW);
        all.addAll(categories);
        for (CommandFlag flag : flags) {
            switch (flag) {
                case WRITE -> all.add(Category.WRITE);
                case READONLY -> all.add(categories.contains(Category.SCRIPTING) ? Category.SCRIPTING : Category.READ);
                case ADMIN -> Collections.addAll(all, Category.ADMIN, Category.DANGEROUS);
                case PUBSUB -> all.add(Category.PUBSUB);
                case BLOCKING -> all.add(Category.BLOCKING);
                default -> {}
            }
        }
        return Collections.unmodifiableSet(all);
    }

    /** The index of the key if there is exactly one at a fixed place, otherwise 0. */
    int onlyKey() {
        return keySpecs.size() == 1
                        && keySpecs.getFirst().start() instanceof Index start
                        && keySpecs.getFirst().extent() instanceof Range range
                        && range.last() == 0
                ? start.index()
                : 0;
    }
}
