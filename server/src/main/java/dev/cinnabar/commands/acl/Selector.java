package dev.cinnabar.commands.acl;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One set of rules for commands, keys and channels. A request is allowed if any one of its user's selectors allows it. */
final class Selector {
    private static final String AFTER_ALL = "Adding a pattern after the * pattern (or the 'all%1$s' flag) is not valid"
            + " and does not have any effect. Try 'reset%1$s' to start with an empty list of %2$s";

    private final CommandRules commands;
    private final Map<String, KeyAccess> keys = new LinkedHashMap<>();
    private final Set<String> channels = new LinkedHashSet<>();
    private boolean allKeys;
    private boolean allChannels;

    Selector(Vocabulary vocabulary, boolean allChannels) {
        commands = new CommandRules(vocabulary);
        this.allChannels = allChannels;
    }

    Selector(Selector original) {
        commands = new CommandRules(original.commands);
        keys.putAll(original.keys);
        channels.addAll(original.channels);
        allKeys = original.allKeys;
        allChannels = original.allChannels;
    }

    void apply(String rule) {
        switch (Rules.lowerCase(rule)) {
            case "allkeys", "~*" -> resetKeys(true);
            case "resetkeys" -> resetKeys(false);
            case "allchannels", "&*" -> resetChannels(true);
            case "resetchannels" -> resetChannels(false);
            case "allcommands" -> commands.apply(true, "@all");
            case "nocommands" -> commands.apply(false, "@all");
            case "alldbs" -> {} // Valkey writes this for each user, and here it always holds.
            case "" -> throw RuleException.syntax();
            default -> {
                switch (rule.charAt(0)) {
                    case '~', '%' -> addKeys(rule);
                    case '&' -> addChannels(rule.substring(1));
                    case '+', '-' -> commands.apply(rule.charAt(0) == '+', rule.substring(1));
                    default -> throw RuleException.syntax();
                }
            }
        }
    }

    List<String> commandRules() {
        return commands.describe();
    }

    List<String> keyRules(Wording wording) {
        List<String> rules = new ArrayList<>(allKeys ? List.of("~*") : List.of());
        keys.forEach((pattern, access) -> {
            boolean mistakenForAll = access == KeyAccess.BOTH && pattern.equals("*") && wording == Wording.FOR_FILE;
            rules.add((mistakenForAll ? "%RW~" : access.prefix) + pattern);
        });
        return rules;
    }

    List<String> channelRules() {
        return allChannels
                ? List.of("&*")
                : channels.stream().map(pattern -> "&" + pattern).toList();
    }

    List<String> describe(Wording wording) {
        List<String> rules = keyRules(wording);
        if (!allChannels) {
            rules.add("resetchannels");
        }
        rules.addAll(channelRules());
        rules.addAll(commandRules());
        return rules;
    }

    Permit compile() {
        return new Permit(
                commands.compile(),
                allKeys ? null : new KeyPatterns(keys),
                allChannels ? null : new ChannelPatterns(channels));
    }

    private void resetKeys(boolean all) {
        allKeys = all;
        keys.clear();
    }

    private void resetChannels(boolean all) {
        allChannels = all;
        channels.clear();
    }

    private void addKeys(String rule) {
        if (allKeys) {
            throw new RuleException(AFTER_ALL.formatted("keys", "patterns"));
        }
        int tilde = rule.indexOf('~');
        String letters = tilde == 0 ? "rw" : Rules.lowerCase(rule.substring(1, tilde < 0 ? rule.length() : tilde));
        String pattern = tilde < 0 ? "" : rule.substring(tilde + 1);
        if (!letters.matches("[rw]+") || Rules.hasBlank(pattern)) {
            throw RuleException.syntax();
        }
        KeyAccess access =
                !letters.contains("w") ? KeyAccess.READ : !letters.contains("r") ? KeyAccess.WRITE : KeyAccess.BOTH;
        keys.merge(pattern, access, (had, added) -> had == added ? had : KeyAccess.BOTH);
    }

    private void addChannels(String pattern) {
        if (allChannels) {
            throw new RuleException(AFTER_ALL.formatted("channels", "channels"));
        }
        if (Rules.hasBlank(pattern)) {
            throw RuleException.syntax();
        }
        channels.add(pattern);
    }
}
