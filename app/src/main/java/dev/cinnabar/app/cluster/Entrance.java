package dev.cinnabar.app.cluster;

import dev.cinnabar.app.client.Address;
import java.util.List;
import picocli.CommandLine.Parameters;

/** The argument that names a cluster by one of its nodes. A blank may stand for the colon. */
final class Entrance {
    static final String LABEL = "<host:port>";
    static final String SUMMARY = "Any node of the cluster.";

    @Parameters(arity = "1..2", paramLabel = LABEL, hideParamSyntax = true, description = SUMMARY)
    List<String> words = List.of();

    Address address() {
        return Address.parse(String.join(":", words));
    }
}
