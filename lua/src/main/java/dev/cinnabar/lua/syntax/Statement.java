package dev.cinnabar.lua.syntax;

import java.util.List;

/** A statement. */
public sealed interface Statement {
    record Declare(List<Variable> variables, List<Expression> values) implements Statement {}

    record DeclareFunction(Variable variable, Expression.Function function) implements Statement {}

    record Assign(List<Expression> targets, List<Expression> values, int line) implements Statement {}

    record Evaluate(Expression.Call call) implements Statement {}

    record Block(List<Statement> body) implements Statement {}

    record If(List<Branch> branches, List<Statement> otherwise) implements Statement {}

    record Branch(Expression condition, List<Statement> body) {}

    record While(Expression condition, List<Statement> body, int line) implements Statement {}

    record Repeat(List<Statement> body, Expression condition, int line) implements Statement {}

    /** The {@code bounds} are the start, the limit and the step. */
    record NumericFor(Variable variable, List<Expression> bounds, List<Statement> body, int line)
            implements Statement {}

    record GenericFor(List<Variable> variables, List<Expression> iterator, List<Statement> body, int line)
            implements Statement {}

    record Return(List<Expression> values) implements Statement {}

    record Break() implements Statement {}
}
