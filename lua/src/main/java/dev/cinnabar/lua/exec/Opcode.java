package dev.cinnabar.lua.exec;

/** What an instruction does, with its operands. {@link Routine} names the method that gives each its meaning. */
enum Opcode {
    /** value */
    MOVE,
    /** values...: makes an array of them. */
    LIST,
    /** array: replaces its last element, a pack, with that pack's values. */
    SPREAD,
    /** pack, index */
    PICK,
    /** value */
    NEW_CELL,
    /** cell */
    GET_CELL,
    /** cell, value */
    SET_CELL,
    /** name */
    GET_GLOBAL,
    /** name, value */
    SET_GLOBAL,
    /** target, key */
    GET_FIELD,
    /** target, key, value */
    SET_FIELD,
    /** array size, hash size */
    NEW_TABLE,
    /** table, offset, array */
    SET_ELEMENTS,
    /** array */
    ARG_TABLE,
    /** prototype, array of cells */
    CLOSURE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MODULO,
    POWER,
    NEGATE,
    NOT,
    LENGTH,
    /** array */
    CONCAT,
    /** value, role */
    LOOP_BOUND,
    /** callee, array: gives a pack. */
    CALL,
    /** callee, array: gives a pack or a {@link Transfer}, which the next instruction returns. */
    TAIL_CALL,
    /** callee, array: the call of a generic for. */
    ITERATE,
    /** pack */
    RETURN,
    JUMP,
    /** Every backward jump, so that every loop burns fuel. */
    LOOP,
    /** value. This and the tests below jump if their answer is the instruction's {@code jumpIf}. */
    IS_TRUE,
    EQUAL,
    LESS,
    LESS_OR_EQUAL,
    /** counter, limit, step */
    IN_RANGE
}
