package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import org.junit.jupiter.api.Test;
import provision.diagnostic.Finding;
import provision.diagnostic.Severity;
import provision.plan.Site;
import provision.plan.Up;
import provision.testing.Recorded;
import provision.testing.Sites;
import provision.testing.Verdicts;

class VersionChangeTest {
    private static final Sites BEFORE = Sites.of(1, 2);

    private static Recorded running() {
        return Recorded.answers()
                .present("/member", "")
                .present(".service", "")
                .present("-- etcd", "etcd Version: 3.5.9")
                .present("-- containerd", "containerd github.com/containerd/containerd v1.7.20")
                .present("version.sh", "Kubernetes v1.34.1");
    }

    private static List<Finding> judge(Sites sites, Recorded answers) {
        return answers.judgedBy(new VersionChange(), sites.build(), "node1");
    }

    @Test
    void aPatchReleaseMayChange() {
        assertThat(judge(Sites.of(1, 2).after(BEFORE), running())).isEmpty();
    }

    @Test
    void aMinorReleaseMayNot() {
        assertThat(judge(Sites.of(1, 2).after(BEFORE), running().present("version.sh", "Kubernetes v1.33.4")))
                .extracting(Finding::id, Finding::evidence)
                .contains(tuple("version-change", "the host has 1.33.4; artifacts_dir has 1.34.3"));
    }

    @Test
    void norMayOneOfContainerd() {
        assertThat(judge(Sites.of(1, 2).after(BEFORE), running().present("-- containerd", "containerd v1.6.39")))
                .extracting(Finding::id, Finding::then)
                .containsExactly(tuple("version-change", "provision upgrade"));
    }

    @Test
    void onlyTheWayForwardPointsToUpgrade() {
        assertThat(judge(Sites.of(1, 2).after(BEFORE), running().present("version.sh", "Kubernetes v1.33.4")))
                .extracting(Finding::then)
                .containsOnly("provision upgrade");
        assertThat(judge(Sites.of(1, 2).after(BEFORE), running().present("version.sh", "Kubernetes v1.35.0")))
                .isNotEmpty()
                .allMatch(finding -> finding.then() == null && finding.fix().contains("provision restore"));
    }

    @Test
    void anUnfinishedUpgradeIsPointedOut() {
        Verdicts.only(
                judge(Sites.of(1, 2).after(BEFORE), running().present("/upgrading", "")),
                Severity.WARNING,
                "upgrade-unfinished",
                "/var/lib/provision/upgrading");
    }

    @Test
    void aVersionThatCannotBeReadIsUnknown() {
        Verdicts.only(
                judge(Sites.of(1, 2).after(BEFORE), running().unknown("-- etcd", "Exec format error")),
                Severity.UNKNOWN,
                "version-change",
                "Exec format error");
    }

    @Test
    void upAsksBeforeItGoesBackAPatchRelease() {
        Site site = Sites.of(1, 2).after(BEFORE).build();
        List<Finding> findings =
                judge(Sites.of(1, 2).after(BEFORE), running().present("version.sh", "Kubernetes v1.34.9"));

        assertThat(findings).noneMatch(Finding::blocks);
        assertThat(Up.PROCEDURE.question(site, findings).orElseThrow())
                .contains("kube-apiserver would go back from 1.34.9 to 1.34.3", "kubelet");
        assertThat(Up.PROCEDURE.question(site, judge(Sites.of(1, 2).after(BEFORE), running())))
                .isEmpty();
    }
}
