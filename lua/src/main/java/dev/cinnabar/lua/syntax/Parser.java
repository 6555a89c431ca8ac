package dev.cinnabar.lua.syntax;

import dev.cinnabar.lua.LuaState;
import dev.cinnabar.lua.LuaString;
import java.util.ArrayList;
import java.util.List;

/** Parses statements and functions, by recursive descent. {@link ExpressionParser} does the rest. */
public final class Parser {
    private static final int MAX_NESTING = 200;
    private static final LuaString SELF = LuaString.of("self");
    private static final LuaString ARG = LuaString.of("arg");

    private final LuaState lua;
    private final Lexer lexer;
    private final ExpressionParser expressions;
    private Scope scope;
    private int nesting;

    private Parser(LuaState lua, Lexer lexer) {
        this.lua = lua;
        this.lexer = lexer;
        expressions = new ExpressionParser(lexer, this);
        scope = new Scope(lexer, null, 0);
    }

    /** Throws a {@link dev.cinnabar.lua.LuaError} for bad syntax. The state pays for the work. */
    public static Expression.Function parse(LuaState lua, byte[] source, String chunkName) {
        return new Parser(lua, new Lexer(source, chunkName)).chunk();
    }

    private Expression.Function chunk() {
        scope.variadic = true;
        lexer.advance();
        List<Statement> body = statements();
        lexer.expect(Token.EOF);
        return new Expression.Function(List.of(), scope.usesVarargs, null, List.of(), body);
    }

    Scope scope() {
        return scope;
    }

    /** Pays for one more node of the tree, so that a huge source meets the memory limit. */
    void spend() {
        lua.spend(1);
    }

    void descend() {
        spend();
        if (++nesting > MAX_NESTING) {
            throw lexer.limitError("chunk has too many syntax levels");
        }
    }

    void ascend() {
        nesting--;
    }

    /** From the opening parenthesis to "end". */
    Expression.Function function(boolean method, int line) {
        Scope outer = scope;
        scope = new Scope(lexer, outer, line);
        List<Variable> parameters = parameters(method);
        parameters.forEach(scope::declare);
        Variable arg = scope.variadic ? new Variable(ARG) : null;
        if (arg != null) {
            scope.declare(arg);
        }
        List<Statement> body = statements();
        lexer.expectClosing(Token.END, Token.FUNCTION, line);
        if (arg != null && scope.usesVarargs) {
            body.addFirst(new Statement.Declare(List.of(arg), List.of()));
            arg = null;
        }
        Expression.Function function = new Expression.Function(parameters, scope.variadic, arg, scope.upvalues, body);
        scope = outer;
        return function;
    }

    private List<Variable> parameters(boolean method) {
        List<Variable> parameters = new ArrayList<>();
        if (method) {
            parameters.add(new Variable(SELF));
        }
        lexer.expect(Token.OPEN_PAREN);
        if (lexer.token() != Token.CLOSE_PAREN) {
            do {
                if (lexer.token() == Token.NAME) {
                    parameters.add(variable());
                } else if (lexer.accept(Token.ELLIPSIS)) {
                    scope.variadic = true;
                } else {
                    throw lexer.error("<name> or '...' expected");
                }
            } while (!scope.variadic && lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PAREN);
        return parameters;
    }

    private List<Statement> block() {
        int mark = scope.mark();
        List<Statement> body = statements();
        scope.forgetSince(mark);
        return body;
    }

    private List<Statement> statements() {
        descend();
        List<Statement> body = new ArrayList<>();
        boolean closed = false;
        while (!closed && !atBlockEnd()) {
            closed = lexer.token() == Token.RETURN || lexer.token() == Token.BREAK;
            spend();
            body.add(statement());
            lexer.accept(Token.SEMICOLON);
        }
        ascend();
        return body;
    }

    private boolean atBlockEnd() {
        return switch (lexer.token()) {
            case ELSE, ELSEIF, END, UNTIL, EOF -> true;
            default -> false;
        };
    }

    private Statement statement() {
        int line = lexer.line();
        return switch (lexer.token()) {
            case IF -> ifStatement(line);
            case WHILE -> whileStatement(line);
            case DO -> doStatement(line);
            case FOR -> forStatement(line);
            case REPEAT -> repeatStatement(line);
            case FUNCTION -> functionStatement(line);
            case LOCAL -> localStatement();
            case RETURN -> returnStatement();
            case BREAK -> breakStatement();
            default -> callOrAssignment();
        };
    }

    private Statement ifStatement(int line) {
        List<Statement.Branch> branches = new ArrayList<>();
        do {
            lexer.advance();
            Expression condition = expressions.expression();
            lexer.expect(Token.THEN);
            branches.add(new Statement.Branch(condition, block()));
        } while (lexer.token() == Token.ELSEIF);
        List<Statement> otherwise = lexer.accept(Token.ELSE) ? block() : List.of();
        lexer.expectClosing(Token.END, Token.IF, line);
        return new Statement.If(branches, otherwise);
    }

    private Statement doStatement(int line) {
        lexer.advance();
        List<Statement> body = block();
        lexer.expectClosing(Token.END, Token.DO, line);
        return new Statement.Block(body);
    }

    private Statement whileStatement(int line) {
        lexer.advance();
        Expression condition = expressions.expression();
        return new Statement.While(condition, loopBody(List.of(), Token.WHILE, line), line);
    }

    private List<Statement> loopBody(List<Variable> variables, Token opener, int line) {
        int mark = scope.mark();
        variables.forEach(scope::declare);
        lexer.expect(Token.DO);
        scope.loopDepth++;
        List<Statement> body = statements();
        scope.loopDepth--;
        scope.forgetSince(mark);
        lexer.expectClosing(Token.END, opener, line);
        return body;
    }

    private Statement repeatStatement(int line) {
        lexer.advance();
        int mark = scope.mark();
        scope.loopDepth++;
        List<Statement> body = statements();
        scope.loopDepth--;
        lexer.expectClosing(Token.UNTIL, Token.REPEAT, line);
        Expression condition = expressions.expression();
        scope.forgetSince(mark);
        return new Statement.Repeat(body, condition, line);
    }

    private Statement forStatement(int line) {
        lexer.advance();
        Variable first = variable();
        if (lexer.accept(Token.ASSIGN)) {
            Expression start = expressions.expression();
            lexer.expect(Token.COMMA);
            Expression limit = expressions.expression();
            Expression step = lexer.accept(Token.COMMA) ? expressions.expression() : new Expression.Constant(1.0);
            int doLine = lexer.line();
            List<Statement> body = loopBody(List.of(first), Token.FOR, line);
            return new Statement.NumericFor(first, List.of(start, limit, step), body, doLine);
        } else if (lexer.token() != Token.COMMA && lexer.token() != Token.IN) {
            throw lexer.error("'=' or 'in' expected");
        }
        List<Variable> variables = variablesAfter(first);
        lexer.expect(Token.IN);
        int iteratorLine = lexer.line();
        List<Expression> iterator = expressions.list();
        return new Statement.GenericFor(variables, iterator, loopBody(variables, Token.FOR, line), iteratorLine);
    }

    private Variable variable() {
        return new Variable(lexer.expectName());
    }

    private List<Variable> variablesAfter(Variable first) {
        List<Variable> variables = new ArrayList<>();
        variables.add(first);
        while (lexer.accept(Token.COMMA)) {
            spend();
            variables.add(variable());
        }
        return variables;
    }

    private Statement functionStatement(int line) {
        lexer.advance();
        Expression target = scope.resolve(lexer.expectName(), line);
        boolean method = false;
        while (!method && (lexer.token() == Token.DOT || lexer.token() == Token.COLON)) {
            spend();
            method = lexer.token() == Token.COLON;
            lexer.advance();
            target = new Expression.Index(target, new Expression.Constant(lexer.expectName()), line);
        }
        return new Statement.Assign(List.of(target), List.of(function(method, line)), line);
    }

    private Statement localStatement() {
        lexer.advance();
        if (lexer.accept(Token.FUNCTION)) {
            Variable variable = variable();
            scope.declare(variable);
            return new Statement.DeclareFunction(variable, function(false, lexer.line()));
        }
        List<Variable> variables = variablesAfter(variable());
        List<Expression> values = lexer.accept(Token.ASSIGN) ? expressions.list() : List.of();
        variables.forEach(scope::declare);
        return new Statement.Declare(variables, values);
    }

    private Statement returnStatement() {
        lexer.advance();
        return new Statement.Return(atBlockEnd() || lexer.token() == Token.SEMICOLON ? List.of() : expressions.list());
    }

    private Statement breakStatement() {
        lexer.advance();
        if (scope.loopDepth == 0) {
            throw lexer.error("no loop to break");
        }
        return new Statement.Break();
    }

    private Statement callOrAssignment() {
        Expression first = expressions.suffixed();
        if (first instanceof Expression.Call call) {
            return new Statement.Evaluate(call);
        }
        List<Expression> targets = new ArrayList<>();
        targets.add(assignable(first));
        while (lexer.accept(Token.COMMA)) {
            targets.add(assignable(expressions.suffixed()));
        }
        lexer.expect(Token.ASSIGN);
        List<Expression> values = expressions.list();
        return new Statement.Assign(targets, values, lexer.previousLine());
    }

    private Expression assignable(Expression target) {
        if (target instanceof Expression.Call || target instanceof Expression.Parenthesized) {
            throw lexer.error("syntax error");
        }
        return target;
    }
}
