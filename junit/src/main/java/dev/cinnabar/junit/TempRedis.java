package dev.cinnabar.junit;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.CinnabarCluster;
import dev.cinnabar.ReplicatedGroup;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.net.URI;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives a parameter or a field a new, empty server on a free port, and closes it afterwards.
 *
 * {@snippet :
 * @Test
 * void countsVisits(@TempRedis Cinnabar redis) {
 *     new Visits(redis.uri()).count("home");
 *     assertEquals("1", redis.call("GET", "visits:home").text());
 * }
 * }
 *
 * <p>The type says what is started: a {@link Cinnabar}, a {@link ReplicatedGroup}, a {@link CinnabarCluster}, or a server of
 * which the test gets only the {@link URI}.
 *
 * <p>Each use of the annotation has its own servers. They last for one test, so tests can run in parallel. Those of a static
 * field, or of a parameter of a {@code @BeforeAll} method, last for all tests of the class. A class whose one instance runs
 * all its tests has the same fields for all, so in parallel it needs parameters.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.PARAMETER, ElementType.ANNOTATION_TYPE})
@ExtendWith(TempRedisExtension.class)
public @interface TempRedis {
    /** {@return lines of {@code redis.conf}, such as {@code "maxmemory 10mb"}} */
    String[] value() default {};

    /** {@return how many replicas a group has, or each primary of a cluster} */
    int replicas() default 1;

    /** {@return how many sentinels a group has} */
    int sentinels() default 0;

    /** {@return how many primaries a cluster has} */
    int primaries() default 3;
}
