package dev.cinnabar.commands.acl;

import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One reading of an {@code aclfile}: a line for each user, of words between blanks, with no quoting outside selectors.
 * Blank lines and those that start with {@code #} are passed over. All mistakes are reported together.
 */
final class AclFile {
    private static final int MOST_BYTES = 64 << 20;
    private static final int MOST_COMPLAINTS = 100;
    private static final Pattern WORD = Pattern.compile("\\S+");

    /** How the user whose name is empty is written. */
    private static final Pattern NAMELESS = Pattern.compile("user {2}o(n|ff) ");

    private final String name;
    private final Supplier<Profile> blankProfile;
    private final Map<String, Profile> users = new HashMap<>();
    private final List<String> complaints = new ArrayList<>();

    /** The name is for messages. */
    AclFile(String name, Supplier<Profile> blankProfile) {
        this.name = name;
        this.blankProfile = blankProfile;
    }

    static String line(String user, Profile profile, Wording wording) {
        return "user " + user + " " + String.join(" ", profile.describe(wording));
    }

    /** The error quotes nothing, since a file's errors go to the log. */
    static List<String> joinSelectors(List<String> words) {
        return Rules.joinSelectors(words, _ -> "Unmatched parenthesis in selector definition.");
    }

    /** Throws {@link ConfigException} with Redis's text. */
    Map<String, Profile> read(Path file) {
        try {
            return parse(TextFiles.read(file, MOST_BYTES));
        } catch (IOException e) {
            throw new ConfigException("Error loading ACLs, opening file '" + name + "'", e);
        }
    }

    Map<String, Profile> parse(String text) {
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size() && complaints.size() < MOST_COMPLAINTS; i++) {
            List<String> words = new ArrayList<>();
            for (Matcher word = WORD.matcher(lines.get(i)); word.find(); ) {
                words.add(word.group());
            }
            if (NAMELESS.matcher(lines.get(i)).lookingAt()) {
                words.add(1, "");
            }
            if (!words.isEmpty() && !words.getFirst().startsWith("#")) {
                declare(words, i + 1);
            }
        }
        if (!complaints.isEmpty()) {
            throw new ConfigException(String.join("", complaints)
                    + "WARNING: ACL errors detected, no change to the previously active ACL rules was performed");
        }
        return users;
    }

    private void declare(List<String> words, int line) {
        String place = name + ":" + line;
        if (words.size() < 2 || !words.getFirst().equals("user")) {
            complaints.add(place + " should start with user keyword followed by the username. ");
        } else if (Rules.hasBlank(words.get(1))) {
            complaints.add(place + ": username contains invalid characters. ");
        } else if (users.containsKey(words.get(1))) {
            complaints.add("WARNING: Duplicate user '" + words.get(1) + "' found on line " + line + ". ");
        } else {
            Profile profile = blankProfile.get();
            users.put(words.get(1), profile);
            try {
                apply(joinSelectors(words.subList(2, words.size())), profile, place);
            } catch (RuleException unmatched) {
                complaints.add(place + ": " + unmatched.getMessage());
            }
        }
    }

    /** Only a rule that names a command is quoted. Any other may be a password that has lost its sign. */
    private void apply(List<String> rules, Profile profile, String place) {
        boolean complained = false;
        for (int i = 0; i < rules.size() && complaints.size() < MOST_COMPLAINTS; i++) {
            try {
                profile.apply(rules.get(i));
            } catch (RuleException e) {
                if (e.isUnknownName()) {
                    complaints.add("%s: Error in applying operation '%s': %s. "
                            .formatted(place, Rules.shown(rules.get(i)), e.getMessage()));
                } else if (!complained) {
                    complaints.add(place + ": " + e.getMessage() + ". ");
                    complained = true;
                }
            }
        }
    }
}
