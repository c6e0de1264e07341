package provision.cli;

import java.util.List;
import provision.diagnostic.Finding;

/** Stops a command with exit code 3: the files could be read, but what they describe cannot be run. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<Finding> findings;

    Refusal(List<Finding> findings) {
        this.findings = List.copyOf(findings);
    }

    List<Finding> findings() {
        return findings;
    }
}
