package dev.cinnabar.sentinel;

import static dev.cinnabar.sentinel.Site.Make.CINNABAR;
import static dev.cinnabar.testing.TestServer.await;
import static dev.cinnabar.testing.TestServer.freePort;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cinnabar.sentinel.Site.Running;
import dev.cinnabar.testing.Authority;
import dev.cinnabar.testing.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SentinelCommandsTest extends OnSite {
    private static String monitor(int port) {
        return "sentinel monitor g 127.0.0.1 " + port + " 1\n";
    }

    private static void awaitHealthy(Running sentinel) {
        await(
                "it has the primary's INFO",
                () -> sentinel.ask("SENTINEL MASTER g").matches(".*runid, \\w{40}, flags, master,.*"));
    }

    @Test
    void itHasOnlyASentinelsCommandsAndSections() throws IOException {
        Running sentinel = site.sentinel(CINNABAR, "");
        assertThat(sentinel.ask("GET k")).startsWith("-ERR unknown command");
        assertThat(sentinel.ask("CONFIG GET dir")).startsWith("-ERR unknown command");
        assertThat(sentinel.ask("INFO all").lines().filter(line -> line.startsWith("#")))
                .containsExactly("# Server", "# Clients", "# Stats", "# CPU", "# Sentinel");
        assertThat(sentinel.ask("INFO")).contains("redis_mode:sentinel", "sentinel_masters:0");
        assertThat(sentinel.ask("HELLO 3")).contains("mode=sentinel").doesNotContain("role");
        assertThat(site.server(CINNABAR, List.of()).ask("INFO everything")).doesNotContain("# Sentinel");
    }

    @Test
    void aRequestWithOneBadValueChangesNothing() throws IOException {
        Running sentinel =
                site.sentinel(CINNABAR, monitor(site.server(CINNABAR, List.of()).port()));
        sentinel.client().expect("""
                SENTINEL SET g quorum 4 parallel-syncs 0 -> -ERR Invalid argument '0' for SENTINEL SET 'parallel-syncs'
                SENTINEL CONFIG SET announce-port 1 loglevel x -> -ERR Invalid value 'x' to SENTINEL CONFIG SET 'loglevel'
                SENTINEL CONFIG GET *port log* -> [announce-port, 0, loglevel, notice]""");
        assertThat(sentinel.ask("SENTINEL MASTER g")).contains("quorum, 1");
    }

    @Test
    void eventsReachSubscribersAndScriptsWithoutAShellOrASecret() throws IOException {
        Path output = directory.resolve("output");
        Path script = Files.writeString(directory.resolve("on event.sh"), "#!/bin/sh\nprintf '%s|' \"$@\" >>output\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        int port = site.server(CINNABAR, List.of()).port();
        String name = "$(touch hacked); *";
        Running sentinel = site.sentinel(
                CINNABAR,
                "sentinel monitor '%s' 127.0.0.1 %d 1\nsentinel notification-script '%1$s' 'on event.sh'"
                        .formatted(name, port));
        RespClient subscriber = site.connect(sentinel);
        subscriber.ask("SUBSCRIBE +set");
        sentinel.client().call("SENTINEL", "SET", name, "auth-pass", "hunter2");
        String message = "master " + name + " 127.0.0.1 " + port + " auth-pass ******";
        assertThat(subscriber.read().texts()).containsExactly("message", "+set", message);
        await(
                "the scripts have run",
                () -> sentinel.ask("SENTINEL PENDING-SCRIPTS").equals("[]"));
        assertThat(output).content().contains("+set|" + message + "|", "+monitor|master " + name);
        assertThat(directory.resolve("hacked")).doesNotExist();
    }

    @Test
    void itLogsInToServersAndToOtherSentinels() throws IOException {
        Running server = site.server(CINNABAR, List.of("requirepass", "one"));
        for (int index = 0; index < 2; index++) {
            Running sentinel = site.sentinel(CINNABAR, monitor(server.port()) + "requirepass two\n");
            assertThat(sentinel.ask("SENTINEL MASTERS")).startsWith("-NOAUTH");
            sentinel.client().expect("AUTH two -> +OK");
            Site.hurry(sentinel);
            assertThat(sentinel.ask("SENTINEL MASTER g")).contains("disconnected");
            sentinel.client().expect("SENTINEL SET g auth-pass one -> +OK");
        }
        for (Running sentinel : site.sentinels) {
            awaitHealthy(sentinel);
            await(
                    "the other has answered a PING",
                    () -> sentinel.ask("SENTINEL SENTINELS g").contains("last-ping-sent, 0,"));
            await("the other has logged in", () -> sentinel.ask("CLIENT LIST").contains("name=sentinel-"));
        }
    }

    @Test
    void usersAreSavedWithItsStateAndMayHaveRulesAboutItsCommands() throws Exception {
        Running sentinel = site.sentinel(CINNABAR, "");
        sentinel.client().expect("""
                ACL SETUSER app on >secret +sentinel|masters -> +OK
                SENTINEL FLUSHCONFIG -> +OK""");
        site.kill(sentinel);
        Running again = site.sentinel(CINNABAR, sentinel.file());
        again.client().expect("""
                AUTH app secret -> +OK
                SENTINEL MASTERS -> []""");
        assertThat(again.ask("SENTINEL RESET *")).startsWith("-NOPERM");
    }

    @Test
    void hostNamesAreResolvedAndAnnouncedOnlyIfAskedFor() throws IOException {
        int port = site.server(CINNABAR, List.of()).port();
        Running sentinel = site.sentinel(CINNABAR, "");
        sentinel.client().expect("""
                SENTINEL MONITOR g localhost PORT 1 -> -ERR Invalid IP address or hostname specified
                SENTINEL CONFIG SET resolve-hostnames yes -> +OK
                SENTINEL MONITOR g localhost PORT 1 -> +OK
                SENTINEL GET-MASTER-ADDR-BY-NAME g -> [127.0.0.1, PORT]
                SENTINEL CONFIG SET announce-hostnames yes -> +OK
                SENTINEL GET-MASTER-ADDR-BY-NAME g -> [localhost, PORT]""".replace("PORT", Integer.toString(port)));
        awaitHealthy(sentinel);
    }

    @Test
    void aSentinelIsKnownByItsIdAndEachAddressHoldsOne() throws IOException {
        Running server = site.server(CINNABAR, List.of());
        Running sentinel = site.sentinel(CINNABAR, monitor(server.port()));
        int here = site.sentinel(CINNABAR, "").port();
        int there = site.sentinel(CINNABAR, "").port();
        String hello = "PUBLISH __sentinel__:hello 127.0.0.1,%d,%s,0,g,127.0.0.1," + server.port() + ",0";
        sentinel.ask(hello.formatted(here, "a".repeat(40)));
        sentinel.ask(hello.formatted(there, "a".repeat(40)));
        assertThat(sentinel.client().call("SENTINEL", "SENTINELS", "g").items())
                .singleElement()
                .matches(peer -> peer.field("port").integer() == there);
        sentinel.ask(hello.formatted(there, "b".repeat(40)));
        sentinel.ask(hello.formatted(here, "too-short"));
        assertThat(sentinel.client().call("SENTINEL", "SENTINELS", "g").items())
                .singleElement()
                .matches(peer -> peer.field("runid").text().startsWith("b"));
    }

    @Test
    void withTlsItReachesServersAndSentinelsOnTheirTlsPorts() throws IOException {
        Authority authority = new Authority(directory, "root");
        int serverPort = freePort();
        List<String> settings = new ArrayList<>(authority.settings());
        settings.addAll(List.of("tls-port", Integer.toString(serverPort)));
        site.server(CINNABAR, settings);
        List<Integer> ports = new ArrayList<>();
        for (int index = 0; index < 2; index++) {
            ports.add(freePort());
            StringBuilder text =
                    new StringBuilder(monitor(serverPort) + "tls-replication yes\ntls-port " + ports.getLast() + "\n");
            List<String> files = authority.settings();
            for (int at = 0; at < files.size(); at += 2) {
                text.append(files.get(at) + " \"" + files.get(at + 1) + "\"\n");
            }
            Site.hurry(site.sentinel(CINNABAR, text.toString()));
        }
        Running sentinel = site.sentinels.getFirst();
        awaitHealthy(sentinel);
        await(
                "the other answers over TLS",
                () -> sentinel.ask("SENTINEL SENTINELS g")
                        .matches(".*port, " + ports.getLast() + ",.*last-ping-sent, 0,.*"));
    }
}
