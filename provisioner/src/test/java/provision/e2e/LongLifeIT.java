package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.testcontainers.utility.MountableFile;

/** Years of running on three control-plane hosts, with a client writing and an application answering. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LongLifeIT {
    private static final String[] HOSTS = {"node1", "node2", "node3"};
    private static final long SEED = Long.getLong("seed", 20);
    private static final String PKI = "/etc/kubernetes/pki";
    private static final String CONTROLLER = """
            {apiVersion: v1, kind: ServiceAccount, metadata: {name: controller}}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: controller}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
            subjects: [{kind: ServiceAccount, name: controller}]
            ---
            apiVersion: v1
            kind: Secret
            metadata: {name: lasting, annotations: {kubernetes.io/service-account.name: controller}}
            type: kubernetes.io/service-account-token
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: controller}
            spec:
              selector: {matchLabels: {app: controller}}
              template:
                metadata: {labels: {app: controller}}
                spec:
                  serviceAccountName: controller
                  terminationGracePeriodSeconds: 1
                  containers: [{name: main, image: "lab.invalid/busybox:1.37.0", command: [sleep, "99999"]}]
            """;

    private static Lab lab;
    private static LabInventory inventory;
    private static Kubectl kubectl;
    private static Path folder;
    private final Random random = new Random(SEED);

    @BeforeAll
    static void buildCluster() {
        String artifacts = Lab.artifactsWith("cri-tools").toString();
        lab = Lab.start(3);
        inventory = lab.inventory()
                .group("kube_control_plane", HOSTS)
                .set("artifacts_dir", artifacts)
                .set("etcd_snapshots_kept", 3)
                .set("etcd_extra_args", Map.of("quota-backend-bytes", 48 << 20));
        inventory.provision("up").succeeded();
        kubectl = inventory.kubectl();
        folder = inventory.file().getParent();
        Shop.open(inventory, lab.hosts());
        Workload.apply(inventory, CONTROLLER);
        kubectl.run("create", "secret", "generic", "word", "--from-literal=word=swordfish");
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    private static Kubectl grant(String name, String file, String... options) {
        Path path = folder.resolve(file);
        inventory
                .provision(
                        "access",
                        Stream.concat(Stream.of("grant", name, "--to", path.toString()), Stream.of(options))
                                .toArray(String[]::new))
                .succeeded();
        return new Kubectl(kubectl.artifacts(), path);
    }

    private static Kubectl copyOfOwn(String file) throws IOException {
        return new Kubectl(kubectl.artifacts(), Files.copy(kubectl.kubeconfig(), folder.resolve(file)));
    }

    private static void isRefused(Kubectl holder, String reason, String... options) {
        for (LabHost host : lab.hosts()) {
            Completed answer = holder.attempt(Stream.concat(
                            Stream.of(
                                    "--server=https://" + host.address() + ":6443",
                                    "get",
                                    "--raw",
                                    "/api/v1/namespaces/default/pods"),
                            Stream.of(options))
                    .toArray(String[]::new));
            assertThat(answer.stderr()).as("%s", answer).contains(reason);
        }
    }

    private static void secretsAreReadable() {
        for (LabHost host : lab.hosts()) {
            assertThat(
                            host.run(
                                    "kubectl get secrets -A >/dev/null; kubectl get secret word -o 'jsonpath={.data.word}' | base64 -d"))
                    .isEqualTo("swordfish");
        }
    }

    private static void undisturbed(Runnable work) {
        try (Writer writer = Writer.start(kubectl, lab.hosts());
                Visitor visitor = new Visitor(lab.hosts(), Shop.PORT)) {
            work.run();
            writer.assertNothingLostAndNoOutage();
            visitor.assertFailedAtMostAt();
        }
        secretsAreReadable();
    }

    /** Kills the run at a seeded one of that stage's first changes. */
    private void killedIn(String stage, int changes, String key) {
        try (Running run = inventory.start("rotate", key, "--yes")) {
            for (int left = random.nextInt(changes); left >= 0; left--) {
                run.await("\"event\":\"change\"", "\"stage\":\"" + stage + "\"");
            }
        }
    }

    private static void restartController() {
        kubectl.run("rollout", "restart", "deployment/controller");
    }

    @Test
    @Order(1)
    void rootTypesTheToolsAsTheyAre() {
        LabHost host = lab.host("node2");
        assertThat(host.run("kubectl get nodes -o name")).contains("node/node3");
        assertThat(host.run("etcdctl endpoint status --cluster").lines()).hasSize(3);
        assertThat(new Etcdctl(host).run("member list").lines())
                .as("with flags of one's own")
                .hasSize(3);
        assertThat(host.run("crictl images 2>&1")).contains("busybox").doesNotContainIgnoringCase("warn");
    }

    @Test
    @Order(2)
    void aRevokedKubeconfigStaysOut() throws IOException {
        Kubectl ann = grant("ann", "ann.conf", "--role=edit", "--namespace=default", "--ttl=2h");
        ann.run(
                "create",
                "configmap",
                "of-ann",
                "--server=https://" + lab.host("node1").address() + ":6443");
        assertThat(ann.attempt("get", "pods", "--namespace=kube-system").stderr())
                .contains("Forbidden");
        Run list = inventory.provision("access", "list").succeeded();
        String user =
                list.fields("grant", "user").get(list.fields("grant", "name").indexOf("ann"));
        assertThat(lab.host("node1").run("grep -m 1 of-ann /var/log/kube-apiserver/audit.log"))
                .contains(user);
        kubectl.run("create", "clusterrolebinding", "by-hand", "--clusterrole=view", "--user=" + user, "--user=other");
        inventory.provision("backup", folder.resolve("first.backup").toString()).succeeded();

        inventory.provision("access", "revoke", "ann", "--dry-run").succeeded();
        ann.run("get", "pods");
        inventory.provision("access", "revoke", "ann").succeeded();
        isRefused(ann, "Forbidden");
        assertThat(kubectl.field("clusterrolebinding/by-hand", ".subjects[*].name"))
                .isEqualTo("other");

        Kubectl stolen = copyOfOwn("stolen.conf");
        inventory
                .provision(
                        "access",
                        "revoke",
                        list.fields("grant", "name").stream()
                                .filter(name -> name.contains("@"))
                                .findFirst()
                                .orElseThrow())
                .succeeded();
        inventory.provision("up").succeeded();
        grant("ann", "ann-again.conf", "--role=view").run("get", "pods");
        isRefused(ann, "Forbidden");
        isRefused(stolen, "Forbidden");
        inventory
                .provision("restore", folder.resolve("first.backup").toString(), "--dry-run")
                .succeeded()
                .found("restore-lets-back", null, user);
    }

    @Test
    @Order(3)
    void theEncryptionKeyIsReplaced() {
        String snapshotOfOldKey = "node2:" + lab.host("node2").run("sh /etc/kubernetes/take-snapshot");
        undisturbed(() -> {
            killedIn("trust-keys", 3, "encryption");
            killedIn("use-api", 2, "encryption");
            inventory.provision("rotate", "ca", "--yes").exited(3).found("rotation-unfit", null, "encryption");
            killedIn("drop-keys", 4, "encryption");
            inventory.provision("rotate", "encryption", "--yes").succeeded();
        });
        for (LabHost host : lab.hosts()) {
            assertThat(host.run("grep -aoh 'k8s:enc:secretbox:v1:[^:]*' /var/lib/etcd/member/snap/db | sort -u"))
                    .matches("k8s:enc:secretbox:v1:key-\\d+");
            assertThat(host.run("cat " + PKI + "/encryption.yaml")).doesNotContain("key1");
        }
        inventory
                .provision("restore", snapshotOfOldKey, "--dry-run")
                .succeeded()
                .found("restore-lets-back", null, "encryption");
    }

    @Test
    @Order(4)
    void theSigningKeyIsReplacedOnceNothingNeedsTheOldOne() throws IOException {
        kubectl.serve("idle", "node2");
        Kubectl anonymous = copyOfOwn("token.conf");
        anonymous.run("config", "unset", "users");
        anonymous.run("config", "set-credentials", "token", "--token=" + kubectl.run("create", "token", "controller"));
        anonymous.run("config", "set-context", "--current", "--user=token");
        undisturbed(() -> {
            inventory.provision("rotate", "service-account", "--dry-run").succeeded();
            killedIn("use-keys", 3, "service-account");
            Run waiting = inventory
                    .provision("rotate", "service-account", "--yes")
                    .exited(1)
                    .found("rotation-restarts", null, "deployment/controller", "secret lasting");
            anonymous.run("get", "pods");
            String chores = waiting.findings("rotation-waiting").get(0).evidence();
            assertThat(chores.lines()).hasSize(2);
            lab.host("node3").run(chores);
            inventory.provision("rotate", "service-account", "--yes").succeeded();
        });
        isRefused(anonymous, "You must be logged in");
        anonymous.run(
                "get",
                "pods",
                "--token="
                        + new String(
                                Base64.getDecoder().decode(kubectl.field("secret/lasting", ".data.token")),
                                StandardCharsets.UTF_8));
        String mounted =
                kubectl.run("exec", "idle", "--", "cat", "/var/run/secrets/kubernetes.io/serviceaccount/token");
        anonymous.run("get", "--raw", "/api", "--token=" + mounted);
        kubectl.run("delete", "pod/idle", "service/idle", "--grace-period=1");
    }

    @Test
    @Order(5)
    @Tag("slow")
    void theAuthoritiesAreReplaced() throws IOException {
        Kubectl old = copyOfOwn("old-ca.conf");
        lab.host("node1").run("cp -a " + PKI + " /root/old-pki");
        undisturbed(() -> {
            killedIn("trust-keys", 8, "ca");
            killedIn("use-keys", 30, "ca");
            inventory
                    .provision("rotate", "ca", "--yes", "--keep-old")
                    .succeeded()
                    .found("rotation-waiting", null, "deployment/controller");
            old.run("get", "nodes");
            assertThat(inventory
                            .provision("up")
                            .succeeded()
                            .found("rotation-unfinished", null, "use")
                            .stagesThatWere("changed"))
                    .isEmpty();
            restartController();
            killedIn("drop-etcd", 2, "ca");
            inventory.provision("rotate", "ca", "--yes").succeeded();
        });
        isRefused(old, "unknown authority");
        isRefused(old, "You must be logged in", "--insecure-skip-tls-verify");
        for (LabHost host : lab.hosts()) {
            assertThat(lab.host("node1")
                            .attempt(
                                    "etcdctl --endpoints https://" + host.address()
                                            + ":2379 --cert /root/old-pki/etcd/client.crt --key /root/old-pki/etcd/client.key --command-timeout 2s member list")
                            .exit())
                    .isNotZero();
        }
        assertThat(
                        lab.host("node1")
                                .run(
                                        "cd " + PKI
                                                + "; for key in *.key etcd/*.key; do ! cmp -s $key /root/old-pki/$key || echo $key; done"))
                .isEqualTo("sa.key");
        assertThat(inventory.provision("access", "list").succeeded().fields("grant", "name"))
                .hasSize(1);
        assertThat(inventory.provision("status").succeeded().alarms()).isEmpty();
    }

    @Test
    @Order(6)
    void aFullEtcdIsBroughtBack() {
        LabHost host = lab.host("node1");
        try (Visitor visitor = new Visitor(lab.hosts(), Shop.PORT)) {
            host.run(
                    "while head -c 1000000 /dev/zero | tr '\\0' x | etcdctl put /filler >/dev/null 2>&1 || ! etcdctl alarm list | grep -q NOSPACE; do :; done");
            assertThat(kubectl.attempt("create", "configmap", "after").stderr()).contains("database space exceeded");
            assertThat(inventory.provision("status").exited(1).findings())
                    .anyMatch(finding -> finding.fix().contains("provision defrag"));
            new Etcdctl(host).lead(lab.hosts());

            Run run = inventory.provision("defrag").succeeded();

            assertThat(run.findings("etcd-defragmented")
                            .get(0)
                            .evidence()
                            .lines()
                            .map(line -> line.split(":", 2)[0]))
                    .containsExactly("node2", "node3", "node1");
            kubectl.run("create", "configmap", "after");
            visitor.assertFailedAtMostAt();
        }
    }

    @Test
    @Order(7)
    void snapshotsAreBoundedAndMissedOnesAreReported() {
        LabHost host = lab.host("node3");
        assertThat(host.run("systemctl list-timers provision-snapshot.timer")).contains("provision-snapshot.service");
        host.run("for _ in 1 2; do sleep 1; systemctl start provision-snapshot.service; done");
        assertThat(host.run("ls /var/lib/provision/snapshots/*.db").lines()).hasSize(3);
        assertThat(inventory.provision("restore", "--list").succeeded().fields("backup", "name"))
                .filteredOn(name -> name.startsWith("node3:/var/lib/provision/snapshots/"))
                .hasSize(3);
        host.run("touch -d '2 days ago' /var/lib/provision/snapshots/*");
        LabHost full = lab.host("node2");
        full.run(
                "cd /var/lib/provision; cp -a snapshots /root/; mount -t tmpfs -o size=200m small snapshots; cp -a /root/snapshots/* snapshots");
        try {
            assertThat(full.attempt("systemctl start provision-snapshot.service")
                            .exit())
                    .isNotZero();
            assertThat(full.run("ls /var/lib/provision/snapshots/*.db").lines()).isNotEmpty();
            inventory
                    .provision("status")
                    .succeeded()
                    .found("snapshot-stale", "node3", "48 hours")
                    .found("snapshot-stale", "node2", "lacks room");
        } finally {
            full.run("umount /var/lib/provision/snapshots");
        }
    }

    @Test
    @Order(8)
    @Tag("slow")
    void anEtcdWithoutAnyDataIsRestoredFromASnapshot() {
        List<String> names =
                inventory.provision("restore", "--list").succeeded().fields("backup", "name");
        lab.hosts().forEach(host -> host.run("systemctl stop etcd; rm -rf /var/lib/etcd/member"));

        inventory.provision("restore", names.get(names.size() - 1), "--yes").succeeded();

        kubectl.run("get", "configmap", "after");
        secretsAreReadable();
        Shop.await(inventory, lab.hosts());
    }

    @Test
    @Order(9)
    @Tag("slow")
    void whatWasSavedBeforeTheRotationsIsStillRestored() {
        inventory
                .provision("restore", folder.resolve("first.backup").toString(), "--yes")
                .succeeded()
                .found("restore-lets-back", null, "ca, service-account, encryption");
        new Kubectl(kubectl.artifacts(), folder.resolve("ann.conf")).run("get", "configmap", "of-ann");
        secretsAreReadable();
        assertThat(inventory.provision("status").succeeded().alarms())
                .noneMatch(finding -> !finding.id().equals("snapshot-stale"));
    }

    @Test
    @Order(10)
    void aFolderKeepsEncryptedBackupsThatAgeOpens() throws IOException {
        LabHost host = lab.host("node1");
        LabPackages.install(host, "age");
        Path identity =
                inventory.write("key.txt", host.run("age-keygen -o /root/key.txt 2>/dev/null; cat /root/key.txt"));
        Path shelf = Files.createDirectory(folder.resolve("shelf"));
        Files.writeString(shelf.resolve("notes.backup"), "mine");
        for (int round = 0; round < 3; round++) {
            inventory
                    .provision(
                            "backup",
                            shelf.toString(),
                            "--keep=2",
                            "--encrypt-to=" + host.run("age-keygen -y /root/key.txt"))
                    .succeeded();
        }
        try (Stream<Path> files = Files.list(shelf)) {
            List<Path> all = files.sorted().toList();
            assertThat(all).hasSize(3).startsWith(shelf.resolve("notes.backup"));
            host.container().copyFileToContainer(MountableFile.forHostPath(all.get(2)), "/root/sealed");
            assertThat(host.run("age -d -i /root/key.txt /root/sealed >/root/plain; tail -c 89 /root/plain"))
                    .startsWith("provision backup, sha256");
            inventory
                    .provision("restore", all.get(2).toString(), "--dry-run")
                    .exited(3)
                    .found("backup-key", null, "age");
            inventory
                    .provision("restore", all.get(2).toString(), "--dry-run", "--identity=" + identity)
                    .succeeded();
        }
    }
}
