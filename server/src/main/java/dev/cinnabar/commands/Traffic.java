package dev.cinnabar.commands;

/** One connection's totals, for CLIENT LIST. The loop that serves it adds to them; others may read them. */
public final class Traffic {
    public long reads;
    public long inputBytes;
    public long outputBytes;
    public long commands;

    /** How often requests were parsed together, and how many in all. */
    public long pipelines;

    public long pipelinedRequests;

    public void noteRead(int bytes) {
        reads++;
        inputBytes += bytes;
    }

    public void notePipeline(int requests) {
        pipelines++;
        pipelinedRequests += requests;
    }
}
