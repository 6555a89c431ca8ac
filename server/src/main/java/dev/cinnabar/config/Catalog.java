package dev.cinnabar.config;

import dev.cinnabar.config.Setting.Mark;
import dev.cinnabar.config.Setting.Meaningless;
import dev.cinnabar.config.Setting.NotBuilt;
import dev.cinnabar.config.Setting.Support;
import dev.cinnabar.config.Setting.Working;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects the declarations while {@link Settings} is initialised, and never changes afterwards. In a declaration,
 * aliases follow the name after a space.
 */
final class Catalog {
    private final List<Setting<?>> settings = new ArrayList<>();
    private final Map<String, Setting<?>> byName = new HashMap<>();

    /** Declares settings that have the same support. */
    final class Group {
        private final Support support;

        private Group(Support support) {
            this.support = support;
        }

        <T> Group add(String names, ValueType<T> type, T defaultValue, Mark... marks) {
            declare(names, type, defaultValue, support, marks);
            return this;
        }
    }

    <T> Setting<T> working(String names, ValueType<T> type, T defaultValue, String summary, Mark... marks) {
        return declare(names, type, defaultValue, new Working(summary), marks);
    }

    /** A further name that files and requests may use, but that no pattern of CONFIG GET finds. */
    void alsoKnownAs(Setting<?> setting, String name) {
        byName.put(name, setting);
    }

    Group meaningless(String reason) {
        return new Group(new Meaningless(reason));
    }

    Group notBuilt(String feature, String... alsoAccepted) {
        return new Group(new NotBuilt(feature, List.of(alsoAccepted)));
    }

    List<Setting<?>> all() {
        return List.copyOf(settings);
    }

    @Nullable
    Setting<?> find(String name) {
        return byName.get(Types.lowerCase(name));
    }

    private <T> Setting<T> declare(String names, ValueType<T> type, T defaultValue, Support support, Mark... marks) {
        var setting = new Setting<>(
                settings.size(), List.of(names.split(" ", -1)), type, defaultValue, support, Set.of(marks));
        settings.add(setting);
        for (String name : setting.names()) {
            if (byName.put(name, setting) != null) {
                throw new IllegalStateException(name + " is declared twice");
            }
        }
        return setting;
    }
}
