package dev.cinnabar.lua.syntax;

import dev.cinnabar.lua.LuaString;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the parser knows of the function it is in: its visible locals, and the outer ones it uses. */
final class Scope {
    private static final int MAX_LOCALS = 200;
    private static final int MAX_UPVALUES = 60;

    private final Lexer lexer;
    private final @Nullable Scope outer;
    private final int line;
    private final List<Variable> visible = new ArrayList<>();
    final List<Variable> upvalues = new ArrayList<>();
    boolean variadic;
    boolean usesVarargs;
    int loopDepth;

    /** The main function has no outer scope. */
    Scope(Lexer lexer, @Nullable Scope outer, int line) {
        this.lexer = lexer;
        this.outer = outer;
        this.line = line;
    }

    void declare(Variable variable) {
        checkLimit(visible.size(), MAX_LOCALS, "local variables");
        visible.add(variable);
    }

    int mark() {
        return visible.size();
    }

    void forgetSince(int mark) {
        while (visible.size() > mark) {
            visible.removeLast();
        }
    }

    Expression resolve(LuaString name, int useLine) {
        Variable local = findLocal(name);
        if (local != null) {
            return new Expression.Local(local);
        }
        Variable upvalue = capture(name);
        return upvalue != null ? new Expression.Upvalue(upvalue) : new Expression.Global(name, useLine);
    }

    private @Nullable Variable findLocal(LuaString name) {
        for (int i = visible.size() - 1; i >= 0; i--) {
            if (visible.get(i).name().equals(name)) {
                return visible.get(i);
            }
        }
        return null;
    }

    private @Nullable Variable capture(LuaString name) {
        if (outer == null) {
            return null;
        }
        Variable variable = outer.findLocal(name);
        if (variable == null) {
            variable = outer.capture(name);
        }
        if (variable != null && !upvalues.contains(variable)) {
            checkLimit(upvalues.size(), MAX_UPVALUES, "upvalues");
            variable.capture();
            upvalues.add(variable);
        }
        return variable;
    }

    private void checkLimit(int used, int limit, String what) {
        if (used == limit) {
            String function = outer == null ? "main function" : "function at line " + line;
            throw lexer.limitError(function + " has more than " + limit + " " + what);
        }
    }
}
