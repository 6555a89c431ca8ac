package dev.cinnabar.lua.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cinnabar.lua.Ascii;
import dev.cinnabar.lua.LuaError;
import dev.cinnabar.lua.LuaString;
import dev.cinnabar.lua.NumberScanner;
import dev.cinnabar.lua.Site;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** Cuts source into tokens, and stands on one of them. */
final class Lexer {
    private static final int END = -1;
    private static final int LABEL_WIDTH = 80;
    private static final Map<LuaString, Token> KEYWORDS = Arrays.stream(Token.values())
            .filter(token -> token.compareTo(Token.WHILE) <= 0)
            .collect(Collectors.toUnmodifiableMap(token -> LuaString.of(token.text), token -> token));

    private final byte[] source;
    private final String chunkName;
    private int position;
    private int line = 1;
    private int previousLine = 1;
    private int tokenStart;
    private Token token = Token.EOF;
    private LuaString text = LuaString.EMPTY;
    private double number;

    Lexer(byte[] source, String chunkName) {
        this.source = source;
        this.chunkName = chunkName;
    }

    Token token() {
        return token;
    }

    /** The content of a name or a string. */
    LuaString text() {
        return text;
    }

    double number() {
        return number;
    }

    /** The line on which the current token ends. */
    int line() {
        return line;
    }

    /** The line on which the token before it ends. */
    int previousLine() {
        return previousLine;
    }

    void advance() {
        previousLine = line;
        skipBlanks();
        tokenStart = position;
        token = scan();
    }

    boolean accept(Token wanted) {
        boolean found = token == wanted;
        if (found) {
            advance();
        }
        return found;
    }

    void expect(Token wanted) {
        if (!accept(wanted)) {
            throw error("'" + wanted.text + "' expected");
        }
    }

    void expectClosing(Token closer, Token opener, int openerLine) {
        if (token != closer && openerLine != line) {
            throw error("'%s' expected (to close '%s' at line %s)".formatted(closer.text, opener.text, openerLine));
        }
        expect(closer);
    }

    LuaString expectName() {
        LuaString name = text;
        expect(Token.NAME);
        return name;
    }

    /** Whether the token after the current one is a lone "=". */
    boolean assignmentFollows() {
        int savedPosition = position;
        int savedLine = line;
        skipBlanks();
        boolean follows = peek(0) == '=' && peek(1) != '=';
        position = savedPosition;
        line = savedLine;
        return follows;
    }

    /** A syntax error near the current token. */
    LuaError error(String message) {
        return switch (token) {
            case NAME, NUMBER -> errorNear(message, sourceText(tokenStart, position));
            case STRING -> errorNear(message, quotedText());
            case STRAY -> {
                int stray = source[tokenStart] & 0xff;
                String shown = Ascii.isControl(stray) ? "char(" + stray + ")" : String.valueOf((char) stray);
                yield stray == 0 ? limitError(message) : errorNear(message, shown);
            }
            default -> errorNear(message, token.text);
        };
    }

    LuaError limitError(String message) {
        return new LuaError(Site.label(chunkName, LABEL_WIDTH) + ":" + line + ": " + message);
    }

    private LuaError errorNear(String message, String near) {
        return limitError(message + " near '" + LuaString.of(near).toCString() + "'");
    }

    private String quotedText() {
        int delimiter = source[tokenStart] == '[' ? countEquals(tokenStart + 1) + 2 : 1;
        return sourceText(tokenStart, tokenStart + delimiter) + text + sourceText(position - delimiter, position);
    }

    private String sourceText(int from, int to) {
        return new String(source, from, to - from, ISO_8859_1);
    }

    private int peek(int ahead) {
        return position + ahead < source.length ? source[position + ahead] & 0xff : END;
    }

    private boolean skip(char wanted) {
        boolean found = peek(0) == wanted;
        if (found) {
            position++;
        }
        return found;
    }

    private boolean atNewline() {
        return peek(0) == '\n' || peek(0) == '\r';
    }

    /** CR LF and LF CR each count as one line break. */
    private boolean skipNewline() {
        if (!atNewline()) {
            return false;
        }
        skip(source[position++] == '\n' ? '\r' : '\n');
        line++;
        return true;
    }

    private void skipBlanks() {
        while (true) {
            if (peek(0) == '-' && peek(1) == '-') {
                position += 2;
                skipComment();
            } else if (!Ascii.isSpace(peek(0))) {
                return;
            } else if (!skipNewline()) {
                position++;
            }
        }
    }

    private void skipComment() {
        if (atLongBracket('[')) {
            scanLongText("comment");
            return;
        }
        while (peek(0) != END && !atNewline()) {
            position++;
        }
    }

    private Token scan() {
        int first = peek(0);
        if (first == END) {
            return Token.EOF;
        } else if (Ascii.isDigit(first) || (first == '.' && Ascii.isDigit(peek(1)))) {
            return scanNumber();
        } else if (isWordByte(first)) {
            skipWord();
            text = LuaString.copyOf(source, tokenStart, position);
            return KEYWORDS.getOrDefault(text, Token.NAME);
        } else if (first == '"' || first == '\'') {
            text = scanQuotedText();
            return Token.STRING;
        } else if (atLongBracket('[')) {
            text = scanLongText("string");
            return Token.STRING;
        } else if (first == '[' && peek(1) == '=') {
            throw errorNear("invalid long string delimiter", "[" + "=".repeat(countEquals(position + 1)));
        }
        return scanSymbol();
    }

    private Token scanSymbol() {
        return switch (source[position++]) {
            case '+' -> Token.PLUS;
            case '-' -> Token.MINUS;
            case '*' -> Token.STAR;
            case '/' -> Token.SLASH;
            case '%' -> Token.PERCENT;
            case '^' -> Token.CARET;
            case '#' -> Token.HASH;
            case '(' -> Token.OPEN_PAREN;
            case ')' -> Token.CLOSE_PAREN;
            case '{' -> Token.OPEN_BRACE;
            case '}' -> Token.CLOSE_BRACE;
            case '[' -> Token.OPEN_BRACKET;
            case ']' -> Token.CLOSE_BRACKET;
            case ';' -> Token.SEMICOLON;
            case ':' -> Token.COLON;
            case ',' -> Token.COMMA;
            case '=' -> skip('=') ? Token.EQUAL : Token.ASSIGN;
            case '~' -> skip('=') ? Token.NOT_EQUAL : Token.STRAY;
            case '<' -> skip('=') ? Token.LESS_EQUAL : Token.LESS;
            case '>' -> skip('=') ? Token.GREATER_EQUAL : Token.GREATER;
            case '.' -> !skip('.') ? Token.DOT : skip('.') ? Token.ELLIPSIS : Token.CONCAT;
            default -> Token.STRAY;
        };
    }

    private static boolean isWordByte(int c) {
        return Ascii.isLetterOrDigit(c) || c == '_';
    }

    private void skipWord() {
        while (isWordByte(peek(0))) {
            position++;
        }
    }

    private Token scanNumber() {
        while (Ascii.isDigit(peek(0)) || peek(0) == '.') {
            position++;
        }
        if (Ascii.toLower(peek(0)) == 'e' && (peek(1) == '+' || peek(1) == '-')) {
            position += 2;
        }
        skipWord();
        Double value = NumberScanner.parse(LuaString.copyOf(source, tokenStart, position));
        if (value == null) {
            throw errorNear("malformed number", sourceText(tokenStart, position));
        }
        number = value;
        return Token.NUMBER;
    }

    private LuaString scanQuotedText() {
        char quote = (char) source[position++];
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        while (!skip(quote)) {
            if (peek(0) == END) {
                throw errorNear("unfinished string", Token.EOF.text);
            } else if (atNewline()) {
                throw errorNear("unfinished string", quote + content.toString(ISO_8859_1));
            } else if (!skip('\\')) {
                content.write(source[position++]);
            } else if (peek(0) != END) {
                int escaped = scanEscape();
                if (escaped > 0xff) {
                    throw errorNear("escape sequence too large", quote + content.toString(ISO_8859_1));
                }
                content.write(escaped);
            }
        }
        return new LuaString(content.toByteArray());
    }

    private int scanEscape() {
        if (skipNewline()) {
            return '\n';
        } else if (Ascii.isDigit(peek(0))) {
            int code = 0;
            for (int digits = 0; digits < 3 && Ascii.isDigit(peek(0)); digits++) {
                code = code * 10 + (source[position++] - '0');
            }
            return code;
        }
        int letter = source[position++] & 0xff;
        int index = "abtnvfr".indexOf(letter); // the codes 7 to 13, in order
        return index < 0 ? letter : 7 + index;
    }

    private int countEquals(int from) {
        int end = from;
        while (end < source.length && source[end] == '=') {
            end++;
        }
        return end - from;
    }

    private boolean atLongBracket(char bracket) {
        return peek(0) == bracket && peek(1 + countEquals(position + 1)) == bracket;
    }

    private LuaString scanLongText(String what) {
        int level = countEquals(position + 1);
        position += level + 2;
        skipNewline();
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        while (!atLongBracket(']') || countEquals(position + 1) != level) {
            if (peek(0) == END) {
                throw errorNear("unfinished long " + what, Token.EOF.text);
            }
            content.write(skipNewline() ? '\n' : source[position++]);
        }
        position += level + 2;
        return new LuaString(content.toByteArray());
    }
}
