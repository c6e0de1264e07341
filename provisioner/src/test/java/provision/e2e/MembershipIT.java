package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One cluster grows, loses its first control-plane host, and has it replaced. The last test needs the one before. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MembershipIT {
    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(4);
        inventory = lab.inventory();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    private static List<String> voters() {
        return new Etcdctl(lab.host("node2"))
                .run("member list")
                .lines()
                .filter(member -> member.endsWith("false"))
                .map(member -> member.split(", ", -1)[2])
                .toList();
    }

    private static void apiserversAre(String... names) {
        assertThat(inventory
                        .kubectl()
                        .field("endpointslice/kubernetes", ".endpoints[*].addresses[*]")
                        .split(" "))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(names).map(name -> lab.host(name).address()).toList());
    }

    private static void controlPlane(String... names) {
        inventory.group("kube_control_plane", names).group("kube_node", names);
    }

    /** Builds the cluster too, where the tests before this one were left out. */
    private static void loseTheFirstOfThree() {
        if (!Files.exists(inventory.stateFolder().resolve("kubeconfig"))) {
            controlPlane("node1", "node2", "node3");
            inventory.provision("up").succeeded();
        }
        HostContainer first = lab.host("node1").container();
        if (first.isRunning()) {
            first.getDockerClient().killContainerCmd(first.getContainerId()).exec();
        }
    }

    @Test
    @Order(1)
    void oneControlPlaneHostGrowsToThree() {
        controlPlane("node1");
        inventory.provision("up").succeeded();
        inventory.provision("remove-node", "node1", "--yes").exited(3).found("last-host", "node1", "no other");
        String etcd = lab.host("node1").serviceStarts().get("etcd");
        controlPlane("node1", "node2", "node3");

        inventory.provision("up").succeeded();

        assertThat(voters()).containsExactlyInAnyOrder("node1", "node2", "node3");
        assertThat(lab.host("node1").serviceStarts()).containsEntry("etcd", etcd);
        assertThat(String.join(" ", lab.host("node1").argumentsOf("kube-apiserver")))
                .contains(lab.host("node3").address() + ":2379");
    }

    @Test
    @Order(2)
    void withTheFirstHostOffPodsStartAndNoSecondMayGo() {
        loseTheFirstOfThree();

        inventory.provision("remove-node", "node2", "--yes").exited(3).found("etcd-quorum", null, "node1");

        assertThat(voters()).hasSize(3);
        LabHost second = lab.host("node2");
        String kubectl = "kubectl --kubeconfig /etc/kubernetes/admin.conf ";
        second.run(kubectl + """
                create deployment survivor --image lab.invalid/busybox:1.37.0 --dry-run=client -o json -- sleep 3600 |
                """ + kubectl + """
                patch --local -f - -o json -p '{"spec": {"template": {"spec": {"terminationGracePeriodSeconds": 1,
                  "nodeSelector": {"kubernetes.io/hostname": "node3"}}}}}' |
                """ + kubectl + "create -f -");
        Await.until(
                "a new pod runs",
                () -> assertThat(second.run(kubectl + "get pods -l app=survivor"))
                        .contains("Running"));
    }

    @Test
    @Order(3)
    void theDeadFirstHostIsRemovedAndReplaced() {
        loseTheFirstOfThree();
        controlPlane("node4", "node2", "node3");
        inventory
                .provision("preflight")
                .exited(3)
                .found("host-departed", "node1", "Node node1", "etcd has node1")
                .found("etcd-join", "node4", "node1");

        inventory.provision("remove-node", "node1", "--yes").succeeded();

        assertThat(voters()).containsExactlyInAnyOrder("node2", "node3");
        inventory.kubectl().awaitReadyNodes("node2", "node3");
        apiserversAre("node2", "node3");

        assertThat(inventory.provision("up").succeeded().findings("host-departed"))
                .isEmpty();

        assertThat(voters()).containsExactlyInAnyOrder("node2", "node3", "node4");
        inventory.kubectl().awaitReadyNodes("node2", "node3", "node4");
    }

    @Test
    @Order(4)
    void theRemovedHostComesBackIsRefusedAndIsWiped() {
        LabHost first = lab.host("node1");
        first.reboot();
        Await.until(
                "its kubelet is refused",
                () -> first.run("journalctl -u kubelet | grep -q 'Unable to register node.*not found'"));
        assertThat(voters()).containsExactlyInAnyOrder("node2", "node3", "node4");
        inventory.kubectl().awaitReadyNodes("node2", "node3", "node4");

        controlPlane("node1", "node4", "node2", "node3");
        inventory.provision("remove-node", "node1", "--yes").succeeded();

        assertThat(first.serviceStarts()).isEmpty();
        inventory.kubectl().awaitReadyNodes("node2", "node3", "node4");
        apiserversAre("node2", "node3", "node4");

        Snapshot before = lab.serviceStarts();
        controlPlane("node4", "node2", "node3");
        inventory.group("kube_node", "node1", "node2", "node3", "node4");
        inventory.provision("up").succeeded();

        assertThat(lab.serviceStarts().changedSince(before))
                .as("what started when it joined again, as a worker")
                .contains("node1:kubelet")
                // These two exit by design when a busy machine makes them lose their lease.
                .allMatch(name -> name.matches("node1:.*|.*:(kube-controller-manager|kube-scheduler)"));
    }
}
