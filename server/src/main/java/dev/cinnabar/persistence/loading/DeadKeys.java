package dev.cinnabar.persistence.loading;

import dev.cinnabar.rdb.SavedKey;
import java.util.Map;

/** Decides about the keys of a snapshot whose deadline has passed. They must stay if later commands may renew them. */
public interface DeadKeys {
    DeadKeys DROP = (_, _) -> false;
    DeadKeys KEEP = (_, _) -> true;

    /** The fields are those of the file so far. */
    boolean keeps(Map<String, String> fields, SavedKey key);
}
