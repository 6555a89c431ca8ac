package dev.cinnabar.persistence.loading;

import dev.cinnabar.bytes.Slice;
import java.util.Map;

/**
 * What a load has read.
 *
 * @param bytes the offset at which the snapshot ended
 * @param overread what was taken from the stream beyond that
 */
public record LoadedSnapshot(Map<String, String> fields, long bytes, Slice overread, long keys, long droppedKeys) {}
