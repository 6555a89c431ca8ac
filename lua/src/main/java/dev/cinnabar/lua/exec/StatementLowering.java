package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.Name;
import dev.cinnabar.lua.Site;
import dev.cinnabar.lua.Values;
import dev.cinnabar.lua.exec.Assembler.Label;
import dev.cinnabar.lua.syntax.Expression;
import dev.cinnabar.lua.syntax.Statement;
import dev.cinnabar.lua.syntax.Variable;
import java.util.List;

/** Lowers the statements of one function to register code. Between statements, only locals hold registers. */
final class StatementLowering {
    private static final Name ITERATOR = new Name(Name.Kind.ITERATOR, LuaString.of("(for generator)"));

    private final Assembler code;
    private final ExpressionLowering expressions;
    private Label loopExit = new Label();

    private StatementLowering(Assembler code, Prototype.Layout layout) {
        this.code = code;
        expressions = new ExpressionLowering(code, layout.varargsRegister());
    }

    static Prototype function(Expression.Function function, Assembler code) {
        Prototype.Layout layout = new Prototype.Layout(
                function.parameters().size(), function.upvalues().size(), function.variadic());
        StatementLowering lowering = new StatementLowering(code, layout);
        for (Variable parameter : function.parameters()) {
            lowering.declare(parameter, code.allocate());
        }
        for (Variable upvalue : function.upvalues()) {
            code.bind(upvalue, code.allocate());
        }
        if (function.variadic()) {
            code.allocate();
        }
        if (function.argTable() != null) {
            int table = code.resultIn(code.top(), code.emit(Opcode.ARG_TABLE, layout.varargsRegister()));
            lowering.declare(function.argTable(), table);
        }
        lowering.block(function.body());
        lowering.returnValues(List.of());
        return code.build(layout);
    }

    /** Gives a variable the register that holds its first value. */
    private void declare(Variable variable, int register) {
        code.bind(variable, register);
        if (variable.isCaptured()) {
            code.emit(Opcode.NEW_CELL, register).result = register;
        }
    }

    private void block(List<Statement> body) {
        int base = code.top();
        statements(body);
        code.freeFrom(base);
    }

    private void statements(List<Statement> body) {
        for (Statement statement : body) {
            int base = code.top();
            int declared = statement(statement);
            code.freeFrom(base + declared);
        }
    }

    /** Returns how many locals the statement declares. */
    private int statement(Statement statement) {
        switch (statement) {
            case Statement.Declare declaration -> {
                return declareAll(declaration.variables(), declaration.values());
            }
            case Statement.DeclareFunction declaration -> {
                declareAll(List.of(declaration.variable()), List.of());
                write(declaration.variable(), expressions.value(declaration.function()));
                return 1;
            }
            case Statement.Assign assignment -> assign(assignment);
            case Statement.Evaluate evaluation -> expressions.pack(evaluation.call());
            case Statement.If choice -> choose(choice);
            case Statement.Return exit -> returnValues(exit.values());
            case Statement.Block block -> block(block.body());
            case Statement.While loop -> loop(loop.line(), () -> whileTurn(loop));
            case Statement.Repeat loop -> loop(loop.line(), () -> repeatTurn(loop));
            case Statement.NumericFor loop -> numericFor(loop);
            case Statement.GenericFor loop -> genericFor(loop);
            case Statement.Break _ -> code.jump(loopExit);
        }
        return 0;
    }

    private int declareAll(List<Variable> variables, List<Expression> values) {
        int register = code.top();
        expressions.copyAll(values, variables.size());
        for (Variable variable : variables) {
            declare(variable, register++);
        }
        return variables.size();
    }

    private void assign(Statement.Assign assignment) {
        List<Expression> targets = assignment.targets();
        if (targets.size() > 1 || assignment.values().size() > 1) {
            assignAll(assignment);
        } else if (targets.getFirst() instanceof Expression.Index index) {
            Expression value = assignment.values().getFirst();
            setField(index, assignment.line(), expressions.inOrder(index.target(), index.key(), value));
        } else {
            setVariable(
                    targets.getFirst(),
                    assignment.line(),
                    expressions.value(assignment.values().getFirst()));
        }
    }

    /** Evaluates every table, key and value, and then stores from right to left. */
    private void assignAll(Statement.Assign assignment) {
        List<Expression> targets = assignment.targets();
        for (Expression target : targets) {
            if (target instanceof Expression.Index index) {
                expressions.copy(index.target());
                expressions.copy(index.key());
            }
        }
        int values = code.top();
        expressions.copyAll(assignment.values(), targets.size());
        int table = values;
        for (int i = targets.size() - 1; i >= 0; i--) {
            if (targets.get(i) instanceof Expression.Index index) {
                table -= 2;
                setField(index, assignment.line(), table, table + 1, values + i);
            } else {
                setVariable(targets.get(i), assignment.line(), values + i);
            }
        }
    }

    private void setField(Expression.Index index, int line, int... operands) {
        code.emit(Opcode.SET_FIELD, code.site(line, ExpressionLowering.nameOf(index.target())), operands);
    }

    private void setVariable(Expression target, int line, int value) {
        if (target instanceof Expression.Global global) {
            code.emit(Opcode.SET_GLOBAL, code.site(line), code.constant(global.name()), value);
        } else if (target instanceof Expression.Local local) {
            write(local.variable(), value);
        } else {
            write(((Expression.Upvalue) target).variable(), value);
        }
    }

    private void write(Variable variable, int value) {
        if (variable.isCaptured()) {
            code.emit(Opcode.SET_CELL, code.home(variable), value);
        } else {
            code.emit(Opcode.MOVE, value).result = code.home(variable);
        }
    }

    private void choose(Statement.If choice) {
        Label done = new Label();
        for (Statement.Branch branch : choice.branches()) {
            Label next = new Label();
            expressions.branch(branch.condition(), false, next);
            block(branch.body());
            code.jump(done);
            code.place(next);
        }
        block(choice.otherwise());
        code.place(done);
    }

    private void returnValues(List<Expression> values) {
        int pack;
        if (values.isEmpty()) {
            pack = code.constant(Values.none());
        } else if (values.size() > 1) {
            pack = expressions.array(values);
        } else if (values.getFirst() instanceof Expression.Call call) {
            pack = expressions.call(call, Opcode.TAIL_CALL);
        } else {
            pack = expressions.pack(values.getFirst());
        }
        code.emit(Opcode.RETURN, pack);
    }

    /** Repeats what {@code turn} emits, until it jumps to {@link #loopExit}. */
    private void loop(int line, Runnable turn) {
        Label outerExit = loopExit;
        loopExit = new Label();
        int head = code.position();
        turn.run();
        code.emit(Opcode.LOOP, code.site(line)).target = head;
        code.place(loopExit);
        loopExit = outerExit;
    }

    private void whileTurn(Statement.While loop) {
        expressions.branch(loop.condition(), false, loopExit);
        statements(loop.body());
    }

    private void repeatTurn(Statement.Repeat loop) {
        statements(loop.body());
        expressions.branch(loop.condition(), true, loopExit);
    }

    private void numericFor(Statement.NumericFor loop) {
        int counter = code.top();
        int limit = counter + 1;
        int step = counter + 2;
        Site site = code.site(loop.line());
        loop.bounds().forEach(expressions::copy);
        for (int role = 0; role < 3; role++) {
            code.emit(Opcode.LOOP_BOUND, site, counter + role, code.constant(role)).result = counter + role;
        }
        // Lua steps back once and then forward before every turn, which shows in the rounding of fractions.
        code.emit(Opcode.SUBTRACT, site, counter, step).result = counter;
        loop(loop.line(), () -> {
            code.emit(Opcode.ADD, site, counter, step).result = counter;
            code.jump(code.emit(Opcode.IN_RANGE, counter, limit, step), false, loopExit);
            declare(loop.variable(), code.resultIn(code.top(), code.emit(Opcode.MOVE, counter)));
            statements(loop.body());
        });
    }

    private void genericFor(Statement.GenericFor loop) {
        int iterator = code.top();
        int state = iterator + 1;
        int control = iterator + 2;
        expressions.copyAll(loop.iterator(), 3);
        loop(loop.line(), () -> {
            int pack = code.resultIn(code.top(), code.emit(Opcode.LIST, state, control));
            code.resultIn(pack, code.emit(Opcode.ITERATE, code.site(loop.line(), ITERATOR), iterator, pack));
            code.emit(Opcode.PICK, pack, code.constant(0)).result = control;
            code.jump(code.emit(Opcode.EQUAL, control, code.constant(null)), true, loopExit);
            for (int i = 0; i < loop.variables().size(); i++) {
                declare(loop.variables().get(i), expressions.pick(code.top(), pack, i));
            }
            statements(loop.body());
        });
    }
}
