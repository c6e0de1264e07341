package provision.reset;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.plan.Site;
import provision.stages.Blueprints;
import provision.testing.Recorded;
import provision.testing.Sites;

class ResetTest {
    private static final String LEADING = "[{\"Status\":{\"leader\":7}}]";

    /** Three control-plane hosts and a worker, of which those named are to be reset. */
    private static List<String> survivors(Set<String> down, String... targets) {
        Site all = Sites.of(3, 4).after(Sites.of(3, 4)).build();
        Site site = new Site(
                all.cluster(),
                all.machines(),
                Set.of(targets),
                all.addresses(),
                all.clusterId(),
                all.trust(),
                all.artifacts(),
                all.clock(),
                Blueprints.of(all.cluster()));
        Survivors check = new Survivors();
        Map<String, Observations> seen = new HashMap<>();
        check.rounds().get(0).probes(site, Map.of()).forEach((host, probes) -> {
            Recorded answers = Recorded.answers();
            seen.put(
                    host,
                    (down.contains(host)
                                    ? answers
                                    : answers.present("status", LEADING).present("listens.sh", ""))
                            .to(probes));
        });
        return check.judgeTogether(site, seen).stream().map(Finding::id).toList();
    }

    @Test
    void aLimitMustLeaveAMajorityThatServes() {
        assertThat(survivors(Set.of(), "node1")).containsExactly("reset-partial");
        assertThat(survivors(Set.of(), "node1", "node2")).containsExactly("reset-quorum");
        assertThat(survivors(Set.of("node3"), "node1")).containsExactly("reset-quorum");
        assertThat(survivors(Set.of("node2", "node3"), "node4")).containsExactly("reset-partial");
        assertThat(survivors(Set.of(), "node1", "node2", "node3", "node4")).isEmpty();
    }

    @Test
    void whatIsLeftFailsTheResetAndWhatIsSparedDoesNot() {
        Recorded host = Recorded.answers()
                .present("reset-manifest.sh", "")
                .present("reset-pods.sh", "process 77 postgres\n")
                .present("reset-data.sh", "!/var/lib/kubelet/disk, which is mounted\n");
        Observations seen = host.to(List.of(
                HostManifest.probe(),
                Part.of("pods", "").remains(),
                Part.of("data", "").remains()));

        assertThat(Wipe.judge(List.of(Part.of("pods", ""), Part.of("data", "")), seen))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.id()).isEqualTo("reset-incomplete");
                    assertThat(finding.evidence()).isEqualTo("process 77 postgres");
                });
        assertThat(Wipe.judge(List.of(Part.of("data", "")), seen))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.blocks()).isFalse();
                    assertThat(finding.evidence()).contains("/var/lib/kubelet/disk");
                });
    }
}
