package dev.cinnabar.scripting;

import dev.cinnabar.resp.CommandException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A set of function libraries. A change that fails leaves it as it was. The roaming token guards it, but anyone may read
 * its {@link #totals} or look up a {@link #function}.
 */
final class Libraries {
    record Totals(int libraries, int functions, long sourceBytes) {}

    private final Map<String, Library> byName = new LinkedHashMap<>();
    private final Map<String, Program> functionsByLowerCaseName = new ConcurrentHashMap<>();
    private volatile Totals totals = new Totals(0, 0, 0);

    Totals totals() {
        return totals;
    }

    Collection<Library> all() {
        return byName.values();
    }

    @Nullable
    Program function(String name) {
        return functionsByLowerCaseName.get(lowerCase(name));
    }

    void checkAbsent(String name) {
        if (byName.containsKey(name)) {
            throw new CommandException("ERR Library '" + name + "' already exists");
        }
    }

    void add(Library library) {
        Libraries one = new Libraries();
        one.insert(library);
        addAll(one, true);
    }

    void addAll(Libraries added, boolean replace) {
        for (Library library : added.all()) {
            if (!replace && byName.containsKey(library.name())) {
                throw new CommandException("ERR Library " + library.name() + " already exists");
            }
        }
        Libraries replaced = new Libraries();
        added.byName.keySet().stream()
                .filter(byName::containsKey)
                .map(byName::get)
                .forEach(replaced::insert);
        for (Program function : added.functionsByLowerCaseName.values()) {
            if (function(function.name()) != null && replaced.function(function.name()) == null) {
                throw new CommandException("ERR Function " + function.name() + " already exists");
            }
        }
        replaced.byName.keySet().forEach(this::remove);
        added.all().forEach(this::insert);
    }

    /** Returns false if there is no such library. */
    boolean remove(String name) {
        Library library = byName.remove(name);
        if (library != null) {
            library.functions()
                    .forEach(each -> functionsByLowerCaseName.remove(
                            lowerCase(each.program().name())));
            account(-library.source().length());
        }
        return library != null;
    }

    private void insert(Library library) {
        byName.put(library.name(), library);
        for (Library.Function function : library.functions()) {
            functionsByLowerCaseName.putIfAbsent(lowerCase(function.program().name()), function.program());
        }
        account(library.source().length());
    }

    private void account(int sourceBytes) {
        Totals before = totals;
        totals = new Totals(byName.size(), functionsByLowerCaseName.size(), before.sourceBytes + sourceBytes);
    }

    private static String lowerCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
