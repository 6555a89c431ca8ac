package dev.cinnabar.commands;

import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.keyspace.Layout;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Collects the declarations from which a {@link CommandTable} is made. */
public final class Declarations {
    final List<Declaration> list = new ArrayList<>();
    final Map<Kind, Function<Workspace, Layout>> layouts = new EnumMap<>(Kind.class);
    final Map<InfoSection, List<InfoSection.Source>> infoSources = new EnumMap<>(InfoSection.class);
    private final List<DebugSubcommand> debugSubcommands = new ArrayList<>();
    int families;
    private Predicate<String> wanted = _ -> true;

    /** Lets a feature declare itself, but leaves out those of its commands whose names fail the test. */
    public void only(Predicate<String> names, Consumer<Declarations> feature) {
        wanted = names;
        feature.accept(this);
        wanted = _ -> true;
    }

    /** Every kind of value that is more than its payload needs one. */
    public void layout(Kind kind, Function<Workspace, Layout> constructor) {
        layouts.put(kind, constructor);
    }

    /** Adds fields to a section of INFO, after those declared so far. */
    public void info(InfoSection section, InfoSection.Source source) {
        infoSources.computeIfAbsent(section, _ -> new ArrayList<>()).add(source);
    }

    /** Adds a subcommand to DEBUG, for a feature that lies above it. */
    public void debug(DebugSubcommand subcommand) {
        debugSubcommands.add(subcommand);
    }

    public List<DebugSubcommand> debugSubcommands() {
        return List.copyOf(debugSubcommands);
    }

    /** Opens a family. The group is that of COMMAND DOCS, and the categories are its commands' default. */
    public <H> Family<H> family(String group, Function<Workspace, H> constructor, Category... categories) {
        return new Family<>(this, families++, group, constructor, List.of(categories));
    }

    Declaration add(Family<?> family, String name, int arity, BiConsumer<Object, Call> handler) {
        Declaration declaration = new Declaration(list.size(), family, name, arity, handler);
        if (wanted.test(name)) {
            list.add(declaration);
        }
        return declaration;
    }
}
