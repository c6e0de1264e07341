package provision.ssh;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import net.schmizz.sshj.SSHClient;
import net.schmizz.sshj.Service;
import net.schmizz.sshj.transport.TransportException;
import net.schmizz.sshj.userauth.UserAuthException;
import net.schmizz.sshj.userauth.method.AuthKeyboardInteractive;
import net.schmizz.sshj.userauth.method.AuthMethod;
import net.schmizz.sshj.userauth.method.AuthNone;
import net.schmizz.sshj.userauth.method.AuthPassword;
import net.schmizz.sshj.userauth.password.PasswordUtils;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Failure;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;

/** Logs in to one hop, and says why when it cannot. What the inventory gives goes first, as tries are few. */
final class Login {
    private static final String KEY_FILE = "ansible_ssh_private_key_file";
    private static final int ANSWER_MILLIS = 60_000;
    private static final int TYPING_MILLIS = 600_000;

    private final SSHClient client;
    private final Hop hop;
    private final boolean jump;
    private final Questions operator;
    private final List<SshIdentity> held;
    private final Deque<SshIdentity> untried;
    private final List<String> tried = new ArrayList<>();
    private final List<String> questions = new ArrayList<>();
    private final List<String> typed = new ArrayList<>();
    private List<String> offered = List.of();
    private @Nullable Finding lockedKey;
    private boolean conversed;
    private boolean answerRejected;
    private boolean passwordTried;
    private boolean passwordRejected;

    Login(SSHClient client, Hop hop, boolean jump, List<SshIdentity> identities, Questions operator) {
        this.client = client;
        this.hop = hop;
        this.jump = jump;
        this.operator = operator;
        this.held = identities;
        this.untried = new ArrayDeque<>(identities);
    }

    /** Whether the operator typed an answer that a second login would need anew. */
    boolean neededOperator() {
        return !typed.isEmpty();
    }

    void perform() throws IOException {
        try {
            boolean done = attempt(new AuthNone());
            while (!done) {
                Secret password = passwordTried ? null : hop.credentials().password();
                SshIdentity key = allows("publickey") ? untried.peek() : null;
                if (password != null && (allows("password") || mayConverse()) && (key == null || !key.named())) {
                    // Only keyboard-interactive can bring a second question, which a terminal can answer.
                    done = (mayConverse() && (!allows("password") || canAsk())) ? converse() : offer(password);
                } else if (key != null) {
                    done = offer(untried.remove());
                } else if (lockedKey != null || passwordRejected || answerRejected) {
                    throw new Failure(explain());
                } else if (mayConverse() && (passwordTried || canAsk())) {
                    done = converse();
                } else if (allows("password") && !passwordTried && canAsk()) {
                    done = offer(password().orElseThrow(() -> new Failure(explain())));
                } else {
                    throw new Failure(explain());
                }
            }
        } catch (UserAuthException | TransportException e) {
            if (!Causes.of(e).toLowerCase(Locale.ROOT).contains("too many authentication failures")) {
                throw e;
            }
            boolean cutShort = !untried.isEmpty() && !tried.isEmpty() && !passwordRejected && !hasNamedKey();
            throw new Failure(cutShort ? tooManyKeys() : explain());
        }
    }

    private boolean offer(SshIdentity identity) throws UserAuthException, TransportException {
        tried.add(identity.description());
        // A server that lists its signature algorithms has been offered the best one.
        boolean everyAlgorithm =
                client.getTransport().getServerSignatureAlgorithms().isEmpty();
        try {
            return attempt(identity.method(everyAlgorithm));
        } catch (UserAuthException e) {
            if (e.getCause() instanceof SshIdentity.Locked && identity instanceof SshIdentity.InFile inFile) {
                return unlock(inFile.file()) && attempt(identity.method(everyAlgorithm));
            }
            if (!client.getTransport().isRunning()
                    || !String.valueOf(e.getMessage()).matches(".*(agent|KeyAlgo).*")) {
                throw e;
            }
            tried.set(tried.size() - 1, identity.description() + ": " + Causes.of(e));
            return false;
        }
    }

    private boolean unlock(KeyFile file) {
        try {
            file.unlock(operator.prompter());
            return true;
        } catch (Failure failure) {
            lockedKey = failure.findings().get(0).from(hop.origin(KEY_FILE));
            return false;
        }
    }

    /** By one method only: each wrong try counts towards locking the account. */
    private boolean offer(Secret password) throws UserAuthException, TransportException {
        passwordTried = true;
        passwordRejected = true;
        List<String> before = offered;
        boolean done = attempt(
                new AuthPassword(PasswordUtils.createOneOff(password.reveal().toCharArray())));
        passwordRejected = !done && offered.equals(before);
        return done;
    }

    private boolean converse() throws UserAuthException, TransportException {
        conversed = true;
        List<String> before = offered;
        boolean asking = canAsk();
        Conversation conversation = new Conversation(
                this::password,
                (instruction, prompt) -> asking ? operator.challenge(hop, instruction, prompt) : Optional.empty());
        boolean done = attempt(new AuthKeyboardInteractive(conversation), asking ? TYPING_MILLIS : ANSWER_MILLIS);
        boolean rejected = !done && offered.equals(before);
        questions.addAll(conversation.unanswered());
        typed.addAll(conversation.typed());
        passwordTried |= conversation.askedForPassword();
        passwordRejected = rejected && conversation.gavePassword();
        answerRejected = rejected && !conversation.typed().isEmpty();
        return done;
    }

    private Optional<Secret> password() {
        return Optional.ofNullable(hop.credentials().password())
                .or(() -> canAsk() ? operator.password(hop, jump) : Optional.empty());
    }

    private boolean mayConverse() {
        return allows("keyboard-interactive") && !conversed;
    }

    private boolean canAsk() {
        return !hop.credentials().batch() && operator.prompter().interactive();
    }

    private boolean attempt(AuthMethod method) throws UserAuthException, TransportException {
        return attempt(method, ANSWER_MILLIS);
    }

    private boolean attempt(AuthMethod method, int millis) throws UserAuthException, TransportException {
        method.setLoggerFactory(client.getTransport().getConfig().getLoggerFactory());
        boolean done = client.getUserAuth().authenticate(user(), (Service) client.getConnection(), method, millis);
        offered = List.copyOf(client.getUserAuth().getAllowedMethods());
        return done;
    }

    private boolean allows(String method) {
        return offered.contains(method) && hop.credentials().methods().contains(method);
    }

    private boolean allowsPassword() {
        return allows("password") || allows("keyboard-interactive");
    }

    private boolean hasNamedKey() {
        return !hop.credentials().keyFiles().isEmpty();
    }

    private String user() {
        return hop.credentials().user();
    }

    private Finding explain() {
        boolean hasPassword = hop.credentials().password() != null;
        if (lockedKey != null) {
            return lockedKey;
        }
        if (!questions.isEmpty()) {
            return Finding.error("ssh-auth-method", "sshd asks for more than a password")
                    .seen(methods() + "\nit asks: " + String.join(" ", questions))
                    .from(hop.origin("ansible_password"))
                    .fix("run in a terminal and answer there, or use a key that needs no code");
        }
        if (answerRejected) {
            return Finding.error("ssh-password-rejected", "sshd rejects the answers of " + user())
                    .seen(methods() + "\nit asked: " + String.join(" ", typed))
                    .from(hop.origin("ansible_user"))
                    .fix("run again with a fresh code" + (passwordRejected ? ", and check the password" : ""));
        }
        if (passwordRejected) {
            return Finding.error("ssh-password-rejected", "sshd rejects the password of " + user())
                    .seen(methods() + keysTried())
                    .from(hop.origin("ansible_password"))
                    .fix("correct ansible_password and ansible_user, or give -k to be asked"
                            + (user().equals("root")
                                    ? "; root also needs \"PermitRootLogin yes\" in sshd_config"
                                    : ""));
        }
        if (client.getUserAuth().hadPartialSuccess() && (tried.isEmpty() || !allows("publickey"))) {
            return Finding.error("ssh-auth-method", "sshd requires a second way of logging in, which is not given")
                    .seen(methods())
                    .from(hop.origin("ansible_user"))
                    .fix(
                            "set both ansible_ssh_private_key_file and ansible_password, run in a terminal if it wants a code, or change"
                                    + " AuthenticationMethods in sshd_config");
        }
        if (!tried.isEmpty() && (hasNamedKey() || !hasPassword || passwordTried)) {
            return Finding.error("ssh-key-rejected", "sshd accepts none of the keys for " + user())
                    .seen(methods() + keysTried())
                    .from(hop.origin(hasNamedKey() ? KEY_FILE : "ansible_user"))
                    .fix("check ansible_user, and add the public key to that user's ~/.ssh/authorized_keys, which only"
                            + " the user may be able to write"
                            + (allowsPassword() ? "; or give a password with -k" : ""));
        }
        return noCommonMethod(hasPassword);
    }

    private Finding noCommonMethod(boolean hasPassword) {
        boolean takesPassword = offered.contains("password") || offered.contains("keyboard-interactive");
        if (hasPassword && !takesPassword && !hasNamedKey()) {
            return Finding.error(
                            "ssh-auth-method", "sshd accepts no passwords, and the inventory gives only a password")
                    .seen(methods() + keysTried())
                    .from(hop.origin("ansible_password"))
                    .fix("set ansible_ssh_private_key_file, or set \"PasswordAuthentication yes\" in sshd_config and"
                            + " reload sshd");
        }
        if (!held.isEmpty() && !offered.contains("publickey") && !hasPassword) {
            return Finding.error("ssh-auth-method", "sshd accepts no keys, and the inventory gives no password")
                    .seen(methods())
                    .from(hop.origin(KEY_FILE))
                    .fix("set ansible_password or give -k, or set \"PubkeyAuthentication yes\" in sshd_config and"
                            + " reload sshd");
        }
        return Finding.error("ssh-auth-method", "there is no key or password of a kind that sshd accepts")
                .seen(methods())
                .from(hop.origin("ansible_user"))
                .fix("set ansible_ssh_private_key_file or load a key into an agent"
                        + (takesPassword ? ", or set ansible_password or give -k" : ""));
    }

    private Finding tooManyKeys() {
        return Finding.error("ssh-too-many-keys", "sshd hung up before all keys were tried")
                .seen("too many authentication failures, with " + untried.size() + " of " + held.size()
                        + " keys untried" + keysTried())
                .from(hop.origin("ansible_user"))
                .fix("name the right key in ansible_ssh_private_key_file, which is offered first, or remove keys"
                        + " from the agent with \"ssh-add -d\"");
    }

    private String methods() {
        List<String> have = new ArrayList<>();
        if (hop.credentials().password() != null) {
            have.add("a password");
        }
        if (!held.isEmpty()) {
            have.add(held.size() == 1 ? "a key" : held.size() + " keys");
        }
        List<String> off = offered.stream()
                .filter(method -> method.matches("publickey|password|keyboard-interactive") && !allows(method))
                .toList();
        return "the server offers " + Causes.printable(String.join(", ", offered)) + "\nheld for " + user() + ": "
                + (have.isEmpty() ? "no key and no password" : String.join(" and ", have))
                + (off.isEmpty() ? "" : "\nthe ssh options turn off " + String.join(", ", off));
    }

    private String keysTried() {
        return tried.stream().map(key -> "\ntried " + key).collect(Collectors.joining());
    }
}
