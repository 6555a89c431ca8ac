package dev.cinnabar.scripting;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.InfoSection;
import dev.cinnabar.commands.Server;
import dev.cinnabar.config.Settings;
import dev.cinnabar.lua.exec.Tiering;
import dev.cinnabar.resp.CommandException;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * One server's scripts and functions. The roaming token guards them, so only one runs at a time. The volatile fields may
 * be read without it.
 */
public final class Scripting {
    private static final int MOST_WAITING_COMPILATIONS = 64;

    private final Server server;
    private final Tiering tiering;
    private @Nullable Interpreter forScripts;
    private @Nullable Interpreter forFunctions;
    private volatile ScriptCache scripts;
    private volatile Libraries libraries = new Libraries();
    private volatile @Nullable LongRun longRun;

    private Scripting(Server server) {
        this.server = server;
        scripts = new ScriptCache(server.store().hasher());
        // Its one thread exists only while there is something to compile.
        ThreadPoolExecutor compiler = new ThreadPoolExecutor(
                0,
                1,
                1,
                SECONDS,
                new ArrayBlockingQueue<>(MOST_WAITING_COMPILATIONS),
                Thread.ofPlatform().name("cinnabar-lua-compiler").daemon().factory(),
                new ThreadPoolExecutor.DiscardPolicy());
        server.lifetime().whenOver(compiler::shutdownNow);
        tiering = Tiering.standard(compiler);
    }

    public static Scripting of(Server server) {
        return server.feature(Scripting.class, Scripting::new);
    }

    public static void declare(Declarations all) {
        ScriptCommands.declare(all);
        FunctionCommands.declare(all);
        all.info(InfoSection.MEMORY, (server, fields) -> of(server).reportMemory(fields));
    }

    /** It is made on first use, so that a server without scripts pays nothing. */
    Interpreter interpreter(Program.Kind kind) {
        Interpreter interpreter = kind == Program.Kind.SCRIPT ? forScripts : forFunctions;
        if (interpreter == null) {
            interpreter = new Interpreter(kind, tiering, server.log());
            if (kind == Program.Kind.SCRIPT) {
                forScripts = interpreter;
            } else {
                forFunctions = interpreter;
            }
        }
        interpreter.lua().memory().setLimit(server.config().get(Settings.SCRIPT_MAX_MEMORY));
        return interpreter;
    }

    ScriptCache scripts() {
        return scripts;
    }

    void flushScripts() {
        scripts = new ScriptCache(server.store().hasher());
        forScripts = null;
    }

    Libraries libraries() {
        return libraries;
    }

    void setLibraries(Libraries libraries) {
        this.libraries = libraries;
    }

    String loadInto(Libraries target, Slice source, boolean replace, boolean stored) {
        String name = Shebang.libraryName(source);
        if (!replace) {
            target.checkAbsent(name);
        }
        target.add(LibraryLoader.load(interpreter(Program.Kind.FUNCTION), name, source, stored));
        return name;
    }

    public List<Slice> librarySources() {
        return libraries.all().stream().map(Library::source).toList();
    }

    /**
     * Compiles libraries, and returns the step that installs them, which cannot fail.
     *
     * @param keeping whether the present ones stay
     * @param replacing whether a new one may take the name of one that stays
     */
    public Runnable prepareLibraries(List<Slice> sources, boolean keeping, boolean replacing) {
        Libraries next = new Libraries();
        if (keeping) {
            next.addAll(libraries, false);
        }
        sources.forEach(source -> loadInto(next, source, replacing, true));
        return () -> setLibraries(next);
    }

    void flushFunctions() {
        libraries = new Libraries();
        forFunctions = null;
    }

    @Nullable
    LongRun longRun() {
        return longRun;
    }

    void setLongRun(@Nullable LongRun longRun) {
        this.longRun = longRun;
    }

    void kill(Program.Kind kind) {
        LongRun victim = longRun;
        if (victim == null) {
            throw new CommandException("NOTBUSY No scripts in execution right now.");
        }
        victim.kill(kind);
    }

    /** Lua's objects share the Java heap and are not counted apart, so the fields for its states are 0. */
    private void reportMemory(InfoSection.Fields fields) {
        ScriptCache cache = scripts;
        Libraries.Totals totals = libraries.totals();
        fields.putSize("used_memory_lua", 0);
        fields.put("used_memory_vm_eval", 0);
        fields.put("used_memory_scripts_eval", cache.sourceBytes());
        fields.put("number_of_cached_scripts", cache.size());
        fields.put("number_of_functions", totals.functions());
        fields.put("number_of_libraries", totals.libraries());
        fields.put("used_memory_vm_functions", 0);
        fields.putSize("used_memory_vm_total", 0);
        fields.put("used_memory_functions", totals.sourceBytes());
        fields.putSize("used_memory_scripts", cache.sourceBytes() + totals.sourceBytes());
    }
}
