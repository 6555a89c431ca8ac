package dev.cinnabar.persistence.loading;

import java.util.Map;

/**
 * What a load has read.
 *
 * @param bytes the offset at which the snapshot ended
 */
public record LoadedSnapshot(Map<String, String> fields, long bytes, long keys, long droppedKeys) {}
