package dev.cinnabar.lua.syntax;

import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses expressions, by precedence climbing. */
final class ExpressionParser {
    private final Lexer lexer;
    private final Parser parser;

    ExpressionParser(Lexer lexer, Parser parser) {
        this.lexer = lexer;
        this.parser = parser;
    }

    Expression expression() {
        return above(0);
    }

    List<Expression> list() {
        List<Expression> list = new ArrayList<>();
        Expression last = expression();
        while (lexer.accept(Token.COMMA)) {
            list.add(readNow(last));
            last = expression();
        }
        list.add(last);
        return list;
    }

    /**
     * Lua 5.1 emits a read only when it has seen what the value is for, so a failing read reports the line of the
     * operator, comma or bracket after it.
     */
    private Expression readNow(Expression expression) {
        int line = lexer.previousLine();
        if (expression instanceof Expression.Index index && index.line() != line) {
            return new Expression.Index(index.target(), index.key(), line);
        } else if (expression instanceof Expression.Global global && global.line() != line) {
            return new Expression.Global(global.name(), line);
        }
        return expression;
    }

    /** An expression whose operators all bind more tightly than {@code precedence}. */
    private Expression above(int precedence) {
        parser.descend();
        Expression left = unary();
        Operator operator = Operator.binary(lexer.token());
        while (operator != null && operator.precedence > precedence) {
            lexer.advance();
            left = readNow(left);
            Expression right = above(operator.rightPrecedence());
            left = combine(operator, left, right);
            operator = Operator.binary(lexer.token());
        }
        parser.ascend();
        return left;
    }

    /** A constant that cannot decide an "and" or an "or" drops out, and errors then name the other operand. */
    private Expression combine(Operator operator, Expression left, Expression right) {
        Expression bare = left;
        while (bare instanceof Expression.Parenthesized parenthesized) {
            bare = parenthesized.inner();
        }
        if (bare instanceof Expression.Constant constant
                && operator == (Values.isTrue(constant.value()) ? Operator.AND : Operator.OR)) {
            return new Expression.Parenthesized(right);
        }
        return new Expression.Binary(operator, left, right, lexer.previousLine());
    }

    private Expression unary() {
        Operator operator = Operator.unary(lexer.token());
        if (operator == null) {
            return simple();
        }
        lexer.advance();
        Expression operand = above(operator.precedence);
        if (operator == Operator.NEGATE
                && operand instanceof Expression.Constant constant
                && constant.value() instanceof Double number) {
            return new Expression.Constant(-number);
        }
        return new Expression.Unary(operator, operand, lexer.previousLine());
    }

    private Expression simple() {
        return switch (lexer.token()) {
            case NUMBER -> constant(lexer.number());
            case STRING -> constant(lexer.text());
            case NIL -> constant(null);
            case TRUE -> constant(true);
            case FALSE -> constant(false);
            case ELLIPSIS -> varargs();
            case OPEN_BRACE -> table();
            case FUNCTION -> {
                lexer.advance();
                yield parser.function(false, lexer.line());
            }
            default -> suffixed();
        };
    }

    private Expression constant(@Nullable Object value) {
        lexer.advance();
        return new Expression.Constant(value);
    }

    private Expression varargs() {
        if (!parser.scope().variadic) {
            throw lexer.error("cannot use '...' outside a vararg function");
        }
        parser.scope().usesVarargs = true;
        lexer.advance();
        return new Expression.Varargs();
    }

    /** A name or a parenthesized expression, and the fields and calls that follow it. */
    Expression suffixed() {
        Expression expression = primary();
        while (true) {
            parser.spend();
            switch (lexer.token()) {
                case DOT -> {
                    lexer.advance();
                    expression = index(expression, new Expression.Constant(lexer.expectName()));
                }
                case OPEN_BRACKET -> expression = index(expression, bracketed());
                case COLON -> {
                    lexer.advance();
                    LuaString method = lexer.expectName();
                    expression = call(readNow(expression), method);
                }
                case OPEN_PAREN, OPEN_BRACE, STRING -> expression = call(expression, null);
                default -> {
                    return expression;
                }
            }
        }
    }

    private Expression primary() {
        int line = lexer.line();
        if (lexer.token() == Token.NAME) {
            return parser.scope().resolve(lexer.expectName(), line);
        } else if (!lexer.accept(Token.OPEN_PAREN)) {
            throw lexer.error("unexpected symbol");
        }
        Expression inner = expression();
        lexer.expectClosing(Token.CLOSE_PAREN, Token.OPEN_PAREN, line);
        return new Expression.Parenthesized(readNow(inner));
    }

    private Expression index(Expression target, Expression key) {
        return new Expression.Index(target, key, lexer.previousLine());
    }

    private Expression bracketed() {
        lexer.advance();
        Expression key = expression();
        lexer.expect(Token.CLOSE_BRACKET);
        return key;
    }

    private Expression call(Expression target, @Nullable LuaString method) {
        int line = lexer.line();
        List<Expression> arguments = switch (lexer.token()) {
            case STRING -> List.of(constant(lexer.text()));
            case OPEN_BRACE -> List.of(table());
            case OPEN_PAREN -> parenthesizedArguments(line);
            default -> throw lexer.error("function arguments expected");
        };
        return new Expression.Call(target, method, arguments, line);
    }

    private List<Expression> parenthesizedArguments(int line) {
        if (line != lexer.previousLine()) {
            throw lexer.error("ambiguous syntax (function call x new statement)");
        }
        lexer.advance();
        if (lexer.accept(Token.CLOSE_PAREN)) {
            return List.of();
        }
        List<Expression> arguments = list();
        lexer.expectClosing(Token.CLOSE_PAREN, Token.OPEN_PAREN, line);
        arguments.add(readNow(arguments.removeLast()));
        return arguments;
    }

    private Expression table() {
        int line = lexer.line();
        lexer.advance();
        List<Expression.Field> fields = new ArrayList<>();
        while (lexer.token() != Token.CLOSE_BRACE) {
            Expression key = fieldKey();
            Expression value = expression();
            fields.add(new Expression.Field(key, value, lexer.previousLine()));
            if (!lexer.accept(Token.COMMA) && !lexer.accept(Token.SEMICOLON)) {
                break;
            }
        }
        lexer.expectClosing(Token.CLOSE_BRACE, Token.OPEN_BRACE, line);
        if (!fields.isEmpty() && fields.getLast().key() == null) {
            fields.add(new Expression.Field(null, readNow(fields.removeLast().value()), line));
        }
        return new Expression.Table(fields);
    }

    private @Nullable Expression fieldKey() {
        Expression key;
        if (lexer.token() == Token.OPEN_BRACKET) {
            key = bracketed();
        } else if (lexer.token() == Token.NAME && lexer.assignmentFollows()) {
            key = constant(lexer.text());
        } else {
            return null;
        }
        lexer.expect(Token.ASSIGN);
        return key;
    }
}
