package dev.cinnabar.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.cinnabar.config.Setting.Mark;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
    private final Config config = Config.defaults();

    private void change(String... namesAndValues) {
        config.change(List.of(namesAndValues), true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hll-sparse-max-bytes | 2K | 2000
            hll-sparse-max-bytes | 3gB | 3221225472
            hash-max-ziplist-entries | 7 | 7
            LogLevel | WARNING | warning
            hz | 1000 | 500
            bind | 127.0.0.1 -::1 | 127.0.0.1 -::1
            shutdown-on-sigint | force NOW | now force
            notify-keyspace-events | Egx | gxE
            notify-keyspace-events | g$lshzxeKEtmdnocaSTIV | AKEmSTIV
            notify-keyspace-events | VITSaconmdtEKxzhsl$g | g$lshzxtdanocKEmSTIV
            client-output-buffer-limit | replica 1mb 2k 3 pubsub 0 0 0 | normal 0 0 0 slave 1048576 2000 3 pubsub 0 0 0
            """)
    void showsValuesAsRedisDoes(String name, String given, String shown) {
        change(name, given);
        assertThat(config.matching(List.of(name))).containsExactly(entry(name, shown));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            timeout | 05 | argument couldn't be parsed into an integer
            port | 70000 | argument must be between 0 and 65535 inclusive
            proto-max-bulk-len | 1.5g | argument must be a memory value
            proto-max-bulk-len | 99999999999999g | argument must be between 1048576 and 9223372036854775807 inclusive
            protected-mode | on | argument must be 'yes' or 'no'
            client-output-buffer-limit | master 1 2 3 | Invalid client class specified in buffer limit configuration.
            databases | 1 | can't set immutable config
            dir | / | can't set protected config
            save | 1 | Invalid save parameters
            save | 0 1 | Invalid save parameters
            maxmemory-clients | 101% | percentage argument must be less or equal to 100
            maxmemory-clients | x% | argument must be a memory or percent value
            """)
    void aBadValueChangesNothing(String name, String value, String cause) {
        assertThatThrownBy(() -> change("tcp-keepalive", "1", name, value))
                .hasMessage("CONFIG SET failed (possibly related to argument '%s') - %s", name, cause);
        assertThat(config.get(Settings.TCP_KEEPALIVE)).isEqualTo(300);
    }

    @Test
    void everyMutableSettingAcceptsItsOwnValue() {
        config.put(Settings.ENABLE_PROTECTED_CONFIGS, Access.YES);
        for (Setting<?> setting : Settings.ALL) {
            if (!setting.is(Mark.IMMUTABLE)) {
                change(setting.name(), config.format(setting));
                assertThat(config.get(setting)).as(setting.name()).isEqualTo(setting.defaultValue());
            }
        }
    }

    @Test
    void protectedSettingsMayBeOpenedToLocalClientsOnly() {
        config.set("enable-protected-configs", "local");
        assertThatThrownBy(() -> config.change(List.of("dir", ".."), false)).hasMessageContaining("protected");
        change("dir", "..");
        assertThat(config.get(Settings.DIR))
                .isEqualTo(Settings.DIR.defaultValue().getParent());
    }

    @Test
    void aListenersRefusalRollsEverythingBack() {
        List<Integer> timeouts = new ArrayList<>();
        config.onChange(Settings.TIMEOUT, timeouts::add);
        config.onChange(Settings.PORT, port -> {
            if (port == 1) {
                throw new ConfigException("taken");
            }
        });
        assertThatThrownBy(() -> change("port", "1", "timeout", "5")).hasMessageEndingWith("'port') - taken");
        change("timeout", "0");
        assertThat(timeouts).containsExactly(5, 0);
        assertThat(config.get(Settings.PORT)).isEqualTo(6379);
    }

    @Test
    void patternsMatchAliasesOnceAndSkipHiddenSettings() {
        assertThat(config.matching(List.of("TimeOut", "time*", "*-PRIORITY", "key-load*", "watchdog-period")))
                .containsOnlyKeys("TimeOut", "replica-priority", "slave-priority", "watchdog-period");
    }
}
