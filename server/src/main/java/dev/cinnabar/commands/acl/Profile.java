package dev.cinnabar.commands.acl;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** All that a user's rules have said. Rules are applied to a copy, so a profile that is in use never changes. */
final class Profile {
    private final Supplier<Selector> blankSelector;
    private final Passwords passwords;
    private final List<Selector> further = new ArrayList<>();
    private Selector root;
    private boolean on;

    /** Only remembered. Every payload is checked in full, whoever sends it. */
    private boolean skipsSanitizing;

    Profile(Supplier<Selector> blankSelector) {
        this.blankSelector = blankSelector;
        passwords = new Passwords();
        root = blankSelector.get();
    }

    Profile(Profile original) {
        blankSelector = original.blankSelector;
        passwords = new Passwords(original.passwords);
        further.addAll(original.further);
        root = new Selector(original.root);
        on = original.on;
        skipsSanitizing = original.skipsSanitizing;
    }

    /** A selector must come as one rule. Throws {@link RuleException}. */
    void apply(String rule) {
        switch (Rules.lowerCase(rule)) {
            case "" -> {}
            case "on" -> on = true;
            case "off" -> on = false;
            case "sanitize-payload" -> skipsSanitizing = false;
            case "skip-sanitize-payload" -> skipsSanitizing = true;
            case "nopass" -> passwords.reset(true);
            case "resetpass" -> passwords.reset(false);
            case "clearselectors" -> further.clear();
            case "reset" -> {
                List.of("off", "sanitize-payload", "resetpass", "clearselectors")
                        .forEach(this::apply);
                root = blankSelector.get();
            }
            default -> applyMarked(rule);
        }
    }

    boolean isOn() {
        return on;
    }

    Passwords passwords() {
        return passwords;
    }

    Selector root() {
        return root;
    }

    List<Selector> furtherSelectors() {
        return List.copyOf(further);
    }

    List<String> flags() {
        List<String> flags = new ArrayList<>(List.of(on ? "on" : "off"));
        if (passwords.anyWillDo()) {
            flags.add("nopass");
        }
        flags.add(skipsSanitizing ? "skip-sanitize-payload" : "sanitize-payload");
        return flags;
    }

    /** Rules that make a new user into this one. */
    List<String> describe(Wording wording) {
        List<String> rules = flags();
        passwords.hashes().forEach(hash -> rules.add("#" + hash));
        rules.addAll(root.describe(wording));
        for (Selector selector : further) {
            List<String> own = selector.describe(wording);
            rules.add(wording == Wording.FOR_FILE ? Rules.asSelector(own) : "(" + String.join(" ", own) + ")");
        }
        return rules;
    }

    List<Permit> compile() {
        return Stream.concat(Stream.of(root), further.stream())
                .map(Selector::compile)
                .toList();
    }

    private void applyMarked(String rule) {
        if ("><#!".indexOf(rule.charAt(0)) >= 0) {
            passwords.apply(rule);
        } else if (rule.startsWith("(") && rule.endsWith(")")) {
            Selector selector = blankSelector.get();
            Rules.inside(rule).forEach(selector::apply);
            further.add(selector);
        } else {
            root.apply(rule);
        }
    }
}
