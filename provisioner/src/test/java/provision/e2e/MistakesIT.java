package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** An operator's mistakes on one cluster of three control-plane hosts and a worker. Each test leaves it whole. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MistakesIT {
    private static final String[] CENTRAL = {"node1", "node2", "node3"};
    private static final String[] ALL = {"node1", "node2", "node3", "node4"};

    private static Lab lab;
    private static LabInventory inventory;
    private static Kubectl kubectl;
    private static Etcdctl etcd;
    private static String backup;

    @BeforeAll
    static void buildCluster(@TempDir Path folder) {
        lab = Lab.start(4);
        inventory = lab.inventory()
                .group("kube_control_plane", CENTRAL)
                .set("etcd_extra_args", List.of("--quota-backend-bytes=16777216"));
        inventory.provision("up").succeeded();
        kubectl = inventory.kubectl();
        etcd = new Etcdctl(lab.host("node1"));
        backup = folder.resolve("backup").toString();
        inventory.provision("backup", backup).succeeded();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void anOlderInventoryIsRefusedByEveryCommandThatChangesHosts() {
        LabInventory older = lab.inventory().group("kube_node", "node1", "node4");
        Snapshot before = lab.serviceStarts();

        for (List<String> command : List.of(
                List.of("up"),
                List.of("restore", backup, "--yes"),
                List.of("reset", "--yes"),
                List.of("upgrade", "--yes"),
                List.of("certs", "--renew"),
                List.of("remove-node", "node4", "--yes"))) {
            older.provision(command.get(0), command.stream().skip(1).toArray(String[]::new))
                    .exited(3)
                    .found("host-departed", "node2", "its etcd answers", "its kube-apiserver answers")
                    .found("host-departed", "node3", "its etcd answers");
        }
        assertThat(lab.serviceStarts().changedSince(before))
                .allMatch(name -> name.matches(".*:kube-(controller-manager|scheduler)"));
    }

    @Test
    @Order(2)
    void aHostThatWasMovedOutOfTheControlPlaneMustBeRemovedFirst() {
        LabInventory moved =
                lab.inventory().group("kube_control_plane", "node1", "node2").group("etcd", CENTRAL);

        Run refused = moved.provision("up").exited(3).found("role-lost", "node3", "kube-apiserver");

        assertThat(refused.findings("role-lost").get(0).fix()).contains("provision remove-node node3");
        moved.provision("status").exited(1).found("role-lost", "node3", "kube-apiserver");
        moved.provision("remove-node", "node3", "--dry-run").succeeded();
    }

    @Test
    @Order(2)
    void swappedAddressesWipeNoOtherMachineThanTheOneNamed() {
        LabInventory swapped = lab.inventory()
                .group("kube_control_plane", CENTRAL)
                .setOn("node3", "ansible_host", lab.host("node4").address())
                .setOn("node4", "ansible_host", lab.host("node3").address());

        swapped.provision("remove-node", "node4", "--yes")
                .exited(3)
                .found("cluster-setting", "node4", "set up with node3");
        swapped.provision("reset", "--limit", "node4", "--yes")
                .exited(3)
                .found("cluster-setting", "node4", "set up with node3");
        assertThat(swapped.provision("up").exited(3).findings("role-lost")).isEmpty();
        swapped.provision("reset", "--dry-run").succeeded();
    }

    @Test
    @Order(3)
    void theLeaderStaysWhileTheOthersCannotReachEachOther() {
        List<LabHost> members = Stream.of(CENTRAL).map(lab::host).toList();
        etcd.lead(members);
        String cut = "for chain in 'INPUT -s' 'OUTPUT -d'; do for port in sport dport; do iptables -%s $chain "
                + lab.host("node3").address() + " -p tcp --$port 2380 -j DROP; done; done";
        lab.host("node2").run(cut.formatted("I"));
        try {
            inventory
                    .provision("remove-node", "node1", "--yes")
                    .exited(3)
                    .found("etcd-quorum", null, "node2 does not reach node3");
            inventory
                    .provision("reset", "--limit", "node1", "--yes")
                    .exited(3)
                    .found("reset-quorum", null, "node3 does not reach node2");
            // As when the path closes just after preflight.
            inventory
                    .provision("remove-node", "node1", "--yes", "--skip-check", "etcd-quorum")
                    .exited(1)
                    .found("etcd-quorum", null, "has not applied a new entry");
        } finally {
            lab.host("node2").run(cut.formatted("D"));
        }
        Await.until(
                "all three serve",
                () -> assertThat(etcd.run("endpoint health --cluster 2>&1").lines())
                        .hasSize(3));
        assertThat(kubectl.field("node/node1", ".spec.unschedulable")).isEmpty();
    }

    @Test
    @Order(4)
    void aRemovalThatWasKilledIsReportedAndAnUnreachableHostCannotComeBack() {
        LabHost worker = lab.host("node4");
        kubectl.serve("slow", "node4");
        try (Running removal = inventory.start("remove-node", "node4", "--yes")) {
            removal.await("\"cordon node node4");
        }
        inventory.provision("status").exited(1).found("removal-unfinished", "node4", "cordoned");
        kubectl.run("delete", "pod/slow", "--ignore-not-found", "--grace-period=1");

        worker.run("systemctl stop ssh");
        try {
            inventory.provision("remove-node", "node4", "--yes").succeeded().found("host-not-wiped", "node4", "barred");
            worker.run("systemctl restart kubelet");

            Await.until(
                    "its kubelet is refused",
                    () -> worker.run("journalctl -u kubelet | grep -q 'Unable to register node.*not found'"));
            kubectl.awaitReadyNodes(CENTRAL);
            assertThat(kubectl.attempt("run", "bait", "--image=none", "--overrides={\"spec\":{\"nodeName\":\"node4\"}}")
                            .stderr())
                    .contains("was removed from the cluster");

        } finally {
            worker.run("systemctl start ssh");
        }
        inventory.provision("up").succeeded();
        kubectl.awaitReadyNodes(ALL);
    }

    @Test
    @Order(4)
    void aNodeThatWasDeletedByHandComesBackAndRunsPods() {
        kubectl.run("delete", "node", "node4");

        inventory.provision("up").succeeded();

        kubectl.awaitReadyNodes(ALL);
        kubectl.serve("again", "node4");
        kubectl.awaitPage("again", "again");
        kubectl.run("delete", "pod/again", "--grace-period=1");
    }

    /** As after the flanneld of an earlier machine of that name has started. The address is one of the lab's. */
    @Test
    @Order(4)
    @Tag("slow")
    void podTrafficThatIsSentToAnotherMachineIsTakenBack() {
        String other = lab.host("node3").address();
        kubectl.run("annotate", "--overwrite", "node/node4", "flannel.alpha.coreos.com/public-ip=" + other);

        inventory.provision("status", "--limit", "node4").exited(1).found("drift", "node4", other);
        inventory.provision("up", "--stage", "network").succeeded();

        assertThat(kubectl.field("node/node4", ".metadata.annotations"))
                .contains(lab.host("node4").address())
                .doesNotContain(other);
    }

    @Test
    @Order(5)
    @Tag("slow")
    void aLargerQuotaReachesEveryMemberOfAFullCluster() {
        Await.until("the database is full", () -> {
            lab.host("node1").run("head -c 1400000 /dev/urandom >/tmp/ballast");
            assertThat(etcd.run("put ballast </tmp/ballast 2>&1 || true")).contains("database space exceeded");
        });
        inventory.provision("status").exited(1).found("service-unhealthy", "node1", "NOSPACE");

        inventory
                .set("etcd_extra_args", List.of("--quota-backend-bytes=268435456"))
                .provision("up")
                .succeeded();

        assertThat(Stream.of(CENTRAL).map(lab::host))
                .allSatisfy(host -> assertThat(host.argumentsOf("etcd")).contains("--quota-backend-bytes=268435456"));
        kubectl.run("create", "secret", "generic", "newer", "--from-literal=word=hidden");
    }

    @Test
    @Order(6)
    @Tag("slow")
    void aMistakenRestoreIsUndoneByTheCommandThatItPrints() {
        kubectl.run("create", "configmap", "later");

        String fix = inventory
                .provision("restore", backup, "--yes")
                .succeeded()
                .findings("restore-undo")
                .get(0)
                .fix();
        assertThat(kubectl.attempt("get", "configmap/later").stderr()).contains("NotFound");
        inventory
                .provision("restore", fix.replaceFirst(".*`provision restore '?([^'`]*).*", "$1"), "--yes")
                .succeeded();

        kubectl.run("get", "configmap/later", "secret/newer");
        inventory
                .provision("restore", "node2:/var/lib/provision/backups/typo", "--yes")
                .exited(3)
                .found("backup-file", null, "before-restore-");
    }
}
