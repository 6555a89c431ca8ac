package dev.cinnabar.app.bench;

import dev.cinnabar.app.client.Address;
import dev.cinnabar.app.client.Connection;
import dev.cinnabar.app.client.Reply;
import dev.cinnabar.app.client.Target;
import dev.cinnabar.app.client.ToolException;
import dev.cinnabar.bytes.HashSlots;
import dev.cinnabar.bytes.Slice;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The elements that one server holds. In a cluster, an element's keys have its number modulo {@value #CLUSTER_TAGS} as
 * their hash tag, so that each connection can stay with one primary. A server on its own has the only tag there is.
 */
public record Share(Target target, int tagCount, BitSet tags) {
    private static final int CLUSTER_TAGS = 1024;

    public static Share whole(Target target) {
        return new Share(target, 1, BitSet.valueOf(new long[] {1}));
    }

    /** One for each primary that has any. */
    static List<Share> ofCluster(Target entrance) {
        Map<Address, Share> shares = new LinkedHashMap<>();
        try (Connection connection = entrance.connect()) {
            List<Reply> ranges = connection.call("CLUSTER", "SLOTS").items();
            for (int tag = 0; tag < CLUSTER_TAGS; tag++) {
                List<Reply> owner = ownerOf(HashSlots.of(Slice.of(Integer.toString(tag))), ranges);
                Address address = entrance.address()
                        .leadingTo(owner.get(0).text(), (int) owner.get(1).number());
                shares.computeIfAbsent(address, _ -> new Share(entrance.at(address), CLUSTER_TAGS, new BitSet()))
                        .tags
                        .set(tag);
            }
        }
        return List.copyOf(shares.values());
    }

    int tagOf(long element) {
        return (int) (element % tagCount);
    }

    boolean holds(long element) {
        return tags.get(tagOf(element));
    }

    boolean holdsAnyOf(long size) {
        return tags.nextSetBit(0) < size;
    }

    private static List<Reply> ownerOf(int slot, List<Reply> ranges) {
        return ranges.stream()
                .map(Reply::items)
                .filter(range ->
                        range.get(0).number() <= slot && slot <= range.get(1).number())
                .map(range -> range.get(2).items())
                .findFirst()
                .orElseThrow(() -> new ToolException("no node of the cluster serves slot " + slot));
    }
}
