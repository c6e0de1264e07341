package provision.diagnostic;

import java.util.List;
import java.util.stream.Collectors;

/** Ends the work at hand with findings that explain why. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient List<Finding> findings;

    public Failure(Finding finding) {
        this(List.of(finding));
    }

    public Failure(List<Finding> findings) {
        super(findings.stream().map(f -> f.id() + ": " + f.message()).collect(Collectors.joining("; ")));
        this.findings = List.copyOf(findings);
    }

    public List<Finding> findings() {
        return findings;
    }
}
