package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import provision.testing.LabArtifacts;

/** Day two with etcd on its own host, two control-plane hosts and two workers. Each test builds on the last. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SeparateRolesIT {
    private static final String OLD = "1.33.4";
    private static final String NEW = "1.34.3";

    private static Lab lab;
    private static LabInventory inventory;
    private static Path oldArtifacts;

    @BeforeAll
    static void buildOldCluster() {
        oldArtifacts = LabArtifacts.folder(OLD);
        lab = Lab.start(5);
        inventory = lab.inventory()
                .group("etcd", "node1")
                .group("kube_control_plane", "node2", "node3")
                .group("kube_node", "node4", "node5")
                .set("artifacts_dir", oldArtifacts.toString())
                .set("kube_version", OLD);
        inventory.provision("up").succeeded();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void aProxyThatDoesNotStartReachesOnlyOneWorker(@TempDir Path broken) {
        WorkerProxy.breakImage(oldArtifacts, broken);
        Snapshot starts = lab.serviceStarts();

        Run run = inventory
                .provision("up", "--stage", "runtime,node", "-e", "artifacts_dir=" + broken)
                .exited(1);

        assertThat(run.findings("api-proxy")).as("%s", run.process()).hasSize(1);
        String first = run.findings("api-proxy").get(0).host();
        String other = first.equals("node4") ? "node5" : "node4";
        run.found("rollout-halted", other, first);
        assertThat(lab.host(other).run("ls -d /var/log/pods/kube-system_haproxy-*"))
                .hasLineCount(1);
        assertThat(lab.serviceStarts().changedSince(starts)).noneMatch(name -> name.matches("node[45]:.*"));
        inventory.provision("up").succeeded();
    }

    @Test
    @Order(2)
    void anUpgradeGoesInParts() {
        inventory.set("artifacts_dir", LabArtifacts.folder(NEW).toString()).set("kube_version", NEW);
        inventory.provision("upgrade", "--yes", "--limit", "node4").exited(3).found("upgrade-skew", null, OLD);

        try (Writer writer = Writer.start(inventory.kubectl(), List.of(lab.host("node2"), lab.host("node3")))) {
            inventory
                    .provision("upgrade", "--yes", "--limit", "etcd,kube_control_plane")
                    .succeeded();
            assertThat(kubelets()).containsExactly(NEW, NEW, OLD, OLD);
            inventory.provision("upgrade", "--yes", "--limit", "node4").succeeded();
            assertThat(kubelets()).containsExactly(NEW, NEW, NEW, OLD);
            inventory.provision("upgrade", "--yes").succeeded();
            writer.assertNothingLostAndNoOutage();
        }

        assertThat(kubelets()).containsOnly(NEW);
        Converged.assertSettled(inventory, lab.hosts());
    }

    @Test
    @Order(3)
    void aRenewalThatIsKilledIsFinishedByTheNext() {
        for (String moment : List.of("apiserver.crt", "restart kube-apiserver")) {
            try (Running run = inventory.start("certs", "--renew")) {
                run.await("\"event\":\"change\"", moment).kill();
            }
        }

        assertThat(inventory.provision("certs", "--renew").succeeded().alarms()).isEmpty();

        Converged.assertSettled(inventory, lab.hosts());
    }

    @Test
    @Order(4)
    void aRemovalThatIsKilledAfterEachChangeStillEnds() {
        for (String host : List.of("node5", "node3")) {
            assertThat(killsUntilItEnds(host)).isBetween(2, 19);
            inventory.provision("remove-node", host, "--yes").succeeded();
            assertThat(lab.host(host).serviceStarts()).isEmpty();
        }

        inventory.group("kube_control_plane", "node2").group("kube_node", "node4");
        inventory.provision("up").succeeded();
        inventory.kubectl().awaitReadyNodes("node2", "node4");
        Converged.assertSettled(inventory, List.of(lab.host("node1"), lab.host("node2"), lab.host("node4")));
    }

    /** Each run is killed at its first change that no earlier one has reported. */
    private static int killsUntilItEnds(String host) {
        List<String> seen = new ArrayList<>();
        while (seen.size() < 20) {
            try (Running run = inventory.start("remove-node", host, "--yes")) {
                Optional<String> change =
                        run.next(line -> line.contains("\"event\":\"change\"") && !seen.contains(line));
                if (change.isEmpty()) {
                    run.finish().succeeded();
                    break;
                }
                seen.add(change.get());
            }
        }
        return seen.size();
    }

    private static List<String> kubelets() {
        return List.of(inventory
                .kubectl()
                .field("nodes", ".items[*].status.nodeInfo.kubeletVersion")
                .replaceAll("v([0-9.]+)\\S*", "$1")
                .split(" "));
    }
}
