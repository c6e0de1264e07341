package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import provision.explain.LogExplanation;

/** One story, in order: faults before the install, a slow sudo during it, and a cluster whose daemons run while it does not work. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DiagnosisIT {
    private static final String LEASES = "/var/lib/cni/networks/cbr0";
    private static final String CHECKPOINT = "/var/lib/kubelet/allocated_pods_state";
    private static final String GONE = """
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingWebhookConfiguration
            metadata: {name: gone}
            webhooks:
              - name: pods.gone.invalid
                admissionReviewVersions: [v1]
                sideEffects: None
                clientConfig: {service: {name: gone, namespace: default}}
                rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
            ---
            apiVersion: apiregistration.k8s.io/v1
            kind: APIService
            metadata: {name: v1.gone.invalid}
            spec:
              {group: gone.invalid, version: v1, groupPriorityMinimum: 100, versionPriority: 1,
               insecureSkipTLSVerify: true, service: {name: gone, namespace: default}}
            """;

    private static Lab lab;
    private static LabHost first;
    private static LabHost second;
    private static LabInventory inventory;
    private static Kubectl kubectl;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(2);
        first = lab.host("node1");
        second = lab.host("node2");
        inventory = lab.inventory().set("enable_network_policy", false);
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void preflightNamesWhatTheDaemonsWouldDemandInVain() {
        String route = first.run("ip route show default");
        first.run("ip route del default; mkdir -p /run/containerd/containerd.sock; ln -s /mnt/logs /var/log/pods");
        second.run("""
                mv /etc/resolv.conf /root; ln -s /run/systemd/resolve/stub-resolv.conf /etc/resolv.conf
                echo '{"policyName":"static","defaultCpuSet":"0","checksum":1}' >/var/lib/kubelet/cpu_manager_state
                ip route add unreachable 10.0.0.0/8 table 52; ip rule add pref 5270 lookup 52
                """);

        lab.inventory()
                .setOn(
                        "node2",
                        "kubelet_extra_args",
                        Map.of(
                                "system-reserved-cgroup",
                                "/hostdaemons",
                                "enforce-node-allocatable",
                                "pods,system-reserved"))
                .provision("preflight")
                .exited(3)
                .found("host-route", "node1", "Network is unreachable")
                .found("host-path", "node1", "containerd.sock is a folder")
                .found("host-path", "node1", "/var/log/pods is a link to /mnt/logs")
                .found("cgroup-missing", "node2", "system-reserved-cgroup", "hostdaemons.slice")
                .found("resolver-missing", "node2", "is a link to", second.address())
                .found("kubelet-checkpoint", "node2", "cpu_manager_state", "static")
                .found("route-overlap", "node2", "table 52");

        first.run("ip route add " + route + "; rmdir /run/containerd/containerd.sock; rm /var/log/pods");
        second.run("mv /root/resolv.conf /etc; rm /var/lib/kubelet/cpu_manager_state; ip rule del pref 5270");
    }

    @Test
    @Order(2)
    void aSudoThatWaitsForASilentResolverIsNamedAndStartedOnlyAFewTimes() {
        first.run("iptables -I INPUT -p udp --dport 53 -j DROP");
        second.run("""
                cp /etc/hosts /etc/resolv.conf /root; grep -v node2 /root/hosts >/etc/hosts
                printf 'nameserver %s\\noptions timeout:2 attempts:2\\n' >/etc/resolv.conf
                """.formatted(first.address()));

        inventory
                .setOn("node2", "ansible_user", "ops")
                .provision("up")
                .succeeded()
                .found("sudo-slow", "node2", "sudo looks up node2");

        assertThat(Integer.parseInt(second.run("journalctl -q -t sudo | grep -c COMMAND=")))
                .isBetween(1, 8);
        second.run("cat /root/hosts >/etc/hosts; cat /root/resolv.conf >/etc/resolv.conf");
        first.run("iptables -D INPUT -p udp --dport 53 -j DROP");
        kubectl = inventory.kubectl();
    }

    @Test
    @Order(3)
    void aUsersCrashingPodAndPolicyAreNoFailureOfOursAndStatusStoresNothing() {
        String image = first.run("ctr -n k8s.io images list -q | grep /busybox:");
        kubectl.run("create", "deployment", "crashing", "--image=" + image, "--", "false");
        Await.until(
                "the pod has crashed",
                () -> assertThat(kubectl.run("get", "pods")).containsAnyOf("Error", "CrashLoopBackOff"));
        kubectl.run("label", "namespace", "default", "pod-security.kubernetes.io/enforce=restricted");

        Run run = inventory.provision("status").succeeded();

        assertThat(run.findings()).isEmpty();
        assertThat(kubectl.run("get", "deployments,replicasets,pods", "--output=name"))
                .doesNotContain("provision");
        kubectl.run("delete", "deployment", "crashing");
    }

    @Test
    @Order(4)
    void brokenPoliciesDefaultsLayersAndTunnelsAreNamed() {
        String mistakes = inventory.write("mistakes.yaml", """
                apiVersion: v1
                kind: LimitRange
                metadata: {name: typo}
                spec: {limits: [{type: Container, default: {cpu: "100"}}]}
                """).toString();
        String layers = "/var/lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots";
        kubectl.run("apply", "--filename=" + mistakes);
        first.run("ip link set flannel.1 address 02:00:5e:00:53:01");
        second.run("mv " + layers + " " + layers + ".off; iptables -I INPUT -p udp --dport 8472 -j DROP");

        inventory
                .provision("status")
                .exited(1)
                .found("pod-no-room", null, "\"cpu\":\"100\"")
                .found("flannel-device", "node1", "02:00:5e:00:53:01")
                .found("runtime-unfit", "node2", layers)
                .found("pod-traffic", "node1", "lead: node2 has the firewall rule", "--dport 8472 -j DROP");

        kubectl.run("delete", "--filename=" + mistakes);
        first.run("systemctl restart flanneld");
        second.run("mv " + layers + ".off " + layers + "; iptables -D INPUT -p udp --dport 8472 -j DROP");
    }

    @Test
    @Order(5)
    void whatWouldStopTheNextDeploymentIsNamedThoughEveryDaemonRuns() {
        String gone = inventory.write("gone.yaml", GONE).toString();
        kubectl.run("apply", "--filename=" + gone);
        kubectl.run("cordon", "node1", "node2");
        kubectl.run(
                "--namespace=kube-system",
                "patch",
                "lease",
                "kube-scheduler",
                "--type=merge",
                "--patch={\"spec\":{\"holderIdentity\":\"ghost\",\"leaseDurationSeconds\":9999}}");
        first.run(
                "iptables -t nat -I OUTPUT -d 10.96.0.1 -j ACCEPT; iptables -I OUTPUT -d 10.96.0.1 -j REJECT; echo '{\"type\":\"cilium-cni\"}' >/etc/cni/net.d/05-cilium.conf");
        takeAllAddresses();

        inventory
                .provision("status")
                .exited(1)
                .found("admission-failed", null, "Pod", "[webhook-unreachable]")
                .found("webhook-unreachable", null, "default/gone does not exist")
                .found("api-service-down", null, "gone")
                .found("pod-no-node", null, "node2: cordoned")
                .found("controller-leader", null, "ghost")
                .found("service-traffic", "node1", "10.96.0.1")
                .found("cni-leftover", "node1", "05-cilium.conf")
                .found("cni-addresses", "node2", "253 leases");
        inventory
                .provision("up", "--stage", "verify")
                .exited(1)
                .found("change-failed", null, "cause: ", "[webhook-unreachable]");

        kubectl.run("delete", "--filename=" + gone);
        kubectl.run("uncordon", "node1", "node2");
        kubectl.run("--namespace=kube-system", "delete", "lease", "kube-scheduler");
        first.run(
                "iptables -t nat -D OUTPUT -d 10.96.0.1 -j ACCEPT; iptables -D OUTPUT -d 10.96.0.1 -j REJECT; rm /etc/cni/net.d/05-cilium.conf");
    }

    @Test
    @Order(6)
    void verifyEndsOnACauseThatItKnowsAndProvesIt() {
        Run run = inventory
                .provision("up", "--stage", "verify")
                .exited(1)
                .found("pod-not-running", null, "[cni-addresses]", "on the host: " + LEASES);

        // Its patience is two minutes.
        assertThat(run.stages())
                .filteredOn(stage -> stage.stage().equals("verify"))
                .allMatch(stage -> stage.seconds() < 100);
        second.run("grep -lx stale " + LEASES + "/[0-9]* | xargs rm");
    }

    @Test
    @Order(7)
    void theLastDeathIsExplainedAndNotWhatCameBeforeIt() {
        second.run(
                "truncate -s 0 " + CHECKPOINT + "; truncate -s 300 " + CHECKPOINT + "; systemctl kill -s KILL kubelet");
        Await.until("the kubelet has died of it", () -> second.run("journalctl -u kubelet | grep -q 'panic: '"));

        Run run = inventory
                .provision("status")
                .exited(1)
                .found("service-unhealthy", "node2", "cause: " + CHECKPOINT + " is damaged", "nothing but zeros");

        assertThat(run.findings("service-unhealthy").get(0).fix()).contains("remove " + CHECKPOINT);
        assertThat(run.process().stdout()).doesNotContain("cni-addresses");
        second.run("rm " + CHECKPOINT + "; systemctl restart kubelet");
        inventory.provision("up").succeeded();
    }

    @Test
    @Order(8)
    void lastWordsThatNoSignatureKnowsLeadToTheLineThatChanged() {
        Completed run = lab.inventory()
                .set("enable_network_policy", false)
                .set("kube_scheduler_extra_args", Map.of("tls-min-version", "VersionTLS99"))
                .provisionAsText("up", "--skip-check", "component-flag");

        assertThat(run.stdout())
                .containsSubsequence(
                        "error[service-unhealthy]",
                        "unknown tls version",
                        "lead: ",
                        "the log names the setting tls-min-version",
                        "from:",
                        "kube_scheduler_extra_args",
                        "rolled-back");
    }

    @Test
    @Order(9)
    void aFullDiskUnderTheRecordsIsNamed() {
        second.run("""
                cp -a /var/lib/provision /root/records; mount -t tmpfs -o size=1m,mode=700 small /var/lib/provision
                cp -a /root/records/. /var/lib/provision; ! cat /dev/zero >/var/lib/provision/fill
                """);

        inventory.provision("status").exited(1).found("disk-full", "node2", "/var/lib/provision has 0 KiB free");
        inventory
                .provision("up", "--limit", "node2", "-e", "{\"kubelet_config\": {\"maxPods\": 99}}")
                .exited(1)
                .found("change-failed", "node2", "[disk-full]", "on the host: /var/lib/provision has 0 KiB free");
        second.run("umount /var/lib/provision");
    }

    @Test
    @Order(10)
    @Tag("slow")
    void aClusterThatHasJustRestartedRaisesNothingAndNeitherDoItsLogs() throws IOException {
        inventory.provision("up").succeeded();
        first.reboot();
        second.run("systemctl restart containerd kubelet kube-proxy flanneld");

        Await.until(
                "the cluster is back",
                Duration.ofMinutes(2),
                () -> assertThat(inventory.provision("status").succeeded().alarms())
                        .isEmpty());

        String journal = first.run("journalctl --no-pager --since \"$(systemctl show -P UserspaceTimestamp)\"");
        assertThat(journal).contains("kube-apiserver[", "kubelet[");
        assertThat(LogExplanation.of(new ByteArrayInputStream(journal.getBytes(StandardCharsets.UTF_8)))
                        .findings())
                .isEmpty();
    }

    private static void takeAllAddresses() {
        String block = kubectl.field("node/node2", ".spec.podCIDR").replaceFirst("0/24$", "");
        second.run(
                "mkdir -p %1$s; cd %1$s; for last in $(seq 2 254); do [ -e %2$s$last ] || echo stale >%2$s$last; done"
                        .formatted(LEASES, block));
    }
}
