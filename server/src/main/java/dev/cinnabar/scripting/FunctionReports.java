package dev.cinnabar.scripting;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.resp.ReplyWriter;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The replies of FUNCTION LIST and FUNCTION STATS. */
record FunctionReports(ReplyWriter reply) {
    private static final String ENGINE = "LUA";

    void libraries(List<Library> libraries, boolean withCode) {
        reply.array(libraries.size());
        for (Library library : libraries) {
            reply.map(withCode ? 4 : 3);
            field("library_name").bulk(library.name());
            field("engine").bulk(ENGINE);
            field("functions").array(library.functions().size());
            library.functions().forEach(this::function);
            if (withCode) {
                field("library_code").bulk(library.source());
            }
        }
    }

    private void function(Library.Function function) {
        reply.map(3);
        field("name").bulk(function.program().name());
        if (function.description() == null) {
            field("description").nil();
        } else {
            field("description").bulk(function.description());
        }
        Set<ScriptFlag> flags = requireNonNull(function.program().flags());
        field("flags").set(flags.size());
        flags.forEach(flag -> reply.status(flag.word()));
    }

    void stats(@Nullable LongRun running, Libraries.Totals totals) {
        reply.map(2);
        if (running == null) {
            field("running_script").nil();
        } else {
            field("running_script").map(3);
            field("name").bulk(running.program().name());
            field("command").array(running.request().count());
            for (int index = 0; index < running.request().count(); index++) {
                reply.bulk(running.request().get(index));
            }
            field("duration_ms").integer(running.durationMillis());
        }
        field("engines").map(1);
        field(ENGINE).map(2);
        field("libraries_count").integer(totals.libraries());
        field("functions_count").integer(totals.functions());
    }

    private ReplyWriter field(String name) {
        reply.bulk(name);
        return reply;
    }
}
