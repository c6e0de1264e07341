package provision.ssh;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import net.schmizz.sshj.userauth.method.ChallengeResponseProvider;
import net.schmizz.sshj.userauth.password.Resource;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Secret;

/** One keyboard-interactive login: the first hidden question gets the password, and the operator gets the others. */
final class Conversation implements ChallengeResponseProvider {
    private static final Pattern SECOND_FACTOR =
            Pattern.compile("(?i)verification|one-time|passcode|yubikey|second factor|\\b(t?otp|token|code|pin)\\b");

    private final Supplier<Optional<Secret>> password;
    private final BiFunction<String, String, Optional<Secret>> operator;
    private final List<String> unanswered = new CopyOnWriteArrayList<>();
    private final List<String> typed = new CopyOnWriteArrayList<>();
    private volatile @Nullable String passwordPrompt;
    private volatile boolean gavePassword;
    private volatile String instruction = "";

    /** The operator is given the server's instruction and its question. */
    Conversation(Supplier<Optional<Secret>> password, BiFunction<String, String, Optional<Secret>> operator) {
        this.password = password;
        this.operator = operator;
    }

    List<String> unanswered() {
        return unanswered;
    }

    /** The questions that the operator answered. */
    List<String> typed() {
        return typed;
    }

    boolean askedForPassword() {
        return passwordPrompt != null;
    }

    boolean gavePassword() {
        return gavePassword;
    }

    /** Runs on this connection's reader thread, which has nothing else to read until the server has its answer. */
    @Override
    public char[] getResponse(String prompt, boolean echo) {
        Optional<Secret> answer = Optional.empty();
        if (passwordPrompt == null && !echo && !SECOND_FACTOR.matcher(prompt).find()) {
            passwordPrompt = prompt;
            answer = password.get();
            gavePassword = answer.isPresent();
        } else if (!prompt.equals(passwordPrompt) && (passwordPrompt == null || gavePassword)) {
            answer = operator.apply(instruction, Causes.printable(prompt));
            (answer.isPresent() ? typed : unanswered).add(Causes.printable(prompt));
        }
        return answer.map(Secret::reveal).orElse("").toCharArray();
    }

    @Override
    public List<String> getSubmethods() {
        return List.of();
    }

    @Override
    @SuppressWarnings("rawtypes") // The interface declares it so.
    public void init(Resource resource, String name, String text) {
        instruction = Causes.printable(name + "\n" + text);
    }

    @Override
    public boolean shouldRetry() {
        return false;
    }
}
