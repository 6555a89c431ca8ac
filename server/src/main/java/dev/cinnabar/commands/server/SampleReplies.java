package dev.cinnabar.commands.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.cinnabar.commands.Call;
import dev.cinnabar.resp.CommandException;
import dev.cinnabar.resp.ReplyWriter;
import java.util.Locale;
import java.util.stream.IntStream;

/** DEBUG PROTOCOL: the fixed samples against which client libraries test their parsers. */
final class SampleReplies {
    private static final int ELEMENTS = 3;
    private static final String ATTRIBUTE = "|1\r\n$14\r\nkey-popularity\r\n*2\r\n$7\r\nkey:123\r\n:90\r\n";

    private SampleReplies() {}

    static void reply(Call call) {
        ReplyWriter reply = call.reply();
        switch (call.args().text(2).toLowerCase(Locale.ROOT)) {
            case "string" -> reply.bulk("Hello World");
            case "integer" -> reply.integer(12345);
            case "double" -> reply.real(3.141);
            case "bignum" -> reply.numeral('(', "1234567999999999999999999999999999999");
            case "null" -> reply.nil();
            case "array" -> {
                reply.array(ELEMENTS);
                IntStream.range(0, ELEMENTS).forEach(reply::integer);
            }
            case "set" -> {
                reply.set(ELEMENTS);
                IntStream.range(0, ELEMENTS).forEach(reply::integer);
            }
            case "map" -> map(reply);
            case "attrib" -> attribute(reply);
            case "push" -> push(reply);
            case "verbatim" -> reply.verbatim("txt", "This is a verbatim\nstring");
            case "true" -> reply.bool(true);
            case "false" -> reply.bool(false);
            default ->
                throw new CommandException("ERR Wrong protocol type name. Please use one of the following: "
                        + "string|integer|double|bignum|null|array|set|map|attrib|push|verbatim|true|false");
        }
    }

    private static void map(ReplyWriter reply) {
        reply.map(ELEMENTS);
        for (int i = 0; i < ELEMENTS; i++) {
            reply.integer(i);
            reply.bool(i == 1);
        }
    }

    private static void attribute(ReplyWriter reply) {
        if (reply.isResp3()) {
            reply.raw(ATTRIBUTE.getBytes(US_ASCII));
        }
        reply.bulk("Some real reply following the attribute");
    }

    private static void push(ReplyWriter reply) {
        if (!reply.isResp3()) {
            throw new CommandException("ERR RESP2 is not supported by this command");
        }
        reply.bulk("Some real reply following the push reply");
        reply.push(2);
        reply.bulk("server-cpu-usage");
        reply.integer(42);
    }
}
