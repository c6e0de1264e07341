package provision.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Objects;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.plan.Expectation;
import provision.plan.Machine;
import provision.plan.Site;

/** Assertions on what a check makes of recorded answers. */
public final class Verdicts {
    private Verdicts() {}

    /** The one finding, which is an error with this id and has seen all these words. */
    public static Finding error(List<Finding> findings, String id, String... evidence) {
        return only(findings, Severity.ERROR, id, evidence);
    }

    public static Finding only(List<Finding> findings, Severity severity, String id, String... evidence) {
        assertThat(findings).extracting(Finding::severity, Finding::id).containsExactly(tuple(severity, id));
        assertThat(findings.get(0).evidence()).contains(evidence);
        return findings.get(0);
    }

    public static boolean hopeless(Recorded answers, Expectation expectation) {
        return expectation.hopeless().test(answers.to(expectation.probes()));
    }

    public static Machine node1(Site site) {
        return Objects.requireNonNull(site.machines().get("node1"));
    }
}
