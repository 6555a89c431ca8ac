package dev.cinnabar.commands.acl;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.bytes.Words;
import dev.cinnabar.commands.CommandTable;
import dev.cinnabar.commands.User;
import dev.cinnabar.config.ByteText;
import dev.cinnabar.config.Config;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.config.UserLine;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes profiles from the configuration: from {@code requirepass}, and from {@code user} lines or the ACL file. */
final class Definitions {
    private final Config config;
    private final Vocabulary vocabulary;

    Definitions(Config config, CommandTable commands) {
        this.config = config;
        vocabulary = new Vocabulary(commands);
    }

    Vocabulary vocabulary() {
        return vocabulary;
    }

    Profile blank() {
        return new Profile(() ->
                new Selector(vocabulary, config.get(Settings.ACL_PUBSUB_DEFAULT).equals("allchannels")));
    }

    /** The default user, unless it is defined. */
    Profile implicitDefault() {
        Profile profile = blank();
        List.of("on", "allkeys", "allchannels", "allcommands").forEach(profile::apply);
        requirepassRules().forEach(profile::apply);
        return profile;
    }

    List<String> requirepassRules() {
        String password = config.get(Settings.REQUIREPASS);
        return List.of("resetpass", password.isEmpty() ? "nopass" : ">" + password);
    }

    /** Every user by name, with the default one. Throws {@link ConfigException}. */
    Map<String, Profile> read() {
        Path file = config.file(Settings.ACLFILE);
        if (file != null && !config.userLines().isEmpty()) {
            throw new ConfigException(config.userLines().getFirst().origin()
                    + ": users cannot be defined both in the configuration and in an aclfile");
        }
        Map<String, Profile> users = file == null
                ? fromLines()
                : new AclFile(ByteText.decode(config.get(Settings.ACLFILE)), this::blank).read(file);
        users.putIfAbsent(User.DEFAULT_NAME, implicitDefault());
        return users;
    }

    Profile from(UserLine line) {
        Profile profile = blank();
        String quoted = "";
        try {
            if (Rules.hasBlank(line.name())) {
                throw new RuleException("Spaces not allowed in ACL usernames");
            }
            for (String rule : AclFile.joinSelectors(line.rules())) {
                quoted = rule;
                profile.apply(rule);
            }
        } catch (RuleException e) {
            throw failure(line, e.getMessage() + (e.isUnknownName() ? ": " + quote(Rules.shown(quoted)) : ""));
        }
        return profile;
    }

    private Map<String, Profile> fromLines() {
        Map<String, Profile> users = new HashMap<>();
        for (UserLine line : config.userLines()) {
            if (users.put(line.name(), from(line)) != null) {
                throw failure(line, "Duplicate user found. A user can only be defined once in config files");
            }
        }
        return users;
    }

    private static ConfigException failure(UserLine line, String cause) {
        return new ConfigException(
                line.origin() + ": Error in user declaration '" + quote(line.name()) + "': " + cause);
    }

    private static String quote(String word) {
        return Words.quoteIfNeeded(Slice.of(word));
    }
}
