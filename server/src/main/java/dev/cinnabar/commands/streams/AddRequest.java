package dev.cinnabar.commands.streams;

import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Effect;
import dev.cinnabar.resp.Arguments;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.structures.stream.Fields;
import dev.cinnabar.structures.stream.Stream;
import dev.cinnabar.structures.stream.StreamId;

/** The arguments of one XADD, which are also the fields of its entry. */
final class AddRequest implements Fields {
    private enum IdForm {
        AUTOMATIC,
        OPEN_SEQUENCE,
        EXACT
    }

    private static final int ABSENT = 0;

    private final TrimOptions trimming;
    private final IdSyntax ids = new IdSyntax();
    private final StreamId id = new StreamId();
    private final ContentHash contentHash = new ContentHash();
    private final Scratch idText = new Scratch();
    private Arguments args = new Arguments();
    private boolean replaying;
    private IdForm idForm = IdForm.AUTOMATIC;
    private boolean mayCreate;
    private int producerIndex;
    private int messageIndex;
    private int firstField;
    private long textBytes;

    AddRequest(TrimOptions trimming) {
        this.trimming = trimming;
    }

    /** A request from a log may use options together that a client may not. */
    void parse(Arguments request, boolean fromLog) {
        args = request;
        replaying = fromLog;
        mayCreate = true;
        producerIndex = ABSENT;
        trimming.reset();
        int index = 2;
        for (int next; index < args.count() && (next = acceptOption(index)) > index; ) {
            index = next;
        }
        if (index < args.count()) {
            parseId(args.get(index));
        }
        trimming.finish(false, replaying);
        firstField = index + 1;
        if (args.count() - firstField < 2 || (args.count() - firstField) % 2 != 0) {
            throw CommandException.wrongArity("xadd");
        }
        if (idForm == IdForm.EXACT && id.isZero()) {
            throw new CommandException("ERR The ID specified in XADD must be greater than 0-0");
        }
        textBytes = Fields.super.textBytes();
    }

    /** Returns the index after the option, or the same index if there is none. */
    private int acceptOption(int index) {
        Slice word = args.get(index);
        if (word.isEmpty() || word.byteAt(0) < 'A') {
            return index;
        }
        int next = trimming.accept(args, index);
        if (next > index) {
            return next;
        }
        if (word.is("NOMKSTREAM")) {
            mayCreate = false;
            return index + 1;
        }
        if (word.is("IDMPAUTO") && index + 1 < args.count()) {
            acceptProducer(index + 1, ABSENT);
            return index + 2;
        }
        if (word.is("IDMP") && index + 2 < args.count()) {
            acceptProducer(index + 1, index + 2);
            return index + 3;
        }
        return index;
    }

    private void acceptProducer(int producer, int message) {
        if (isIdempotent()) {
            throw new CommandException("ERR syntax error, IDMP/IDMPAUTO specified multiple times");
        }
        if (args.get(producer).isEmpty()) {
            throw new CommandException("ERR syntax error, " + (message == ABSENT ? "IDMPAUTO" : "IDMP")
                    + " requires a non-empty producer ID");
        }
        if (message != ABSENT && args.get(message).isEmpty()) {
            throw new CommandException("ERR syntax error, IDMP requires a non-empty idempotent ID");
        }
        producerIndex = producer;
        messageIndex = message;
    }

    private void parseId(Slice text) {
        if (text.is("*")) {
            idForm = IdForm.AUTOMATIC;
            return;
        }
        idForm = ids.tryOpenSequence(text, id) ? IdForm.OPEN_SEQUENCE : IdForm.EXACT;
        if (idForm == IdForm.EXACT) {
            ids.exact(text, id);
        }
        if (isIdempotent() && !replaying) {
            throw new CommandException("ERR syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs");
        }
    }

    /** Whether the message is a duplicate. A log has decided that already: it gives an ID to those that were not. */
    boolean isDuplicate(boolean known) {
        return replaying ? idForm == IdForm.AUTOMATIC : known;
    }

    boolean isDeterministic() {
        return idForm == IdForm.EXACT && !trimming.isApproximate();
    }

    /** Adds the arguments that repeat what the request did. */
    Effect spell(Effect effect, Stream stream) {
        trimming.spell(effect.add(args.get(1)), args, stream);
        if (isIdempotent()) {
            effect.add(args, producerIndex - 1, Math.max(producerIndex, messageIndex) + 1);
        }
        return effect.add(id.text(idText)).add(args, firstField, args.count());
    }

    boolean mayCreate() {
        return mayCreate;
    }

    boolean isIdempotent() {
        return producerIndex != ABSENT;
    }

    Slice producer() {
        return args.get(producerIndex);
    }

    /** What tells this message from its producer's others. */
    Slice message() {
        return messageIndex == ABSENT ? contentHash.of(this) : args.get(messageIndex);
    }

    /** The ID that the entry gets in a stream whose last ID is given. */
    StreamId idAfter(StreamId last, long now) {
        if (last.isMax()) {
            throw new CommandException("ERR The stream has exhausted the last possible ID, unable to add more items");
        }
        if (idForm == IdForm.AUTOMATIC) {
            return Long.compareUnsigned(now, last.millis()) > 0
                    ? id.set(now, 0)
                    : id.set(last).increment();
        }
        if (idForm == IdForm.OPEN_SEQUENCE && id.millis() == last.millis()) {
            id.set(last.millis(), last.sequence() + 1);
        }
        if (!last.isBefore(id)) {
            throw new CommandException(
                    "ERR The ID specified in XADD is equal or smaller than the target stream top item");
        }
        return id;
    }

    @Override
    public int count() {
        return (args.count() - firstField) / 2;
    }

    @Override
    public Slice name(int index) {
        return args.get(firstField + 2 * index);
    }

    @Override
    public Slice value(int index) {
        return args.get(firstField + 2 * index + 1);
    }

    @Override
    public long textBytes() {
        return textBytes;
    }
}
