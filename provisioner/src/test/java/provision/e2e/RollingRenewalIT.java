package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RollingRenewalIT {
    @Test
    void threeControlPlanesRenewWithoutAnOutageAndAlsoWhenExpiredWithOneDead() {
        try (Lab lab = Lab.start(3)) {
            LabInventory inventory = lab.inventory().group("kube_control_plane", "node1", "node2", "node3");
            inventory.provision("up").succeeded();
            Snapshot starts = lab.serviceStarts();

            try (Writer writer = Writer.start(inventory.kubectl(), lab.hosts())) {
                assertThat(inventory.provision("certs", "--renew").succeeded().alarms())
                        .isEmpty();
                writer.assertNothingLostAndNoOutage();
            }
            assertThat(lab.serviceStarts().changedSince(starts))
                    .hasSize(21)
                    .noneMatch(service -> service.endsWith("containerd"));

            lab.hosts().forEach(new ExpiredCertificates(lab.host("node1"))::plant);
            lab.host("node1").container().stop();
            lab.host("node2").run("systemctl kill -s KILL etcd kube-apiserver");
            lab.host("node3").run("systemctl kill -s KILL etcd kube-apiserver");

            Run renewal =
                    inventory.provision("certs", "--renew", "--limit", "!node1").succeeded();

            assertThat(renewal.findings("renewal-restart-put-off"))
                    .anySatisfy(finding -> assertThat(finding.evidence()).contains("2 of 3"));
            assertThat(inventory.kubectl().run("get", "--raw", "/readyz")).isEqualTo("ok");
            inventory.provision("reset", "--yes", "--limit", "node2").exited(3).found("reset-quorum", null, "2 of 3");
        }
    }
}
