package dev.cinnabar.lua.syntax;

import org.jspecify.annotations.Nullable;

/** The operators, with how tightly each binds. */
public enum Operator {
    OR(1),
    AND(2),
    EQUAL(3),
    NOT_EQUAL(3),
    LESS(3),
    LESS_EQUAL(3),
    GREATER(3),
    GREATER_EQUAL(3),
    CONCAT(4),
    ADD(5),
    SUBTRACT(5),
    MULTIPLY(6),
    DIVIDE(6),
    MODULO(6),
    NOT(7),
    NEGATE(7),
    LENGTH(7),
    POWER(8);

    final int precedence;

    Operator(int precedence) {
        this.precedence = precedence;
    }

    /** Its right operand takes in the operators that bind more tightly than this. */
    int rightPrecedence() {
        return this == CONCAT || this == POWER ? precedence - 1 : precedence;
    }

    static @Nullable Operator unary(Token token) {
        return switch (token) {
            case NOT -> NOT;
            case MINUS -> NEGATE;
            case HASH -> LENGTH;
            default -> null;
        };
    }

    static @Nullable Operator binary(Token token) {
        return switch (token) {
            case OR -> OR;
            case AND -> AND;
            case EQUAL -> EQUAL;
            case NOT_EQUAL -> NOT_EQUAL;
            case LESS -> LESS;
            case LESS_EQUAL -> LESS_EQUAL;
            case GREATER -> GREATER;
            case GREATER_EQUAL -> GREATER_EQUAL;
            case CONCAT -> CONCAT;
            case PLUS -> ADD;
            case MINUS -> SUBTRACT;
            case STAR -> MULTIPLY;
            case SLASH -> DIVIDE;
            case PERCENT -> MODULO;
            case CARET -> POWER;
            default -> null;
        };
    }
}
