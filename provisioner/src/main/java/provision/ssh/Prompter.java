package provision.ssh;

import java.util.Optional;
import provision.diagnostic.Secret;

/** Asks the operator. It is called by one thread at a time, and only if it is {@link #interactive()}. */
public interface Prompter {
    /** Whether there is a terminal to ask on. */
    boolean interactive();

    /** Reads a line without echo; empty if there is no answer. */
    Optional<Secret> secret(String question);

    /** Asks for yes or no. The question may have several lines, and does not list the answers. */
    boolean confirm(String question);
}
