package dev.cinnabar.lua.exec;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Finds, for each instruction, the registers that hold a number on every path to it. Those stay unboxed. */
final class NumberAnalysis {
    private final Prototype prototype;
    /** Null where no path leads. */
    private final @Nullable BitSet[] numbersBefore;

    private final Deque<Integer> changed = new ArrayDeque<>();

    NumberAnalysis(Prototype prototype) {
        this.prototype = prototype;
        numbersBefore = new BitSet[prototype.code.length];
        flowTo(0, new BitSet());
        while (!changed.isEmpty()) {
            int position = changed.pop();
            Instruction instruction = prototype.code[position];
            BitSet numbers = after(position);
            if (instruction.target != Instruction.NONE) {
                flowTo(instruction.target, numbers);
            }
            if (instruction.fallsThrough()) {
                flowTo(position + 1, numbers);
            }
        }
    }

    private void flowTo(int position, BitSet numbers) {
        BitSet known = numbersBefore[position];
        BitSet merged = (BitSet) numbers.clone();
        if (known != null) {
            merged.and(known);
        }
        if (!merged.equals(known)) {
            numbersBefore[position] = merged;
            changed.push(position);
        }
    }

    boolean isReachable(int position) {
        return numbersBefore[position] != null;
    }

    BitSet before(int position) {
        return requireNonNull(numbersBefore[position]);
    }

    BitSet after(int position) {
        BitSet numbers = (BitSet) before(position).clone();
        int result = prototype.code[position].result;
        if (result != Instruction.NONE) {
            numbers.set(result, givesNumber(position));
        }
        return numbers;
    }

    boolean isNumber(int position, int operand) {
        return operand >= 0 ? before(position).get(operand) : prototype.constants[~operand] instanceof Double;
    }

    boolean givesNumber(int position) {
        Instruction instruction = prototype.code[position];
        return switch (instruction.opcode) {
            case MOVE -> isNumber(position, instruction.operands[0]);
            case LIST -> false;
            default -> routine(position).givesNumber();
        };
    }

    Routine routine(int position) {
        return Routine.select(prototype.code[position], operand -> isNumber(position, operand));
    }
}
