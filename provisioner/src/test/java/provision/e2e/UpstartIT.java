package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import provision.host.InitSystem;
import provision.host.Script;
import provision.ssh.ShellWords;

/** The control plane on the real upstart, and a worker on systemd. Each test goes on from the one before. */
@EnabledIfEnvironmentVariable(
        named = "LAB_UPSTART_IMAGE",
        matches = ".+",
        disabledReason = "LAB_UPSTART_IMAGE names no host image with upstart")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpstartIT {
    private static final String FLAGS = "kube_controller_manager_extra_args";
    private static final String AWKWARD = "--cluster-name=a  b \"c\" 'd' $HOME `id` 50% \\ \\n # end script\\";

    private static Lab lab;
    private static LabHost host;
    private static LabInventory inventory;
    private static Kubectl kubectl;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(2, Map.of("node1", System.getenv("LAB_UPSTART_IMAGE")));
        host = lab.host("node1");
        inventory = lab.inventory();
        kubectl = inventory.kubectl();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void preflightNamesAnotherToolsJobAndAnOldKernelInKubeNode() {
        assertThat(host.run("initctl version")).contains("upstart");
        // A container cannot have a kernel of its own, only claim one.
        host.write(
                "/usr/local/bin/uname",
                "#!/bin/sh\n[ \"$1\" != -r ] || exec echo 3.13.0-170-generic\nexec /bin/uname \"$@\"\n");
        host.write("/etc/init/etcd.conf", """
                start on runlevel [2345]
                exec perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(LocalPort => 2380, Listen => 1); sleep'
                """);
        host.run("chmod +x /usr/local/bin/uname; initctl reload-configuration; initctl start etcd");

        Run run = inventory
                .provision("preflight")
                .exited(3)
                .found("kernel-old", "node1", "3.13")
                .found("port-in-use", "node1", "of etcd")
                .found("etcd-member-foreign", "node1", "/etc/init/etcd.conf is active and enabled");

        assertThat(run.findings("kernel-old").get(0).severity()).isEqualTo("error");
        host.run(run.findings("port-in-use").get(0).fix().split("stop it: ", 2)[1]);
    }

    @Test
    @Order(2)
    void anOldKernelOutsideKubeNodeRunsTheControlPlaneAlone() {
        Run run = inventory.group("kube_node", "node2").provision("up").succeeded();

        assertThat(run.findings("kernel-old"))
                .extracting(Run.FindingEvent::severity)
                .containsExactly("warning");
        assertThat(run.stagesThatWere("skipped"))
                .containsExactlyInAnyOrder("node1:runtime", "node1:node", "node1:network");
        assertThat(host.serviceStarts())
                .containsOnlyKeys("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler");
        kubectl.awaitReadyNodes("node2");
        inventory.provision("status").succeeded();
    }

    @Test
    @Order(3)
    void withANewerKernelTheHostCarriesPodTraffic() {
        host.run("rm /usr/local/bin/uname");

        inventory.group("kube_node", "node1", "node2").provision("up").succeeded();

        kubectl.awaitReadyNodes("node1", "node2");
        kubectl.serve("old", "node1");
        kubectl.serve("new", "node2");
        kubectl.awaitPage("old", "new");
        kubectl.awaitPage("new", "old");
    }

    @Test
    @Order(4)
    void aServiceThatDiesIsExplainedByItsLog() {
        inventory
                .set(FLAGS, List.of("--kubeconfig=/nowhere/config"))
                .provision("up", "--stage", "control-plane", "--skip-check", "component-flag")
                .exited(1)
                .found("service-unhealthy", "node1", "kube-controller-manager is start/", "/nowhere/config");
    }

    @Test
    @Order(5)
    void aChangedFlagArrivesAsWrittenAndRestartsOnlyItsService() {
        inventory.unset(FLAGS).provision("up", "--stage", "control-plane").succeeded();
        Snapshot before = lab.serviceStarts();

        inventory
                .set(FLAGS, List.of(AWKWARD))
                .provision("up", "--stage", "control-plane")
                .succeeded();

        assertThat(host.argumentsOf("kube-controller-manager")).contains(AWKWARD);
        assertThat(lab.serviceStarts().changedSince(before)).containsExactly("node1:kube-controller-manager");
    }

    @Test
    @Order(6)
    void statusTellsAStoppedJobAndAManualOneAndPodsOutliveContainerd() {
        String container = kubectl.field("pod/old", ".status.containerStatuses[0].containerID");
        apply(host, "upstart", init -> init.stop(List.of("containerd", "no-such-job")));
        host.run("pgrep httpd; echo manual >/etc/init/kube-scheduler.override");

        inventory
                .provision("status")
                .exited(1)
                .found("service-unhealthy", "node1", "containerd is stop/waiting", "did not crash")
                .found("drift", "node1", "kube-scheduler is start/running", "not enabled");

        inventory.provision("up").succeeded();
        assertThat(kubectl.field("pod/old", ".status.containerStatuses[0].containerID"))
                .isEqualTo(container);
    }

    @Test
    @Order(7)
    void afterARebootTrafficFlowsAndUpChangesNothing() {
        Set<String> services = host.serviceStarts().keySet();

        host.reboot();

        Await.until(
                "the jobs are back",
                () -> assertThat(host.serviceStarts().keySet()).isEqualTo(services));
        Map<String, String> starts = host.serviceStarts();
        assertThat(Long.parseLong(starts.get("etcd")))
                .isLessThanOrEqualTo(Long.parseLong(starts.get("kube-apiserver")));
        kubectl.serve("after", "node1");
        kubectl.awaitPage("after", "new");
        kubectl.awaitPage("new", "after");
        Snapshot before = lab.serviceStarts();
        assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                .isEmpty();
        assertThat(lab.serviceStarts().changedSince(before)).isEmpty();
    }

    @Test
    @Order(8)
    void servicesAreRemovedUnderBothInitSystemsAndAgainWithoutError() {
        List<String> services = List.of("kubelet", "kube-proxy", "flanneld");
        Map.of("node1", "upstart", "node2", "systemd").forEach((name, system) -> {
            apply(lab.host(name), system, init -> init.remove(services));
            apply(lab.host(name), system, init -> init.remove(services));

            assertThat(lab.host(name)
                            .run("ps -e -o comm; find /etc/init* /etc/systemd /var/log -name '*' -printf '%f\\n'"))
                    .contains("containerd")
                    .doesNotContain("kubelet", "kube-proxy", "flanneld");
        });
    }

    private static void apply(LabHost target, String system, Function<InitSystem, Script> change) {
        Script script = change.apply(InitSystem.named(system).orElseThrow());
        target.run("sh -c " + ShellWords.quote(script.standalone("/usr/local/bin")));
    }
}
