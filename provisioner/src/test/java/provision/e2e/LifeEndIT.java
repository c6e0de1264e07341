package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import provision.kube.Documents;

/** One cluster of two hosts: its certificates expire, evidence is collected from it, and it is reset. The next one gets new CAs. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LifeEndIT {
    private static final String PKI = "/etc/kubernetes/pki/";
    private static final String PROXY_PASSWORD = "pr0xy-Geheim";
    private static final String SUDO_PASSWORD = "sud0-Geheim";
    private static final String FILTERS = """
            for tool in iptables-nft iptables-legacy ip6tables-nft; do $tool-save 2>/dev/null | grep -E '^-A|^:\\S+ -' || true; done
            ip -o link | cut -d ' ' -f 2; ip -4 route; ls /run/netns 2>/dev/null || true
            cat /proc/sys/net/ipv4/ip_forward /proc/sys/net/ipv4/conf/all/route_localnet
            cut -d ' ' -f 5 /proc/self/mountinfo | grep -v '^/run/\\(user\\|credentials\\)'""";

    private Lab lab;
    private LabInventory inventory;
    private LabHost control;
    private LabHost worker;
    private Snapshot original;
    private List<String> originalNetwork;

    @BeforeAll
    void plantTheUsersThingsAndBringItUp() {
        lab = Lab.start(2);
        control = lab.host("node1");
        worker = lab.host("node2");
        worker.run("""
                iptables -N MINE; iptables -A MINE -m comment --comment 'not -j KUBE-SERVICES' -j RETURN
                iptables -A INPUT -p tcp --dport 9 -j MINE
                mkdir -p /etc/containerd '/srv/a volume/inner'
                echo '# mine' >/etc/containerd/config.toml; echo '{}' >/var/lib/kubelet/config.json
                echo mine >/usr/local/bin/mine; echo precious >'/srv/a volume/data'""");
        original = lab.files();
        originalNetwork = network();
        inventory = lab.inventory()
                .set("ansible_become_password", SUDO_PASSWORD)
                .set("http_proxy", "http://puller:" + PROXY_PASSWORD + "@127.0.0.1:3128");
        inventory.provision("up").succeeded();
    }

    @AfterAll
    void close() {
        lab.close();
    }

    private List<String> network() {
        return lab.hosts().stream().map(host -> host.run(FILTERS)).toList();
    }

    @Test
    @Order(1)
    void expiredCertificatesAreListedAndRenewed() throws IOException {
        lab.hosts().forEach(new ExpiredCertificates(control)::plant);
        control.run("systemctl kill -s KILL etcd kube-apiserver");
        assertThat(inventory.kubectl().attempt("get", "nodes").exit()).isNotZero();
        Path kubeconfig = inventory.stateFolder().resolve("kubeconfig");
        String oldKubeconfig = Files.readString(kubeconfig);
        inventory.set(
                "artifacts_dir",
                Files.createDirectory(kubeconfig.resolveSibling("empty")).toString());
        try {
            Snapshot before = lab.files("/var/lib/etcd", "/var/lib/containerd", "/var/lib/kubelet", "/var/lib/cni");
            assertThat(certificates())
                    .filteredOn(row -> row.path("state").asText().equals("expired"))
                    .extracting(row ->
                            row.path("host").asText() + ":" + row.path("name").asText())
                    .contains("node1:apiserver", "node1:etcd/peer", "node2:kubelet")
                    .doesNotContain("node1:ca");
            assertThat(inventory
                            .provisionAsText("certs", "--renew", "--dry-run")
                            .output())
                    .contains(PKI + "apiserver.crt", "restart etcd", "restart kubelet");
            assertThat(lab.files("/var/lib/etcd", "/var/lib/containerd", "/var/lib/kubelet", "/var/lib/cni")
                            .changedSince(before))
                    .isEmpty();

            assertThat(inventory.provision("certs", "--renew").succeeded().alarms())
                    .isEmpty();

            assertThat(certificates())
                    .hasSizeGreaterThan(15)
                    .allSatisfy(
                            row -> assertThat(Instant.parse(row.path("expires").asText()))
                                    .isAfter(Instant.now().plus(Duration.ofDays(360))));
            assertThat(inventory.provisionAsText("certs").output()).contains("kubeconfig", "front-proxy-ca");
        } finally {
            inventory.set("artifacts_dir", lab.artifacts().toString());
        }
        assertThat(Files.readString(kubeconfig)).isNotEqualTo(oldKubeconfig);
        inventory.kubectl().awaitReadyNodes("node1", "node2");
        assertThat(inventory.provisionAsText("up", "--dry-run").output()).doesNotContain("restart");
    }

    private List<JsonNode> certificates() {
        return inventory
                .provision("certs")
                .succeeded()
                .process()
                .stdout()
                .lines()
                .map(Documents::parse)
                .filter(event -> event.path("event").asText().equals("certificate"))
                .toList();
    }

    @Test
    @Order(2)
    void theBundleHoldsEvidenceAndNoSecret(@TempDir Path folder) throws IOException {
        String encryptionKey = control.run("grep -oP 'secret: \"?\\K[^\"]+' " + PKI + "encryption.yaml");
        String keyLine = control.run("sed -n 2p " + PKI + "ca.key");
        control.run("""
                mkdir -p /var/log/provision
                { echo 'planted %s and %s and %s --oidc-client-secret=fl4g-Geheim'; cat %sca.key; } >/var/log/provision/etcd.log
                """.formatted(encryptionKey, SUDO_PASSWORD, PROXY_PASSWORD, PKI));
        Path archive = folder.resolve("evidence.tar.gz");
        try {
            inventory.provision("support-bundle", archive.toString()).succeeded();
        } finally {
            control.run("rm -r /var/log/provision");
        }

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(archive)))
                .isEqualTo("rw-------");
        assertThat(Completed.run(List.of("tar", "tzf", archive.toString())).output())
                .contains("hosts/node2/logs/kubelet.log", "cluster/nodes.txt", "status.jsonl", "journal.jsonl");
        String all = Completed.run(List.of("tar", "xzOf", archive.toString())).output();
        assertThat(List.of("planted", "EnvironmentFile=/etc/provision/containerd.env", "--etcd-servers", "coredns"))
                .allMatch(all::contains);
        assertThat(List.of("Geheim", encryptionKey, keyLine, "client-key-data")).noneMatch(all::contains);
    }

    @Test
    @Order(3)
    void aResetThatWouldEndTheClusterForTheOthersIsRefused() {
        inventory.provision("reset", "--yes", "--limit", "node1").exited(3).found("reset-quorum", null, "1 of 1");
        Run unconfirmed = inventory.provision("reset", "--limit", "node2").found("reset-partial", "node2", "drains");
        assertThat(unconfirmed.findings("not-confirmed")).hasSize(1);
    }

    @Test
    @Order(4)
    void afterAResetTheHostsAreAsTheyWere() throws IOException {
        Kubectl kubectl = inventory.kubectl();
        Await.until("the default service account exists", () -> kubectl.run("get", "serviceaccount/default"));
        kubectl.run("run", "db", "--image=lab.invalid/busybox:1.37.0", "--overrides=" + """
                {"spec": {"nodeName": "node2", "volumes": [{"name": "data", "hostPath": {"path": "/srv"}}],
                  "containers": [{"name": "db", "image": "lab.invalid/busybox:1.37.0", "imagePullPolicy": "Never",
                    "command": ["sleep", "9999"], "ports": [{"containerPort": 80, "hostPort": 8080}],
                    "volumeMounts": [{"name": "data", "mountPath": "/data", "subPath": "a volume"}]}]}}""");
        kubectl.run("wait", "--for=condition=Ready", "--timeout=60s", "pod/db");
        worker.run("mkdir /var/lib/kubelet/my-db; echo precious >/var/lib/kubelet/my-db/data");
        worker.run("iptables-legacy -N KUBE-STALE; iptables-legacy -A INPUT -j KUBE-STALE");
        assertThat(inventory.provisionAsText("reset", "--dry-run").output())
                .contains(
                        "stop kubelet",
                        "volume-subpaths",
                        "link cni0",
                        "link flannel.1",
                        "chain KUBE-STALE",
                        "/usr/local/bin/kubelet")
                .doesNotContain("MINE", "config.json");
        Running killed = inventory.start("reset", "--yes");
        killed.await("end the pods");
        killed.kill();

        inventory.provision("reset", "--yes").succeeded().found("reset-spared", "node2", "/var/lib/kubelet/my-db");
        assertThat(worker.run("cat /var/lib/kubelet/my-db/data; rm -r /var/lib/kubelet/my-db"))
                .isEqualTo("precious");

        SoftAssertions softly = new SoftAssertions();
        softly.assertThat(lab.files().changedSince(original)).isEmpty();
        softly.assertThat(network()).isEqualTo(originalNetwork);
        for (LabHost host : lab.hosts()) {
            softly.assertThat(host.run("ps -eo comm,stat | grep -v ' Z'"))
                    .doesNotContainPattern(Pattern.compile("kube|etcd|containerd|pause|coredns|sleep|flanneld"));
            softly.assertThat(host.run("ls /var/log /run"))
                    .doesNotContain("kube-apiserver", "pods", "containers", "containerd", "provision");
        }
        softly.assertThat(inventory.stateFolder().resolve("kubeconfig")).doesNotExist();
        softly.assertThat(inventory.provisionAsText("stages").output()).doesNotContain("changed:", "ok:");
        softly.assertThat(inventory.provision("reset", "--yes").succeeded().stagesThatWere("changed"))
                .isEmpty();
        softly.assertAll();
    }

    @Test
    @Order(5)
    void upWorksAgain() {
        assertThat(inventory.provision("up").succeeded().alarms()).isEmpty();
        inventory.kubectl().awaitReadyNodes("node1", "node2");
    }

    @Test
    @Order(6)
    void nothingTrustsTheOldAuthoritiesAfterARotation(@TempDir Path folder) throws IOException {
        Kubectl kubectl = inventory.kubectl();
        Kubectl old = new Kubectl(kubectl.artifacts(), Files.copy(kubectl.kubeconfig(), folder.resolve("old.conf")));
        control.run("cp -a " + PKI + "etcd /root/old");

        inventory.provision("rotate", "ca", "--yes").succeeded();

        kubectl.awaitReadyNodes("node1", "node2");
        assertThat(old.attempt("get", "nodes", "--insecure-skip-tls-verify").stderr())
                .contains("You must be logged in");
        String members = "etcdctl --command-timeout 2s member list";
        control.run(members);
        assertThat(control.attempt(members + " --cert /root/old/client.crt --key /root/old/client.key")
                        .stderr())
                .contains("deadline exceeded");
    }
}
