package dev.cinnabar.sentinel;

import dev.cinnabar.net.Address;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What host names stand for. Addresses keep the host that they were given, and are compared and shown through this table,
 * which is refreshed in the background. A name that no longer resolves keeps its last IP address.
 */
final class Names {
    private static final long REFRESH_MILLIS = 5000;
    private static final long UNUSED_MILLIS = 600_000;

    /** Past either limit a message that needs a lookup is dropped. Its sender repeats it. */
    private static final int MOST_NAMES = 10_000;

    private static final int MOST_WAITING = 10_000;

    private static final class Entry {
        final List<Runnable> waiting = new ArrayList<>();
        String ip = "";
        long answeredAt;
        boolean asking;
    }

    private final Sentinel sentinel;
    private final Map<String, Entry> entries = new HashMap<>();

    Names(Sentinel sentinel) {
        this.sentinel = sentinel;
    }

    static boolean isPort(long number) {
        return number >= 0 && number <= 65_535;
    }

    static boolean isLiteral(String host) {
        return NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
    }

    /** Names need {@code resolve-hostnames}. */
    boolean allows(String host) {
        return isLiteral(host) || (sentinel.options.isOn(Option.RESOLVE_HOSTNAMES) && host.matches("[\\w.-]{1,255}"));
    }

    /** Runs the action once the host has been looked up, whatever the result: often at once. */
    void whenKnown(String host, Runnable action) {
        if (isLiteral(host)) {
            action.run();
        } else if (hasRoomFor(host)) {
            Entry entry = refreshed(host);
            if (entry.answeredAt != 0) {
                action.run();
            } else if (entry.waiting.size() < MOST_WAITING) {
                entry.waiting.add(action);
            }
        }
    }

    boolean same(Address one, Address other) {
        return one.port() == other.port()
                && (one.host().equalsIgnoreCase(other.host()) || ip(one.host()).equals(ip(other.host())));
    }

    /** The host as clients and other sentinels are told it. */
    String shown(Address address) {
        return sentinel.options.isOn(Option.ANNOUNCE_HOSTNAMES) ? address.host() : ip(address.host());
    }

    /** The host and the port, as events give them. */
    String words(Address address) {
        return shown(address) + " " + address.port();
    }

    /** The name itself as long as its address is unknown. */
    String ip(String host) {
        if (NetUtil.isValidIpV4Address(host)) {
            return host;
        }
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        if (literal != null) {
            return NetUtil.toAddressString(literal);
        }
        String ip = hasRoomFor(host) ? refreshed(host).ip : "";
        return ip.isEmpty() ? host : ip;
    }

    void forgetUnused() {
        entries.values().removeIf(entry -> !entry.asking && sentinel.clock.since(entry.answeredAt) > UNUSED_MILLIS);
    }

    private boolean hasRoomFor(String host) {
        return entries.size() < MOST_NAMES || entries.containsKey(host);
    }

    private Entry refreshed(String host) {
        Entry entry = entries.computeIfAbsent(host, _ -> new Entry());
        if (!entry.asking && sentinel.clock.since(entry.answeredAt) > REFRESH_MILLIS) {
            entry.asking = true;
            sentinel.environment.dialer().resolve(host, ip -> learn(host, ip));
        }
        return entry;
    }

    /** Takes the result of a lookup. */
    void learn(String host, Optional<String> ip) {
        sentinel.clock.read();
        Entry entry = entries.computeIfAbsent(host, _ -> new Entry());
        entry.ip = ip.orElse(entry.ip);
        entry.answeredAt = sentinel.clock.now();
        entry.asking = false;
        List<Runnable> actions = List.copyOf(entry.waiting);
        entry.waiting.clear();
        actions.forEach(Runnable::run);
    }
}
