package provision.ssh;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import net.schmizz.sshj.userauth.method.ChallengeResponseProvider;
import net.schmizz.sshj.userauth.password.Resource;
import org.jspecify.annotations.Nullable;
import provision.diagnostic.Secret;

/** Gives the password to the first hidden keyboard-interactive question, and notes any other question. */
final class PasswordAnswer implements ChallengeResponseProvider {
    private static final Pattern SECOND_FACTOR = Pattern.compile("(?i)verification|one-time|\\b(otp|token|code)\\b");

    private final Secret password;
    private final List<String> unanswered = new CopyOnWriteArrayList<>();
    private volatile @Nullable String answered;

    PasswordAnswer(Secret password) {
        this.password = password;
    }

    List<String> unanswered() {
        return unanswered;
    }

    @Override
    public char[] getResponse(String prompt, boolean echo) {
        if (answered == null && !echo && !SECOND_FACTOR.matcher(prompt).find()) {
            answered = prompt;
            return password.reveal().toCharArray();
        }
        if (!prompt.equals(answered)) {
            unanswered.add(Causes.printable(prompt));
        }
        return new char[0];
    }

    @Override
    public List<String> getSubmethods() {
        return List.of();
    }

    @Override
    @SuppressWarnings("rawtypes") // The interface declares it so.
    public void init(Resource resource, String name, String instruction) {}

    @Override
    public boolean shouldRetry() {
        return false;
    }
}
