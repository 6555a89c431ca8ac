package dev.cinnabar.commands.acl;

import dev.cinnabar.bytes.Slice;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One user's passwords, of which only the SHA-256 hashes are kept. */
final class Passwords {
    private final Set<String> hashes = new LinkedHashSet<>();
    private boolean anyWillDo;

    Passwords() {}

    Passwords(Passwords original) {
        hashes.addAll(original.hashes);
        anyWillDo = original.anyWillDo;
    }

    static String hash(Slice password) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(password.array(), password.offset(), password.length());
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }

    void reset(boolean toAny) {
        hashes.clear();
        anyWillDo = toAny;
    }

    /** Takes a rule that starts with one of {@code > < # !}. */
    void apply(String rule) {
        char sign = rule.charAt(0);
        String hash = sign == '>' || sign == '<' ? hash(Slice.of(rule.substring(1))) : rule.substring(1);
        if (!hash.matches("[0-9a-f]{64}")) {
            throw new RuleException(
                    "The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters");
        }
        if (sign == '>' || sign == '#') {
            hashes.add(hash);
            anyWillDo = false;
        } else if (!hashes.remove(hash)) {
            throw new RuleException("The password you are trying to remove from the user does not exist");
        }
    }

    boolean anyWillDo() {
        return anyWillDo;
    }

    List<String> hashes() {
        return List.copyOf(hashes);
    }

    /** Takes the same time whichever hash matches, and however much of one does. */
    boolean accept(String hash) {
        byte[] offered = Slice.of(hash).array();
        boolean accepted = anyWillDo;
        for (String known : hashes) {
            accepted |= MessageDigest.isEqual(offered, Slice.of(known).array());
        }
        return accepted;
    }
}
