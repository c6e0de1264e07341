package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ThreeControlPlanesIT {
    private static final String[] HOSTS = {"node1", "node2", "node3"};

    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(3);
        inventory = lab.inventory().group("kube_control_plane", HOSTS);
        inventory.provision("up").succeeded();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    void theHostsFormOneCluster() {
        Kubectl kubectl = inventory.kubectl();
        kubectl.awaitReadyNodes(HOSTS);

        assertThat(new Etcdctl(lab.host("node2")).run("member list").lines())
                .hasSize(3)
                .allMatch(member -> member.contains(", started, "));
        Await.until(
                "the kubernetes Service lists every apiserver",
                () -> assertThat(kubectl.field("endpointslice/kubernetes", ".endpoints[*].addresses[*]")
                                .split(" "))
                        .containsExactlyInAnyOrderElementsOf(
                                lab.hosts().stream().map(LabHost::address).toList()));
    }

    @ParameterizedTest
    @CsvSource({
        "kube-apiserver, 6443, kube_apiserver_extra_args, --event-ttl=2h",
        "etcd, 2379, etcd_extra_args, --max-txn-ops=256"
    })
    void aFlagChangeRestartsOneMemberAtATime(String service, int port, String variable, String flag) {
        Snapshot before = lab.serviceStarts();
        inventory.set(variable, List.of(flag));

        Set<List<String>> outages = new HashSet<>();
        try (Writer writer = Writer.start(inventory.kubectl(), lab.hosts())) {
            CompletableFuture<Run> run = CompletableFuture.supplyAsync(() -> inventory.provision("up"));
            while (!run.isDone()) {
                outages.add(lab.hosts().stream()
                        .filter(host -> !host.listensOn(port))
                        .map(LabHost::name)
                        .toList());
                LockSupport.parkNanos(Duration.ofMillis(25).toNanos());
            }
            run.join().succeeded();
            writer.assertNothingLostAndNoOutage();
        }

        assertThat(outages)
                .as("the hosts that were down together")
                .anyMatch(down -> !down.isEmpty())
                .allMatch(down -> down.size() <= 1);
        assertThat(lab.serviceStarts().changedSince(before))
                .contains("node1:" + service, "node2:" + service, "node3:" + service)
                // These two exit by design when they lose their lease, which a member's restart can bring about.
                .allMatch(name -> name.matches(".*:(" + service + "|kube-controller-manager|kube-scheduler)"));
        assertThat(lab.hosts())
                .allSatisfy(host -> assertThat(host.argumentsOf(service)).contains(flag));
        inventory.kubectl().awaitReadyNodes(HOSTS);
    }

    @Test
    void anApiserverThatFailsAfterAChangeGetsItsOldFlagsBack() {
        lab.hosts().forEach(host -> host.write("/etc/audit.yaml", "[ this is no policy"));
        Snapshot before = lab.serviceStarts();
        List<String> flags = lab.host("node1").argumentsOf("kube-apiserver");

        inventory
                .provision("up", "--stage", "control-plane", "-e", """
                        {"kube_apiserver_extra_args": ["--audit-policy-file=/etc/audit.yaml", "--audit-log-path=-"]}""")
                .exited(1)
                .found("rolled-back", "node1", "kube-apiserver.service");

        assertThat(lab.host("node1").argumentsOf("kube-apiserver")).isEqualTo(flags);
        assertThat(lab.serviceStarts().changedSince(before)).allMatch(name -> name.startsWith("node1:"));
    }

    @Tag("slow")
    @Order(Integer.MAX_VALUE)
    @ParameterizedTest
    @CsvSource({
        "kube-apiserver, node2 node3, control-plane, kube_apiserver_extra_args, apiserver-last, 6443",
        "etcd, node3, etcd, etcd_extra_args, etcd-quorum, 2379"
    })
    void aMemberThatTheClusterCannotSpareIsNotRestarted(
            String service, String stopped, String stage, String variable, String id, int port) {
        Stream.of(stopped.split(" ")).forEach(name -> lab.host(name).run("systemctl stop " + service));
        String started = lab.host("node1").serviceStarts().get(service);
        String flag = service.equals("etcd") ? "--max-txn-ops=512" : "--event-ttl=3h";

        inventory
                .set(variable, List.of(flag))
                .provision("up", "--stage", stage, "--limit", "node1")
                .exited(1)
                .found(
                        id,
                        "node1",
                        "node3: nothing accepts connections on "
                                + lab.host("node3").address() + ":" + port);

        assertThat(lab.host("node1").serviceStarts()).containsEntry(service, started);
    }
}
