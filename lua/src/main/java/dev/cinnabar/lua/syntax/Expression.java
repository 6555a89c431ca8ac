package dev.cinnabar.lua.syntax;

import dev.cinnabar.lua.LuaString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. A {@code line} is the one that a failure of that operation reports. */
public sealed interface Expression {
    /** Whether it gives any number of values when it ends a list. */
    default boolean isOpen() {
        return this instanceof Call || this instanceof Varargs;
    }

    record Constant(@Nullable Object value) implements Expression {}

    record Varargs() implements Expression {}

    record Local(Variable variable) implements Expression {}

    record Upvalue(Variable variable) implements Expression {}

    record Global(LuaString name, int line) implements Expression {}

    record Index(Expression target, Expression key, int line) implements Expression {}

    /** With a {@code method}, the callee is that field of {@code target}, which also becomes the first argument. */
    record Call(Expression target, @Nullable LuaString method, List<Expression> arguments, int line)
            implements Expression {}

    record Parenthesized(Expression inner) implements Expression {}

    record Unary(Operator operator, Expression operand, int line) implements Expression {}

    record Binary(Operator operator, Expression left, Expression right, int line) implements Expression {}

    record Table(List<Field> fields) implements Expression {}

    /** An entry of a table constructor. Listed items have no key. */
    record Field(@Nullable Expression key, Expression value, int line) {}

    /** {@code argTable} is Lua 5.0's {@code arg}, for a function that takes "..." and reads it that way. */
    record Function(
            List<Variable> parameters,
            boolean variadic,
            @Nullable Variable argTable,
            List<Variable> upvalues,
            List<Statement> body)
            implements Expression {}
}
