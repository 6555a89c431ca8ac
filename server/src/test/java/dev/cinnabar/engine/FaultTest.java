package dev.cinnabar.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cinnabar.catalog.Catalog;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.CommandFlag;
import dev.cinnabar.commands.Declarations;
import dev.cinnabar.commands.KeyUse;
import dev.cinnabar.keyspace.Kind;
import dev.cinnabar.testing.RespClient;
import dev.cinnabar.testing.TestServer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class FaultTest {
    private final RuntimeException fault = new IllegalStateException("planted");

    @Test
    void aFaultBeforeAnyChangeIsAnsweredAndTheServerGoesOn() {
        try (TestServer server = serverWith(call -> call.reply().array(2))) {
            RespClient client = server.connect();
            assertThat(client.ask("FAULTY k")).startsWith("-ERR internal error in 'faulty'");
            assertThat(server.takeFaults()).containsExactly(fault);
            assertThat(server.connect().ask("SET k v")).isEqualTo("+OK");
            assertThat(client.ask("GET k")).isEqualTo("v");
        }
    }

    @Test
    void meetingADeadKeyIsNoChangeToStopFor() {
        try (TestServer server = serverWith(call -> call.keys().read(call.args().get(1)))) {
            server.server().store().setSweeping(false);
            RespClient client = server.connect();
            assertThat(client.ask("SET k v EX 100")).isEqualTo("+OK");
            server.skipMillis(200_000);
            assertThat(client.ask("FAULTY k")).startsWith("-ERR internal error in 'faulty'");
            assertThat(server.takeFaults()).containsExactly(fault);
            assertThat(client.ask("DBSIZE")).isEqualTo(":0");
        }
    }

    @Test
    void aFaultAfterAChangeStopsTheServer() {
        TestServer server = serverWith(call -> call.keys().create(call.args().get(1), Kind.STRING_RAW, 3));
        RespClient client = server.connect();
        client.send("FAULTY", "k");
        assertThat(server.server().lifetime().await()).isSameAs(fault);
        assertThat(client.isClosedByServer()).isTrue();
        assertThatThrownBy(server::close).hasCause(fault);
    }

    private TestServer serverWith(Consumer<Call> beforeTheFault) {
        Declarations commands = Catalog.commands();
        commands.family("test", _ -> this)
                .add("faulty", 2, (_, call) -> {
                    beforeTheFault.accept(call);
                    throw fault;
                })
                .flags(CommandFlag.WRITE)
                .key(1, KeyUse.RW);
        return new TestServer(commands);
    }
}
