package provision.ssh;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import provision.diagnostic.Secret;

/** Puts the questions of SSH servers to the operator, one at a time. */
final class Questions {
    private final Prompter prompter;
    private final Map<String, Optional<Secret>> passwords = new HashMap<>();

    Questions(Prompter prompter) {
        this.prompter = prompter;
    }

    Prompter prompter() {
        return prompter;
    }

    /** Asked once for all hosts, like -k, but apart for each jump host. Empty if the operator gives none. */
    Optional<Secret> password(Hop hop, boolean jump) {
        String user = hop.credentials().user();
        String question = jump
                ? "Password of " + user + " on the jump host " + hop.endpoint() + ": "
                : "SSH password of " + user + ", for the hosts that ask for one (Enter to skip): ";
        synchronized (prompter) {
            return passwords.computeIfAbsent(question, this::ask);
        }
    }

    /** Never remembered: a code works once. */
    Optional<Secret> challenge(Hop hop, String instruction, String prompt) {
        synchronized (prompter) {
            return ask((instruction.isEmpty() ? "" : instruction + "\n") + "("
                    + hop.credentials().user() + "@" + hop.endpoint() + ") " + prompt);
        }
    }

    private Optional<Secret> ask(String question) {
        return prompter.secret(question).filter(answer -> !answer.reveal().isEmpty());
    }
}
