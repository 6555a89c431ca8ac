package dev.cinnabar.app.cluster;

import dev.cinnabar.app.client.ToolException;

/** A subcommand, whose fields hold its arguments. */
interface Job {
    /** Throws {@link ToolException} if it fails. */
    void run(Nodes nodes, Report report);
}
