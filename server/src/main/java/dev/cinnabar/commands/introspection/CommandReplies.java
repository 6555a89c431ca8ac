package dev.cinnabar.commands.introspection;

import dev.cinnabar.commands.Command;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.KeySpec;
import dev.cinnabar.commands.KeySpec.Counted;
import dev.cinnabar.commands.KeySpec.Index;
import dev.cinnabar.commands.KeySpec.Keyword;
import dev.cinnabar.commands.KeySpec.Range;
import dev.cinnabar.commands.KeySpec.Unknown;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.resp.ReplyWriter;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes declarations in the shapes of COMMAND INFO and COMMAND DOCS. */
final class CommandReplies {
    private static final Set<KeyUse> UPPER_CASE_USES = EnumSet.of(KeyUse.RO, KeyUse.RW, KeyUse.OW, KeyUse.RM);

    private final ReplyWriter reply;
    private int keysSoFar;

    CommandReplies(ReplyWriter reply) {
        this.reply = reply;
    }

    void infos(Collection<Command> commands) {
        reply.array(commands.size());
        commands.forEach(this::info);
    }

    void info(Command command) {
        reply.array(10);
        reply.bulk(command.name());
        reply.integer(command.arity());
        statuses(Arrays.stream(CommandFlag.values())
                .filter(flag -> command.has(flag) && flag != CommandFlag.MAY_REPLICATE)
                .map(CommandReplies::lowerCase));
        keyRange(command);
        statuses(command.categories().stream().map(category -> "@" + lowerCase(category)));
        reply.set(command.tips().size());
        command.tips().forEach(reply::bulk);
        reply.set(command.keySpecs().size());
        command.keySpecs().forEach(this::keySpec);
        if (command.subcommands().isEmpty()) {
            reply.set(0);
        } else {
            infos(command.subcommands().all());
        }
    }

    void uses(Set<KeyUse> uses) {
        statuses(uses.stream().map(use -> UPPER_CASE_USES.contains(use) ? use.name() : lowerCase(use)));
    }

    void docs(Collection<Command> commands) {
        reply.map(commands.size());
        for (Command command : commands) {
            List<Argument> arguments = Syntax.parse(command.docs().syntax());
            List<History.Addition> history = History.of(command.name());
            reply.bulk(command.name());
            Command.Deprecation deprecation = command.docs().deprecation();
            reply.map((deprecation == null ? 3 : 6)
                    + countTrue(
                            command.docs().isInternal(),
                            !history.isEmpty(),
                            !arguments.isEmpty(),
                            !command.subcommands().isEmpty()));
            pair("summary", command.docs().summary());
            pair("since", command.docs().since());
            pair("group", command.docs().group());
            if (deprecation != null) {
                docFlag("deprecated");
                pair("deprecated_since", deprecation.since());
                pair("replaced_by", deprecation.replacement());
            }
            if (command.docs().isInternal()) {
                docFlag("syscmd");
            }
            history(history);
            keysSoFar = 0;
            arguments(command, arguments);
            if (!command.subcommands().isEmpty()) {
                reply.bulk("subcommands");
                docs(command.subcommands().all());
            }
        }
    }

    private void history(List<History.Addition> additions) {
        if (!additions.isEmpty()) {
            reply.bulk("history");
            reply.set(additions.size());
            for (History.Addition addition : additions) {
                reply.array(2);
                pair(addition.version(), addition.sentence());
            }
        }
    }

    private void docFlag(String flag) {
        reply.bulk("doc_flags");
        statuses(Stream.of(flag));
    }

    /** The older form, first key, last key and step, covers the fixed ranges that follow on from each other. */
    private void keyRange(Command command) {
        int first = 0;
        int last = 0;
        int step = 0;
        for (KeySpec spec : command.keySpecs()) {
            if (spec.start() instanceof Index(int index)
                    && spec.extent() instanceof Range range
                    && (first == 0 || index == last + 1)) {
                first = first == 0 ? index : first;
                last = range.last() < 0 ? range.last() : index + range.last();
                step = range.step();
            }
        }
        reply.integer(first);
        reply.integer(last);
        reply.integer(step);
    }

    private void keySpec(KeySpec spec) {
        reply.map(3);
        reply.bulk("flags");
        uses(spec.uses());
        reply.bulk("begin_search");
        switch (spec.start()) {
            case Index(int index) -> {
                openSpec("index", 1);
                pair("index", index);
            }
            case Keyword(String keyword, int from) -> {
                openSpec("keyword", 2);
                pair("keyword", keyword);
                pair("startfrom", from);
            }
            case Unknown _ -> openSpec("unknown", 0);
        }
        reply.bulk("find_keys");
        switch (spec.extent()) {
            case Range(int last, int step, int limit) -> {
                openSpec("range", 3);
                pair("lastkey", last);
                pair("keystep", step);
                pair("limit", limit);
            }
            case Counted(int countOffset, int firstOffset, int step) -> {
                openSpec("keynum", 3);
                pair("keynumidx", countOffset);
                pair("firstkey", firstOffset);
                pair("keystep", step);
            }
            case Unknown _ -> openSpec("unknown", 0);
        }
    }

    private void openSpec(String type, int pairs) {
        reply.map(2);
        pair("type", type);
        reply.bulk("spec");
        reply.map(pairs);
    }

    private void arguments(Command command, List<Argument> arguments) {
        if (!arguments.isEmpty()) {
            reply.bulk("arguments");
            reply.array(arguments.size());
            arguments.forEach(argument -> argument(command, argument));
        }
    }

    private void argument(Command command, Argument argument) {
        int keySpec = keySpecOf(command, argument);
        Optional<String> since = History.since(command.name(), argument);
        reply.map(3
                + countTrue(
                        keySpec >= 0,
                        argument.hasToken(),
                        since.isPresent(),
                        !argument.flags().isEmpty()));
        pair("name", argument.name());
        pair("type", argument.type());
        if (argument.parts().isEmpty()) {
            pair("display_text", argument.name());
        }
        if (keySpec >= 0) {
            pair("key_spec_index", keySpec);
        }
        if (argument.hasToken()) {
            pair("token", argument.token());
        }
        since.ifPresent(version -> pair("since", version));
        if (!argument.flags().isEmpty()) {
            reply.bulk("flags");
            statuses(argument.flags().stream().sorted().map(CommandReplies::lowerCase));
        }
        arguments(command, argument.parts());
    }

    /** Keys take the specifications in turn, but the patterns of SORT share its second. Negative for none. */
    private int keySpecOf(Command command, Argument argument) {
        int last = command.keySpecs().size() - 1;
        if (argument.type().equals("pattern") && last > 0) {
            keysSoFar = 2;
            return 1;
        }
        return argument.type().equals("key") ? Math.min(keysSoFar++, last) : -1;
    }

    private void pair(String name, String value) {
        reply.bulk(name);
        reply.bulk(value);
    }

    private void pair(String name, int value) {
        reply.bulk(name);
        reply.integer(value);
    }

    private void statuses(Stream<String> texts) {
        List<String> all = texts.toList();
        reply.set(all.size());
        all.forEach(reply::status);
    }

    private static int countTrue(boolean... conditions) {
        int count = 0;
        for (boolean condition : conditions) {
            count += condition ? 1 : 0;
        }
        return count;
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
