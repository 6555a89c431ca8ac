package dev.cinnabar.junit;

import dev.cinnabar.Cinnabar;
import dev.cinnabar.CinnabarCluster;
import dev.cinnabar.ReplicatedGroup;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.net.URI;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ModifierSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Carries out {@link TempRedis}. Each server goes into the store of its test or class, which closes it. */
final class TempRedisExtension implements BeforeAllCallback, BeforeEachCallback, ParameterResolver {
    private static final Namespace NAMESPACE = Namespace.create(TempRedis.class);

    /** So that the server of a constructor's parameter ends with its test. */
    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IllegalAccessException {
        fill(context.getRequiredTestClass(), null, ModifierSupport::isStatic, context);
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IllegalAccessException {
        for (Object instance : context.getRequiredTestInstances().getAllInstances()) {
            fill(instance.getClass(), instance, ModifierSupport::isNotStatic, context);
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.isAnnotated(TempRedis.class);
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return start(parameter.getAnnotatedElement(), parameter.getParameter().getType(), context);
    }

    private static void fill(
            Class<?> type, @Nullable Object instance, Predicate<Field> wanted, ExtensionContext context)
            throws IllegalAccessException {
        for (Field field : AnnotationSupport.findAnnotatedFields(type, TempRedis.class, wanted)) {
            if (ModifierSupport.isFinal(field)) {
                throw new ExtensionConfigurationException("@TempRedis cannot set the final field " + field.getName());
            }
            ReflectionSupport.makeAccessible(field).set(instance, start(field, field.getType(), context));
        }
    }

    private static Object start(AnnotatedElement place, Class<?> type, ExtensionContext context) {
        TempRedis wish =
                AnnotationSupport.findAnnotation(place, TempRedis.class).orElseThrow();
        Cinnabar.Builder builder = Cinnabar.embedded().configure(String.join("\n", wish.value()));
        if (type == Cinnabar.class) {
            return keep(builder.start(), context);
        } else if (type == URI.class) {
            return keep(builder.start(), context).uri();
        } else if (type == ReplicatedGroup.class) {
            return keep(builder.startReplicated(wish.replicas(), wish.sentinels()), context);
        } else if (type == CinnabarCluster.class) {
            return keep(builder.startCluster(wish.primaries(), wish.replicas()), context);
        }
        throw new ExtensionConfigurationException(
                "@TempRedis gives a Cinnabar, a URI, a ReplicatedGroup or a CinnabarCluster, but not a "
                        + type.getName());
    }

    private static <T extends AutoCloseable> T keep(T servers, ExtensionContext context) {
        context.getStore(NAMESPACE).put(servers, servers);
        return servers;
    }
}
