package dev.cinnabar.bytes;

/**
 * A reusable holder of one byte string that may be the canonical text of an integer. It converts between the text and
 * the number only when asked, so that integers can go from one collection to another without being printed.
 */
public final class Item {
    private final Scratch scratch;
    private Slice text = new Slice();
    private boolean hasText;
    private boolean parsed;
    private boolean isNumber;
    private long number;

    public Item() {
        this(new Scratch());
    }

    public Item(Scratch scratch) {
        this.scratch = scratch;
    }

    /** The slice must stay as it is while the item is in use. */
    public Item of(Slice bytes) {
        text = bytes;
        hasText = true;
        parsed = false;
        return this;
    }

    public Item of(long value) {
        number = value;
        isNumber = true;
        parsed = true;
        hasText = false;
        return this;
    }

    /** A home for bytes that this item is about to hold. */
    public Scratch scratch() {
        return scratch;
    }

    public boolean isNumber() {
        if (!parsed) {
            number = Integers.parse(text);
            isNumber = Integers.isValid(number, text);
            parsed = true;
        }
        return isNumber;
    }

    public long number() {
        if (!isNumber()) {
            throw new IllegalStateException("the item is not a number");
        }
        return number;
    }

    public Slice text() {
        if (!hasText) {
            text = scratch.text(number);
            hasText = true;
        }
        return text;
    }

    /** Whether {@link #text} is there without printing. If it is not, this is a number. */
    public boolean hasText() {
        return hasText;
    }

    /** The length of the text. */
    public int length() {
        return hasText ? text.length() : Integers.length(number);
    }
}
