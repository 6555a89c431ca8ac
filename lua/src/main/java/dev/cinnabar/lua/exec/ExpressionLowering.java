package dev.cinnabar.lua.exec;

import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.Name;
import dev.cinnabar.lua.Site;
import dev.cinnabar.lua.exec.Assembler.Label;
import dev.cinnabar.lua.syntax.Expression;
import dev.cinnabar.lua.syntax.Operator;
import dev.cinnabar.lua.syntax.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lowers expressions. Each method returns the operand that holds the value: a constant, a variable's own register, or
 * the register that was free first, which is then the only one it has taken.
 */
final class ExpressionLowering {
    /** Listed items are stored in batches of this size; it decides which wins when a key is also given explicitly. */
    private static final int ITEMS_PER_STORE = 50;

    private static final LuaString UNKNOWN_FIELD = LuaString.of("?");

    private final Assembler code;
    private final int varargs;

    ExpressionLowering(Assembler code, int varargsRegister) {
        this.code = code;
        varargs = varargsRegister;
    }

    int value(Expression expression) {
        code.descend();
        int base = code.top();
        int operand = switch (expression) {
            case Expression.Constant constant -> code.constant(constant.value());
            case Expression.Local local -> read(local.variable());
            case Expression.Upvalue upvalue -> read(upvalue.variable());
            case Expression.Global global ->
                code.resultIn(
                        base, code.emit(Opcode.GET_GLOBAL, code.site(global.line()), code.constant(global.name())));
            case Expression.Index index -> {
                int[] operands = inOrder(index.target(), index.key());
                Site site = code.site(index.line(), nameOf(index.target()));
                yield code.resultIn(base, code.emit(Opcode.GET_FIELD, site, operands));
            }
            case Expression.Call _, Expression.Varargs _ -> pick(base, pack(expression), 0);
            case Expression.Binary binary -> binary(binary);
            case Expression.Unary unary -> unary(unary);
            case Expression.Parenthesized parenthesized -> value(parenthesized.inner());
            case Expression.Table table -> table(table.fields());
            case Expression.Function function -> closure(function);
        };
        code.ascend();
        return operand;
    }

    /** Like {@link #value}, but always in a new register. */
    int copy(Expression expression) {
        int base = code.top();
        int operand = value(expression);
        return operand == base ? base : code.resultIn(base, code.emit(Opcode.MOVE, operand));
    }

    /** Fills the next {@code count} registers from a list, dropping extra values and padding with nil. */
    void copyAll(List<Expression> list, int count) {
        int base = code.top();
        boolean spread = endsOpen(list) && list.size() < count;
        for (Expression expression : spread ? list.subList(0, list.size() - 1) : list) {
            copy(expression);
        }
        if (spread) {
            int first = code.top();
            int pack = pack(list.getLast());
            code.freeFrom(first);
            while (code.top() < base + count) {
                code.allocate();
            }
            // Backwards, since the pack may be in the first of these registers.
            for (int register = base + count - 1; register >= first; register--) {
                code.emit(Opcode.PICK, pack, code.constant(register - first)).result = register;
            }
        }
        while (code.top() < base + count) {
            code.resultIn(code.top(), code.emit(Opcode.MOVE, code.constant(null)));
        }
        code.freeFrom(base + count);
    }

    int pick(int register, int pack, int index) {
        return code.resultIn(register, code.emit(Opcode.PICK, pack, code.constant(index)));
    }

    /** Evaluates operands from left to right, but reads a plain local last, as Lua does: a call may have changed it. */
    int[] inOrder(Expression... expressions) {
        int[] operands = new int[expressions.length];
        for (int i = 0; i < expressions.length; i++) {
            if (!(expressions[i] instanceof Expression.Local)) {
                operands[i] = value(expressions[i]);
            }
        }
        for (int i = 0; i < expressions.length; i++) {
            if (expressions[i] instanceof Expression.Local local) {
                operands[i] = read(local.variable());
            }
        }
        return operands;
    }

    private int read(Variable variable) {
        int home = code.home(variable);
        return variable.isCaptured() ? code.resultIn(code.top(), code.emit(Opcode.GET_CELL, home)) : home;
    }

    /** All the values of an expression. */
    int pack(Expression expression) {
        if (expression instanceof Expression.Call call) {
            return call(call, Opcode.CALL);
        }
        return expression instanceof Expression.Varargs ? varargs : value(expression);
    }

    int call(Expression.Call call, Opcode opcode) {
        int base = code.top();
        int callee = value(call.target());
        Name name = nameOf(call.target());
        int[] receiver = {};
        if (call.method() != null) {
            receiver = new int[] {callee};
            Site lookup = code.site(call.line(), name);
            callee = code.resultIn(
                    code.top(), code.emit(Opcode.GET_FIELD, lookup, callee, code.constant(call.method())));
            name = new Name(Name.Kind.METHOD, call.method());
        }
        int arguments = array(receiver, call.arguments(), endsOpen(call.arguments()));
        return code.resultIn(base, code.emit(opcode, code.site(call.line(), name), callee, arguments));
    }

    /** An array of all the values of a list. */
    int array(List<Expression> list) {
        return array(new int[0], list, endsOpen(list));
    }

    private int array(int[] leading, List<Expression> list, boolean spread) {
        int base = code.top();
        int[] operands = Arrays.copyOf(leading, leading.length + list.size());
        for (int i = 0; i < list.size(); i++) {
            operands[leading.length + i] = spread && i == list.size() - 1 ? pack(list.get(i)) : value(list.get(i));
        }
        return collect(base, operands, spread);
    }

    private int collect(int register, int[] operands, boolean spread) {
        code.resultIn(register, code.emit(Opcode.LIST, operands));
        return spread ? code.resultIn(register, code.emit(Opcode.SPREAD, register)) : register;
    }

    private static boolean endsOpen(List<Expression> list) {
        return !list.isEmpty() && list.getLast().isOpen();
    }

    private int unary(Expression.Unary unary) {
        Opcode opcode = switch (unary.operator()) {
            case NOT -> Opcode.NOT;
            case LENGTH -> Opcode.LENGTH;
            default -> Opcode.NEGATE;
        };
        int base = code.top();
        Site site = code.site(unary.line(), nameOf(unary.operand()));
        return code.resultIn(base, code.emit(opcode, site, value(unary.operand())));
    }

    private int binary(Expression.Binary binary) {
        return switch (binary.operator()) {
            case AND, OR -> shortCircuit(binary);
            case CONCAT -> concat(binary);
            case ADD -> arithmetic(Opcode.ADD, binary);
            case SUBTRACT -> arithmetic(Opcode.SUBTRACT, binary);
            case MULTIPLY -> arithmetic(Opcode.MULTIPLY, binary);
            case DIVIDE -> arithmetic(Opcode.DIVIDE, binary);
            case MODULO -> arithmetic(Opcode.MODULO, binary);
            case POWER -> arithmetic(Opcode.POWER, binary);
            default -> truthOf(binary);
        };
    }

    private int arithmetic(Opcode opcode, Expression.Binary binary) {
        int base = code.top();
        Site site = code.site(binary.line(), nameOf(binary.left()), nameOf(binary.right()));
        return code.resultIn(base, code.emit(opcode, site, inOrder(binary.left(), binary.right())));
    }

    private int shortCircuit(Expression.Binary binary) {
        Label done = new Label();
        int result = copy(binary.left());
        code.jump(code.emit(Opcode.IS_TRUE, result), binary.operator() == Operator.OR, done);
        code.freeFrom(result);
        copy(binary.right());
        code.place(done);
        return result;
    }

    private int concat(Expression.Binary binary) {
        List<Expression> parts = new ArrayList<>();
        Expression rest = binary;
        while (rest instanceof Expression.Binary link && link.operator() == Operator.CONCAT) {
            parts.add(link.left());
            rest = link.right();
        }
        parts.add(rest);
        @Nullable Name[] names = new Name[parts.size()];
        for (int i = 0; i < names.length; i++) {
            names[i] = nameOf(parts.get(i));
        }
        int array = array(new int[0], parts, false);
        return code.resultIn(array, code.emit(Opcode.CONCAT, code.site(binary.line(), names), array));
    }

    private int truthOf(Expression.Binary comparison) {
        int result = code.top();
        Label no = new Label();
        Label done = new Label();
        branch(comparison, false, no);
        code.resultIn(result, code.emit(Opcode.MOVE, code.constant(true)));
        code.jump(done);
        code.place(no);
        code.resultIn(result, code.emit(Opcode.MOVE, code.constant(false)));
        code.place(done);
        return result;
    }

    /** Jumps if the condition's truth is {@code jumpIf}. */
    void branch(Expression condition, boolean jumpIf, Label label) {
        code.descend();
        int base = code.top();
        if (condition instanceof Expression.Parenthesized parenthesized) {
            branch(parenthesized.inner(), jumpIf, label);
        } else if (condition instanceof Expression.Unary unary && unary.operator() == Operator.NOT) {
            branch(unary.operand(), !jumpIf, label);
        } else if (condition instanceof Expression.Binary binary) {
            branchOnBinary(binary, jumpIf, label);
        } else {
            code.jump(code.emit(Opcode.IS_TRUE, value(condition)), jumpIf, label);
        }
        code.freeFrom(base);
        code.ascend();
    }

    private void branchOnBinary(Expression.Binary binary, boolean jumpIf, Label label) {
        switch (binary.operator()) {
            case AND, OR -> {
                boolean decisive = binary.operator() == Operator.OR;
                Label skip = new Label();
                branch(binary.left(), decisive, decisive == jumpIf ? label : skip);
                branch(binary.right(), jumpIf, label);
                code.place(skip);
            }
            case EQUAL -> code.jump(compare(Opcode.EQUAL, binary), jumpIf, label);
            case NOT_EQUAL -> code.jump(compare(Opcode.EQUAL, binary), !jumpIf, label);
            case LESS, GREATER -> code.jump(compare(Opcode.LESS, binary), jumpIf, label);
            case LESS_EQUAL, GREATER_EQUAL -> code.jump(compare(Opcode.LESS_OR_EQUAL, binary), jumpIf, label);
            default -> code.jump(code.emit(Opcode.IS_TRUE, value(binary)), jumpIf, label);
        }
    }

    private Instruction compare(Opcode opcode, Expression.Binary binary) {
        int[] operands = inOrder(binary.left(), binary.right());
        boolean mirrored = binary.operator() == Operator.GREATER || binary.operator() == Operator.GREATER_EQUAL;
        return code.emit(opcode, code.site(binary.line()), mirrored ? new int[] {operands[1], operands[0]} : operands);
    }

    private int table(List<Expression.Field> fields) {
        int items = 0;
        for (Expression.Field field : fields) {
            items += field.key() == null ? 1 : 0;
        }
        boolean open = items > 0
                && fields.getLast().key() == null
                && fields.getLast().value().isOpen();
        int arraySize = code.constant(roundSize(open ? items - 1 : items));
        int hashSize = code.constant(roundSize(fields.size() - items));
        int table = code.resultIn(code.top(), code.emit(Opcode.NEW_TABLE, arraySize, hashSize));
        int[] batch = new int[Math.min(items, ITEMS_PER_STORE)];
        int seen = 0;
        for (Expression.Field field : fields) {
            if (field.key() != null) {
                int base = code.top();
                int[] entry = inOrder(field.key(), field.value());
                code.emit(Opcode.SET_FIELD, code.site(field.line()), table, entry[0], entry[1]);
                code.freeFrom(base);
                continue;
            }
            batch[seen % ITEMS_PER_STORE] = open && seen == items - 1 ? pack(field.value()) : value(field.value());
            seen++;
            if (seen % ITEMS_PER_STORE == 0 && seen < items) {
                storeItems(table, seen, batch, false);
            }
        }
        if (items > 0) {
            storeItems(table, items, batch, open);
        }
        return table;
    }

    /** Stores the batch that ends with item number {@code last}. */
    private void storeItems(int table, int last, int[] batch, boolean spread) {
        int offset = (last - 1) / ITEMS_PER_STORE * ITEMS_PER_STORE;
        int array = collect(table + 1, Arrays.copyOf(batch, last - offset), spread);
        code.emit(Opcode.SET_ELEMENTS, table, code.constant(offset), array);
        code.freeFrom(array);
    }

    /** Lua keeps a constructor's sizes to four significant bits, rounding up; {@code #} can tell. */
    private static int roundSize(int size) {
        int unit = Math.max(1, Integer.highestOneBit(size) >> 3);
        return Math.ceilDiv(size, unit) * unit;
    }

    private int closure(Expression.Function function) {
        int prototype = code.constant(StatementLowering.function(function, code.forInnerFunction()));
        int[] homes = new int[function.upvalues().size()];
        for (int i = 0; i < homes.length; i++) {
            homes[i] = code.home(function.upvalues().get(i));
        }
        int cells = collect(code.top(), homes, false);
        return code.resultIn(cells, code.emit(Opcode.CLOSURE, prototype, cells));
    }

    static @Nullable Name nameOf(Expression expression) {
        return switch (expression) {
            case Expression.Local local ->
                new Name(Name.Kind.LOCAL, local.variable().name());
            case Expression.Upvalue upvalue ->
                new Name(Name.Kind.UPVALUE, upvalue.variable().name());
            case Expression.Global global -> new Name(Name.Kind.GLOBAL, global.name());
            case Expression.Index index
            when index.key() instanceof Expression.Constant(LuaString key) -> new Name(Name.Kind.FIELD, key);
            case Expression.Index _ -> new Name(Name.Kind.FIELD, UNKNOWN_FIELD);
            case Expression.Parenthesized parenthesized -> nameOf(parenthesized.inner());
            default -> null;
        };
    }
}
