package dev.cinnabar.recipes;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.UnifiedJedis;

class LeaseLockTest extends OnServer {
    private LeaseLock lock;

    @BeforeEach
    void create() {
        lock = new LeaseLock(redis, "lock", ofHours(3));
    }

    @Test
    void hasOneHolderAtATime() {
        LeaseLock.Lease lease = lock.tryAcquire().orElseThrow();
        assertThat(lock.tryAcquire()).isEmpty();
        assertThat(lock.release(lease)).isTrue();
        assertThat(lock.tryAcquire()).isPresent();
    }

    @Test
    void aHolderThatDiesAfterItsFirstCommandDoesNotKeepIt() {
        UnifiedJedis dying = afterEachCommand(() -> {
            throw new IllegalStateException("died");
        });
        assertThatThrownBy(new LeaseLock(dying, "lock", ofHours(3))::tryAcquire).hasMessage("died");
        pass(ofHours(4));
        assertThat(lock.tryAcquire()).isPresent();
    }

    @Test
    void renewingKeepsItPastItsTerm() {
        LeaseLock.Lease lease = lock.tryAcquire().orElseThrow();
        pass(ofHours(2));
        assertThat(lock.renew(lease)).isTrue();
        pass(ofHours(2));
        assertThat(lock.tryAcquire()).isEmpty();
    }

    @Test
    void aStalledHolderCannotRenewOrReleaseTheNextOnesLease() {
        LeaseLock.Lease stalled = lock.tryAcquire().orElseThrow();
        pass(ofHours(4));
        LeaseLock.Lease next = lock.tryAcquire().orElseThrow();
        assertThat(lock.renew(stalled)).isFalse();
        assertThat(lock.release(stalled)).isFalse();
        assertThat(lock.release(next)).isTrue();
    }

    @Test
    void theFenceRefusesAStalledHoldersWrite() {
        LeaseLock.Lease stalled = lock.tryAcquire().orElseThrow();
        pass(ofHours(4));
        LeaseLock.Lease next = lock.tryAcquire().orElseThrow();
        Fence fence = new Fence();
        List<String> written = new ArrayList<>();
        fence.pass(next.token(), () -> written.add("first"));
        fence.pass(stalled.token(), () -> written.add("stale"));
        fence.pass(next.token(), () -> written.add("second"));
        assertThat(written).containsExactly("first", "second");
    }
}
