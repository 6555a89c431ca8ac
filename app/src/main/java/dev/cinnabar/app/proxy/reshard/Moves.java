package dev.cinnabar.app.proxy.reshard;

import static java.util.stream.Collectors.groupingBy;

import dev.cinnabar.app.proxy.placement.Placement;
import dev.cinnabar.app.proxy.settings.ServerSettings;
import dev.cinnabar.bytes.Slice;
import java.util.List;
import java.util.Map;

/** Which keys a plan moves, and where. Immutable. */
final class Moves {
    record Path(ServerSettings source, ServerSettings target) {}

    private final Plan plan;
    private final Placement before;
    private final Placement after;

    Moves(Plan plan) {
        this.plan = plan;
        before = new Placement(plan.scheme(), plan.from());
        after = new Placement(plan.scheme(), plan.to());
    }

    ServerSettings sourceOf(Slice key) {
        return plan.from().get(before.serverOf(key));
    }

    ServerSettings targetOf(Slice key) {
        return plan.to().get(after.serverOf(key));
    }

    boolean includes(Slice key) {
        return !sourceOf(key).name().equals(targetOf(key).name());
    }

    /** Leaves out the keys that stay. */
    Map<Path, List<Slice>> byPath(List<Slice> keys) {
        return keys.stream().filter(this::includes).collect(groupingBy(key -> new Path(sourceOf(key), targetOf(key))));
    }

    /** The part of the key that places it. */
    Slice tagOf(Slice key) {
        return before.hashedPart(key);
    }
}
