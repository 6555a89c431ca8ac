package dev.cinnabar.commands.sort;

import static dev.cinnabar.commands.CommandFlag.DENYOOM;
import static dev.cinnabar.commands.CommandFlag.READONLY;
import static dev.cinnabar.commands.CommandFlag.WRITE;
import static dev.cinnabar.commands.KeyUse.ACCESS;
import static dev.cinnabar.commands.KeyUse.OW;
import static dev.cinnabar.commands.KeyUse.RO;
import static dev.cinnabar.commands.KeyUse.UPDATE;

import dev.cinnabar.bytes.Doubles;
import dev.cinnabar.bytes.Item;
import dev.cinnabar.bytes.Scratch;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Category;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.EffectSeries;
import dev.cinnabar.commands.Effects;
import dev.cinnabar.commands.Family;
import dev.cinnabar.commands.KeySpec;
import dev.cinnabar.commands.KeySpec.Unknown;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.hashes.FieldReader;
import dev.cinnabar.commands.lists.Lists;
import dev.cinnabar.commands.strings.Strings;
import dev.cinnabar.config.KeyspaceEvents.Flag;
import dev.cinnabar.keyspace.Entry;
import dev.cinnabar.keyspace.Event;
import dev.cinnabar.keyspace.Keyspace;
import dev.cinnabar.keyspace.Type;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.Budget;
import dev.cinnabar.structures.LoosePayload;
import dev.cinnabar.structures.list.BlockLimits;
import dev.cinnabar.structures.list.ListView;
import dev.cinnabar.structures.sort.SortBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** SORT and SORT_RO. */
public final class SortCommands {
    private static final Event SORTSTORE = new Event(Flag.LIST, "sortstore");
    private static final Slice EMPTY = Slice.of("");

    private final Keyspace keys;
    private final Source source;
    private final Strings strings;
    private final FieldReader fields;
    private final Lists lists;
    private final SortBuffer buffer;
    private final ListView result;
    private final LoosePayload resultBytes;
    private final Scratch element = new Scratch();
    private final Scratch madeKey = new Scratch();
    private final Slice collated = new Slice();

    private SortCommands(Workspace workspace) {
        keys = workspace.keys();
        source = new Source(workspace);
        strings = new Strings(workspace);
        fields = new FieldReader(workspace);
        lists = new Lists(workspace);
        buffer = new SortBuffer(workspace.allocator());
        result = new ListView(workspace.allocator());
        resultBytes = new LoosePayload(workspace.allocator());
    }

    public static void declare(Declarations all) {
        Family<SortCommands> family = all.family(
                "generic", SortCommands::new, Category.SET, Category.SORTEDSET, Category.LIST, Category.DANGEROUS);
        KeySpec fromPatterns = new KeySpec(new Unknown(), new Unknown(), RO, ACCESS);
        String syntax =
                "key [BY by-pattern:pattern] [LIMIT offset:int count:int] [GET get-pattern:pattern]... [ASC | DESC] [ALPHA]";
        family.add("sort", -2, (commands, call) -> commands.sort(call, true))
                .flags(WRITE, DENYOOM)
                .key(1, RO, ACCESS)
                .keys(fromPatterns)
                .keys(new KeySpec(new Unknown(), new Unknown(), OW, UPDATE))
                .syntax(syntax + " [STORE destination:key]")
                .summary(
                        "Orders the elements of a list, set or sorted set, and returns them or stores them as a list.");
        family.add("sort_ro", -2, (commands, call) -> commands.sort(call, false))
                .flags(READONLY)
                .key(1, RO, ACCESS)
                .keys(fromPatterns)
                .since("7.0.0")
                .syntax(syntax)
                .summary("As SORT, without STORE.");
    }

    private void sort(Call call, boolean mayStore) {
        SortRequest request = new SortRequest(call, mayStore);
        Entry found = source.read(call.args().get(1));
        Entry entry = found == null ? null : found.retain();
        boolean mustBeRepeatable = request.destination != null || call.isFromScript();
        if (request.unsorted && entry != null && entry.type() == Type.SET && mustBeRepeatable) {
            request.sortByName();
        }
        long size = entry == null ? 0 : source.size(entry);
        long values = request.kept(size) * Math.max(request.gets.size(), 1);
        ReplyWriter reply = call.reply();
        if (request.destination != null) {
            store(request, entry, request.destination);
            if (request.by != null && request.alphabetic && call.effects().isOn()) {
                logResult(call.effects(), request.destination);
            }
            reply.integer(values);
            return;
        }
        reply.array(values);
        produce(request, entry, value -> {
            if (value == null) {
                reply.nil();
            } else {
                reply.bulk(value);
            }
        });
    }

    private void store(SortRequest request, @Nullable Entry entry, Slice destination) {
        BlockLimits limits = lists.limits();
        result.create(resultBytes);
        try {
            produce(request, entry, value -> result.append(value == null ? EMPTY : value, limits));
            result.finish(limits);
            replace(destination);
        } finally {
            if (resultBytes.length() > 0) {
                result.release(Budget.unlimited());
                resultBytes.resize(0);
            }
        }
    }

    /** Elements with equal texts as weights come in the order of their source, which differs from server to server. */
    private void logResult(Effects effects, Slice destination) {
        Entry stored = keys.find(destination);
        if (stored != null) {
            effects.insteadDelete(destination);
            EffectSeries pushes = new EffectSeries(effects, "RPUSH", destination);
            source.walk(
                    stored, 0, source.size(stored), false, next -> pushes.next().add(next.text()));
            pushes.finish();
        }
    }

    private void replace(Slice destination) {
        if (result.size() > 0) {
            keys.values().storeResult(destination, Lists.kindOf(result), resultBytes, SORTSTORE);
        } else {
            keys.values().storeEmptyResult(destination);
        }
    }

    /** Gives the output its values, with null for one that a pattern did not find. Any error comes before the first. */
    private void produce(SortRequest request, @Nullable Entry entry, Consumer<@Nullable Slice> output) {
        if (entry == null) {
            return;
        }
        long size = source.size(entry);
        long from = request.skipped(size);
        long count = request.kept(size);
        if (!request.unsorted) {
            try (SortBuffer sorted = buffer.open(size, request.descending)) {
                source.walk(entry, 0, size, false, next -> weigh(request, next));
                if (request.alphabetic && request.by != null && count < size) {
                    sorted.sortUnstably(from, from + count);
                } else {
                    sorted.sort(from, from + count);
                }
                for (long i = from; i < from + count; i++) {
                    emit(request, sorted.element(i, element), output);
                }
            } finally {
                collated.clear();
            }
        } else if (count > 0) {
            source.walk(entry, from, count, request.descending, next -> emit(request, next.text(), output));
        }
    }

    private void weigh(SortRequest request, Item item) {
        if (request.by == null && !request.alphabetic && item.isNumber()) {
            buffer.add(item.number());
            return;
        }
        Slice next = item.text();
        Slice weight = request.by == null ? next : lookUp(request.by, next);
        if (request.alphabetic) {
            // Redis collates, which stops at a zero byte, unless it stores the result.
            buffer.add(
                    next,
                    weight == null || request.destination != null ? weight : KeyPattern.beforeZero(weight, collated));
            return;
        }
        double number = weight == null ? 0 : Doubles.parse(weight);
        if (Double.isNaN(number)) {
            throw new CommandException("ERR One or more scores can't be converted into double");
        }
        buffer.add(next, number);
    }

    private void emit(SortRequest request, Slice next, Consumer<@Nullable Slice> output) {
        if (request.gets.isEmpty()) {
            output.accept(next);
        }
        for (int i = 0; i < request.gets.size(); i++) {
            output.accept(lookUp(request.gets.get(i), next));
        }
    }

    private @Nullable Slice lookUp(KeyPattern pattern, Slice next) {
        if (!pattern.namesKeys()) {
            return pattern.isElement() ? next : null;
        }
        Slice key = pattern.key(next, madeKey);
        Slice field = pattern.field();
        Entry entry = keys.read(key);
        if (entry == null || entry.type() != (field == null ? Type.STRING : Type.HASH)) {
            return null;
        }
        return field == null ? strings.text(entry) : fields.value(key, entry, field);
    }
}
