package dev.cinnabar.app.proxy.routing;

import static java.util.Objects.requireNonNull;

import dev.cinnabar.app.proxy.core.Backend;
import dev.cinnabar.app.proxy.core.HashedServers;
import dev.cinnabar.app.proxy.core.Lane;
import dev.cinnabar.app.proxy.core.Link;
import dev.cinnabar.app.proxy.core.Request;
import dev.cinnabar.app.proxy.core.Router;
import dev.cinnabar.app.proxy.reshard.Ledger;
import dev.cinnabar.bytes.Slice;
import dev.cinnabar.net.Requests;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Routes a Redis pool by one plan, on one loop. Every request that it sends goes by a link that bears the name of its
 * epoch or of an earlier one, which is what a fence relies on.
 */
final class ShardRouter implements Router {
    private static final String OUTDATED = "the pool has been resharded, and the new plan could not be read";
    private static final byte[] ROLE = Requests.of("ROLE");
    private static final long RETRY_MILLIS = 1000;
    private static final int MOST_RETRIES = 10;

    private final Lane lane;
    private final Shards shards;
    private final HashedServers hashed;
    private final Replicas replicas;
    private final @Nullable Gate gate;

    /** Requests that were never sent, as a server knew of a later plan. They wait for the router that has it. */
    private final List<Request> parked = new ArrayList<>();

    private boolean outdated;
    private boolean replaced;

    ShardRouter(Lane lane, Shards shards) {
        this.lane = lane;
        this.shards = shards;
        hashed = shards.hashed();
        replicas = shards.replicas();
        gate = shards.transit() == null ? null : new Gate(lane, shards.transit());
    }

    @Override
    public int shardOf(Slice key) {
        return hashed.shardOf(key);
    }

    @Override
    public Backend backendOf(int shard) {
        return hashed.backendOf(shard);
    }

    @Override
    public List<Backend> primaries() {
        return gate == null ? hashed.primaries() : shards.primaries();
    }

    @Override
    public List<Backend> backends() {
        return shards.backends();
    }

    @Override
    public List<Backend> scanOrder() {
        return gate == null ? hashed.scanOrder() : shards.scanOrder();
    }

    @Override
    public int era() {
        return shards.epoch();
    }

    @Override
    public boolean movesKeys() {
        return gate != null;
    }

    @Override
    public void dispatch(Request request, Backend backend) {
        if (gate == null) {
            request.sendTo(replicas.choose(request, backend));
        } else {
            gate.pass(request, backend);
        }
    }

    @Override
    public boolean takesBack(Request request) {
        String error = Errors.of(request);
        if (error == null) {
            return false;
        }
        if (OUTDATED.equals(request.failure())) {
            return waitsForPlan(request);
        }
        if (error.startsWith("READONLY")) {
            shards.doubts().primary(); // It is not sent again, as the reads behind it have been answered.
        }
        return replaced ? reroutesRead(request, error) : replicas.fallsBack(request, error);
    }

    @Override
    public void greet(Link link) {
        List<List<String>> greeting = shards.ledger().greeting(shards.epoch());
        link.greet(encode(greeting.getFirst()), _ -> {});
        link.greet(encode(greeting.getLast()), answer -> judgePlans(link, answer));
        if (shards.checksRoles() && !replicas.all().contains(link.backend())) {
            link.greet(ROLE, answer -> judgeRole(link, answer));
        }
    }

    @Override
    public void failed(Backend backend) {
        hashed.failed(backend);
    }

    @Override
    public void replaced() {
        replaced = true;
        hashed.replaced();
        if (lane.router() instanceof ShardRouter next && !next.renaming().equals(renaming())) {
            byte[] renaming = encode(next.renaming());
            lane.links().stream()
                    .filter(link -> link.isOpen() && !link.isListening())
                    .forEach(link -> link.call(renaming, _ -> {}));
        }
        rerouteParked();
        if (gate != null) {
            gate.rerouteAll();
        }
    }

    private static byte[] encode(List<String> command) {
        return Requests.of(command.toArray(String[]::new));
    }

    private List<String> renaming() {
        return shards.ledger().renaming(shards.epoch());
    }

    private void judgePlans(Link link, Request answer) {
        String error = Errors.of(answer);
        if (error != null) {
            if (error.startsWith("BUSY") && link.isDedicated() && !link.isListening() && !link.holdsKeys()) {
                link.retire(); // It may deliver its SCRIPT KILL, and nothing after that.
            } else if (!Ledger.rulesOutPlans(error)) {
                link.fail(error);
            }
        } else if (answer.reply().toString().startsWith("*1") && !link.isListening()) {
            outdated = true;
            shards.doubts().plan(link.backend());
            link.close(OUTDATED);
        }
    }

    private static void judgeRole(Link link, Request answer) {
        if (answer.reply().toString().startsWith("*5\r\n$5\r\nslave")) {
            link.fail("it has become a replica");
        }
    }

    /** The primary that this router knows may be outdated. A closed pool has no next router, and no open client. */
    private boolean reroutesRead(Request request, String error) {
        if (!replicas.couldNotServe(request, error)
                || !requireNonNull(request.client()).isOpen()) {
            return false;
        }
        request.reroute();
        return true;
    }

    /** The link may have been opened by an earlier router, in which case this one is not at fault. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private boolean waitsForPlan(Request request) {
        if (request.detour() > MOST_RETRIES) {
            return false;
        }
        if (replaced || !outdated) {
            request.reroute();
            return true;
        }
        requireNonNull(request.client()).waitUntilIdle();
        if (parked.isEmpty()) {
            lane.after(RETRY_MILLIS, this::rerouteParked);
        }
        parked.add(request);
        return true;
    }

    private void rerouteParked() {
        List<Request> all = List.copyOf(parked);
        parked.clear();
        all.forEach(Request::reroute);
    }
}
