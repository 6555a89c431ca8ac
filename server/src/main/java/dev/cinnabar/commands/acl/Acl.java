package dev.cinnabar.commands.acl;

import static java.lang.System.Logger.Level.WARNING;

import dev.cinnabar.bytes.Slice;
import dev.cinnabar.commands.Call;
import dev.cinnabar.commands.Client;
import dev.cinnabar.commands.Server;
import dev.cinnabar.commands.User;
import dev.cinnabar.commands.Workspace;
import dev.cinnabar.commands.pubsub.PubSubCommands;
import dev.cinnabar.config.ConfigException;
import dev.cinnabar.config.Settings;
import dev.cinnabar.config.UserLine;
import dev.cinnabar.resp.CommandException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * A server's users. Any thread may look one up or log a client in; changes need the roaming token.
 *
 * <p>A change builds a new {@link Profile} and {@link Warden} on the side and then swaps them in, so a request sees all of
 * it or none, and checking one takes no lock.
 */
public final class Acl implements UserLine.Source {
    record Account(User user, Profile profile, Warden warden) {}

    private final Server server;
    private final Definitions definitions;
    private final AclLog log = new AclLog();
    private final Map<String, Account> accounts = new ConcurrentSkipListMap<>();

    private Acl(Server server) {
        this.server = server;
        definitions = new Definitions(server.config(), server.commands());
        reload();
        server.config()
                .afterChange(Settings.REQUIREPASS, () -> change(User.DEFAULT_NAME, definitions.requirepassRules()));
        server.config().takeUsersFrom(this);
    }

    /** The first call reads the configured users, and throws {@link ConfigException} if they are wrong. */
    public static Acl of(Server server) {
        return server.feature(Acl.class, Acl::new);
    }

    public boolean hasUser(String name) {
        return accounts.containsKey(name);
    }

    public boolean defaultUserHasPassword() {
        return !Objects.requireNonNull(accounts.get(User.DEFAULT_NAME))
                .profile
                .passwords()
                .anyWillDo();
    }

    /** For AUTH and HELLO. The error and the work done do not tell whether the user exists. */
    public void logIn(Call call, Slice name, Slice password) {
        String hash = Passwords.hash(password);
        Account account = accounts.get(name.toString());
        if (account == null || !account.profile.passwords().accept(hash) || !account.profile.isOn()) {
            deny(call.workspace(), call.client(), Denial.PASSWORD, call.args().get(0), name);
            throw new CommandException("WRONGPASS invalid username-password pair or user is disabled.");
        }
        call.client().actAs(account.user, true);
    }

    /** A client whose certificate names no user that is on stays as it was, and may still use a password. */
    public void logInByCertificate(Workspace workspace, Client client, Slice name) {
        Account account = accounts.get(name.toString());
        if (account != null && account.profile.isOn()) {
            client.actAs(account.user, true);
        } else {
            deny(workspace, client, Denial.CERTIFICATE, Slice.of(""), name);
        }
    }

    /** Does ACL SETUSER: all of the rules or none. Throws {@link CommandException}. */
    public void change(String name, List<String> words) {
        if (Rules.hasBlank(name)) {
            throw new CommandException("ERR Usernames can't contain spaces or null characters");
        }
        Account account = accounts.get(name);
        Profile profile = account == null ? definitions.blank() : new Profile(account.profile);
        String error = "ERR ";
        try {
            for (String rule :
                    Rules.joinSelectors(words, "Unmatched parenthesis in acl selector starting at '%s'."::formatted)) {
                error = "ERR Error in ACL SETUSER modifier '" + Rules.shown(rule) + "': ";
                profile.apply(rule);
            }
        } catch (RuleException e) {
            throw new CommandException(error + e.getMessage());
        }
        install(name, profile);
    }

    @Override
    public boolean isCurrent(UserLine line) {
        Account account = accounts.get(line.name());
        return account != null && isSame(account.profile, definitions.from(line));
    }

    @Override
    public List<UserLine> lines() {
        return accounts.values().stream()
                .filter(_ -> server.config().file(Settings.ACLFILE) == null)
                .filter(account -> !account.user.name().equals(User.DEFAULT_NAME)
                        || !isSame(account.profile, definitions.implicitDefault()))
                .map(account -> new UserLine(account.user.name(), account.profile.describe(Wording.FOR_FILE), ""))
                .toList();
    }

    AclLog log() {
        return log;
    }

    Vocabulary vocabulary() {
        return definitions.vocabulary();
    }

    @Nullable
    Account find(String name) {
        return accounts.get(name);
    }

    /** In the order of their names. */
    Collection<Account> all() {
        return List.copyOf(accounts.values());
    }

    /** Its clients may do nothing from now on, which covers the moment until they are closed. */
    boolean delete(String name) {
        Account account = accounts.remove(name);
        if (account != null) {
            account.user.update(new Warden(name, List.of(), log), false);
            server.admission().recheck();
        }
        return account != null;
    }

    /** Replaces all users with the configured ones, or throws {@link ConfigException} and changes nothing. */
    void reload() {
        Map<String, Profile> defined = definitions.read();
        accounts.keySet().stream().filter(name -> !defined.containsKey(name)).forEach(this::delete);
        defined.forEach(this::install);
        if (!server.config().get(Settings.REQUIREPASS).isEmpty() && !defaultUserHasPassword()) {
            server.log().log(WARNING, "requirepass has no effect, because the default user is defined with nopass");
        }
    }

    /** Closes the clients whose user is gone, and those that listen to a channel which their user has lost. */
    void closeOutcasts(Client caller) {
        for (Client client : server.clients().all()) {
            Account account = accounts.get(client.user().name());
            boolean stays = (account != null && account.user.equals(client.user()))
                    ? PubSubCommands.listensOnlyTo(client, account.warden::allowsChannel)
                    : client.user().restrictions() == null;
            if (!stays) {
                client.dismissedBy(caller);
            }
        }
    }

    private void install(String name, Profile profile) {
        Account previous = accounts.get(name);
        User user = previous != null
                ? previous.user
                : name.equals(User.DEFAULT_NAME) ? server.defaultUser() : new User(name);
        Warden warden = new Warden(name, profile.compile(), log);
        user.update(
                warden.allowsEverything() ? null : warden,
                profile.isOn() && profile.passwords().anyWillDo());
        accounts.put(name, new Account(user, profile, warden));
        server.admission().recheck();
    }

    private void deny(Workspace workspace, Client client, Denial denial, Slice object, Slice user) {
        log.add(workspace, client, denial, AclLog.contextOf(client), object, AclLog.shortened(user));
    }

    private static boolean isSame(Profile one, Profile other) {
        return one.describe(Wording.FOR_FILE).equals(other.describe(Wording.FOR_FILE));
    }
}
