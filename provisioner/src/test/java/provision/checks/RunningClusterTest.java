package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.testing.Recorded;
import provision.testing.Sites;

class RunningClusterTest {
    private static final Sites BEFORE = Sites.of(1, 2);

    private static Recorded running() {
        return Recorded.answers()
                .present("/member", "")
                .present(".service", "")
                .present("etcd --version", "etcd Version: 3.5.9")
                .present("--version", "Kubernetes v1.34.1");
    }

    private static List<Finding> judge(Sites sites, Recorded answers) {
        return answers.judgedBy(new RunningCluster(), sites.build(), "node1");
    }

    @Test
    void aRangeMayChangeOnlyUntilSomethingRuns() {
        Sites changed = Sites.of(1, 2).with("kube_pods_subnet: 10.50.0.0/16").after(BEFORE);

        assertThat(judge(changed, running())).extracting(Finding::id).containsExactly("cluster-setting");
        assertThat(judge(changed, Recorded.answers().elseAbsent())).isEmpty();
    }

    @Test
    void dataThatCannotBeSeenStillGuardsTheSettings() {
        Sites changed = Sites.of(1, 2)
                .facts("node1", "served etcd")
                .with("dns_domain: other.test")
                .after(BEFORE);

        assertThat(judge(changed, running().unknown("/member", "timed out")))
                .extracting(Finding::id, Finding::severity)
                .containsExactly(tuple("cluster-setting", Severity.ERROR));
    }
}
