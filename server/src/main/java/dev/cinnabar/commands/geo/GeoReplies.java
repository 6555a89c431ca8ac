package dev.cinnabar.commands.geo;

import dev.cinnabar.bytes.Integers;
import dev.cinnabar.resp.ReplyWriter;
import dev.cinnabar.structures.geo.Geohash;

/** Writes positions, distances and geohashes. One thread's tool. */
final class GeoReplies {
    private static final int DECIMALS = 4;
    private static final long SCALE = 10_000;

    private final byte[] text = new byte[2 * Integers.MAX_LENGTH];

    void position(ReplyWriter reply, double score) {
        reply.array(2);
        reply.real(Geohash.longitude(score));
        reply.real(Geohash.latitude(score));
    }

    void geohash(ReplyWriter reply, double score) {
        Geohash.writeText(score, text, 0);
        reply.bulk(text, 0, Geohash.TEXT_LENGTH);
    }

    /** Text with four decimals, in either protocol. */
    void distance(ReplyWriter reply, double distance) {
        long scaled = (long) Math.rint(distance * SCALE);
        int point = Integers.write(scaled / SCALE, text, 0);
        Integers.write(
                SCALE + scaled % SCALE, text, point); // The leading 1 keeps the zeros, and makes way for the point.
        text[point] = '.';
        reply.bulk(text, 0, point + 1 + DECIMALS);
    }
}
