package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import provision.host.InitSystem;
import provision.host.ServiceSpec;
import provision.pki.Authority;
import provision.ssh.ShellWords;

/** One control-plane host that is not in kube_node, and two workers. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterIT {
    private static final String[] WRITTEN_BY_DAEMONS = {
        "/var/lib/etcd", "/var/lib/containerd", "/var/lib/kubelet", "/var/lib/cni"
    };

    private static Lab lab;
    private static LabInventory inventory;
    private static Kubectl kubectl;
    private static Run firstRun;

    @BeforeAll
    static void buildCluster() {
        lab = Lab.start(3);
        inventory = SafeDefaults.withSecrets(lab.inventory()).group("kube_node", "node2", "node3");
        firstRun = inventory.provision("up").succeeded();
        kubectl = inventory.kubectl();
        kubectl.serve("client", "node2");
        kubectl.serve("web", "node3");
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    void everyHostIsAReadyNodeAndOnlyWorkersTakePods() {
        kubectl.awaitReadyNodes("node1", "node2", "node3");

        assertThat(firstRun.alarms()).isEmpty();
        assertThat(kubectl.field("node/node1", ".spec.taints[*].effect")).contains("NoSchedule");
        assertThat(kubectl.field("node/node2", ".spec.taints")).isEmpty();
        assertThat(lab.hosts())
                .allSatisfy(host -> assertThat(kubectl.field(
                                "node/" + host.name(), ".status.addresses[?(@.type=='InternalIP')].address"))
                        .isEqualTo(host.address()));
    }

    @Test
    void aPodReachesAServiceByNameOnAnotherNode() {
        assertThat(kubectl.field("pod/client", ".status.hostIP"))
                .isNotEqualTo(kubectl.field("pod/web", ".status.hostIP"));

        kubectl.awaitPage("client", "web");
        kubectl.awaitPage("web", "client");
    }

    @Test
    void logsAndExecWork() {
        assertThat(kubectl.run("logs", "web")).isEqualTo("web started");
        assertThat(kubectl.run("exec", "web", "--", "hostname")).isEqualTo("web");
    }

    @Test
    void theApiserverReachesAServiceFromAHostThatIsNoWorker() {
        Await.until(
                "the apiserver proxies to the Service",
                () -> assertThat(kubectl.run("get", "--raw", "/api/v1/namespaces/default/services/web:80/proxy/"))
                        .isEqualTo("hello from web"));

        // The proxy dials the pod, while a webhook is called at the Service's own address.
        String fetch = "timeout 5 bash -c 'exec 3<>/dev/tcp/%s/80; printf \"GET / HTTP/1.0\\r\\n\\r\\n\" >&3; cat <&3'"
                .formatted(kubectl.field("service/web", ".spec.clusterIP"));
        Await.until(
                "node1 reaches the Service's address",
                () -> assertThat(lab.host("node1").run(fetch)).endsWith("hello from web"));
    }

    @Test
    void aSecondUpChangesNothingAndRestartsNothing() {
        Run run = leavingHostsAsTheyWere(() -> inventory.provision("up").succeeded());

        assertThat(run.stagesThatWere("changed")).isEmpty();
        assertThat(run.summary().required("changed").asInt()).isZero();
    }

    @Test
    void preflightKnowsTheClustersOwnPortsAndFiles() {
        assertThat(leavingHostsAsTheyWere(() -> inventory.provision("preflight").succeeded())
                        .alarms())
                .isEmpty();
    }

    @Test
    void aDryRunShowsAChangeWithoutMakingIt() {
        Run run = leavingHostsAsTheyWere(() -> inventory
                .provision("up", "--dry-run", "-e", "{\"kube_controller_manager_extra_args\": [\"--v=4\"]}")
                .succeeded());

        assertThat(run.stagesThatWere("would-change"))
                .contains("node1:control-plane")
                .doesNotContain("node1:etcd", "node2:node");
    }

    @Test
    void changingOneFlagRestartsOnlyThatService() {
        Snapshot before = lab.serviceStarts();

        inventory
                .set("kube_scheduler_extra_args", Map.of("v", 3))
                .provision("up")
                .succeeded();

        assertThat(lab.serviceStarts().changedSince(before)).containsExactly("node1:kube-scheduler");
        assertThat(lab.host("node1").argumentsOf("kube-scheduler")).contains("--v=3");
    }

    @Order(Integer.MAX_VALUE - 3)
    @Test
    void theExamplePlaybookAndManifestsAreAppliedOnce(@TempDir Path folder) throws IOException {
        // Users first, so that only ordering can make it work.
        Files.writeString(folder.resolve("all.yaml"), """
                {apiVersion: lab.invalid/v1, kind: Widget, metadata: {name: one, namespace: shop}, spec: {size: 3}}
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: key, namespace: shop}, stringData: {word: swordfish}}
                ---
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: widgets.lab.invalid}
                spec:
                  group: lab.invalid
                  scope: Namespaced
                  names: {kind: Widget, plural: widgets}
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                ---
                {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: app, namespace: shop}, data: {word: marlin, psk: tuna-7}}
                """);
        String[] options = {
            "--playbook", Lab.ROOT.resolve("playbooks/example/site.yaml").toString(), "-e", "manifests=" + folder
        };
        String flag = "--vmodule=a b 'c' \"d\" $HOME ${HOME} %h \\n;=1";
        inventory.setOn("node2", "kube_proxy_extra_args", List.of(flag));

        assertThat(inventory.provisionAsText("up", with(options, "--dry-run")).output())
                .contains("create Widget shop/one", "+  size: 3", "create Secret shop/key", "restart systemd-journald")
                .contains("+  word: marlin")
                .doesNotContain("swordfish", "c3dvcmRmaXNo", "tuna-7");
        assertThat(kubectl.attempt("get", "namespace", "shop").exit()).isNotZero();

        assertThat(inventory.provision("up", options).succeeded().stagesThatWere("changed"))
                .contains("manifests", "node1:logging", "node2:worker-tuning")
                .doesNotContain("node1:worker-tuning");
        assertThat(kubectl.run(
                        "get", "-n", "shop", "widget/one", "secret/key", "-o", "jsonpath={..spec.size} {..data.word}"))
                .isEqualTo("3 c3dvcmRmaXNo");
        assertThat(lab.host("node3").run("cat /etc/motd")).contains("node3");
        assertThat(lab.host("node2").argumentsOf("kube-proxy")).contains(flag);

        kubectl.run("patch", "-n", "shop", "secret/key", "-p", "{\"stringData\": {\"word\": \"other\"}}");
        Run status = inventory.provision("status", options).exited(1);
        assertThat(status.alarms()).singleElement().satisfies(finding -> {
            assertThat(finding.message()).contains("Secret shop/key");
            assertThat(finding.evidence()).contains("another value").doesNotContain("c3dvcmRmaXNo", "b3RoZXI");
        });

        kubectl.run("patch", "-n", "shop", "configmap/app", "-p", "{\"data\": {\"word\": \"sailfish\"}}");
        inventory.provision("status", options).exited(1).found("drift", null, "sailfish");
        String bundle = folder.resolve("bundle.tar.gz").toString();
        inventory.provision("support-bundle", with(options, bundle)).succeeded();
        String all = Completed.run(List.of("tar", "xzOf", bundle)).output();
        assertThat(List.of("create ConfigMap shop/app", "update ConfigMap shop/app", "--kubelet-client-key=/etc"))
                .allMatch(all::contains);
        assertThat(List.of("marlin", "sailfish", "tuna-7")).noneMatch(all::contains);

        inventory.provision("status").exited(1).found("playbook-forgotten", "node2", "site.yaml");
        inventory
                .provision("up", "--stage", "prepare", "--skip-check", "playbook-forgotten")
                .succeeded();
    }

    @Test
    void aLostStateFolderKeepsTheCertificateAuthority() throws IOException {
        Path lost = Files.move(inventory.stateFolder(), inventory.stateFolder().resolveSibling("lost"));

        leavingHostsAsTheyWere(() -> inventory.provision("up").succeeded());

        kubectl.awaitReadyNodes("node1", "node2", "node3");
        new Kubectl(lab.artifacts(), lost.resolve("kubeconfig")).awaitReadyNodes("node1", "node2", "node3");
    }

    @Test
    void theKubeletRefusesAnonymousRequests() throws Exception {
        HttpClient client = HttpClient.newBuilder()
                .sslContext(trusting(lab.host("node1").run("cat /etc/kubernetes/pki/ca.crt")))
                .build();
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("https://" + lab.host("node2").address() + ":10250/pods"))
                .timeout(Duration.ofSeconds(20))
                .build();

        assertThat(client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
                .isEqualTo(401);
        assertThat(lab.host("node2").listensOn(10255)).as("the read-only port").isFalse();
    }

    @Test
    void etcdNeedsAClientCertificate() {
        Etcdctl etcdctl = new Etcdctl(lab.host("node1"));

        assertThat(etcdctl.run("get /registry/namespaces/default --keys-only"))
                .isEqualTo("/registry/namespaces/default");
        assertThat(etcdctl.attemptAnonymously("get /registry/namespaces/default --keys-only")
                        .exit())
                .isNotZero();
    }

    @Test
    void secretsAreEncryptedInEtcd() {
        kubectl.run("create", "secret", "generic", "planted", "--from-literal=password=open-sesame");

        assertThat(new Etcdctl(lab.host("node1")).run("get /registry/secrets/default/planted --print-value-only"))
                .startsWith("k8s:enc:")
                .doesNotContain("open-sesame");
    }

    @Test
    void onlyTheOwnerCanReadAKey() throws IOException {
        for (LabHost host : lab.hosts()) {
            assertThat(host.run(
                                    "grep -rlE 'PRIVATE KEY|client-key-data|EncryptionConfiguration' /etc/kubernetes | xargs stat -c '%a %n'")
                            .lines())
                    .isNotEmpty()
                    .allMatch(line -> line.startsWith("600 "));
        }
        assertThat(lab.host("node2").run("find /etc/kubernetes -name ca.key -o -name sa.key"))
                .isEmpty();
        assertThat(Files.getPosixFilePermissions(kubectl.kubeconfig()))
                .allMatch(permission -> permission.name().startsWith("OWNER"));
    }

    @Test
    void theDefaultsAreSafe() {
        SafeDefaults.assertOn(lab.host("node1"), inventory);
        assertThat(lab.host("node3").run("pid=$(pgrep -o httpd); cat /proc/$pid/cgroup"))
                .doesNotContain("containerd.service");
    }

    @Test
    void anUpstartJobsScriptDropsRootAndLeavesSwap() {
        ServiceSpec spec = new ServiceSpec(
                        "demo",
                        "Demo",
                        List.of("bash", "-c", "id -un; id -Gn; pid=$$; " + SafeDefaults.SWAP),
                        Map.of(),
                        List.of(),
                        false)
                .as(new ServiceSpec.Account("etcd", List.of(), List.of()));
        String job = InitSystem.named("upstart").orElseThrow().render(spec);
        String script = job.split("\nscript\n", 2)[1].split("\nend script\n", 2)[0];

        assertThat(lab.host("node1")
                        .run("UPSTART_JOB=demo sh -ec " + ShellWords.quote(script))
                        .lines())
                .containsExactly("etcd", "etcd", "0");
    }

    @Test
    void anUpgradeWithNoNewVersionRenewsCertificates() {
        new ExpiredCertificates(lab.host("node1")).shorten(lab.host("node2"), "kube-proxy", "system:kube-proxy");
        Snapshot before = lab.serviceStarts();

        inventory.provision("upgrade", "--yes").succeeded();

        assertThat(lab.serviceStarts().changedSince(before)).containsExactly("node2:kube-proxy");
        assertThat(Authority.expiry(lab.host("node2").run("cat /etc/kubernetes/pki/kube-proxy.crt")))
                .isEqualTo(Authority.expiry(lab.host("node2").run("cat /etc/kubernetes/pki/ca.crt")));
    }

    @Test
    void supersededImagesGoExceptTheLastAndTheUsers() {
        LabHost host = lab.host("node1");
        host.run("""
                ctr -n k8s.io images tag lab.invalid/busybox:1.37.0 lab.invalid/busybox:{old,previous,mine}
                ctr -n k8s.io images label lab.invalid/busybox:old provision.generation=busybox.2
                ctr -n k8s.io images label lab.invalid/busybox:previous provision.generation=busybox.3
                ctr -n k8s.io images label lab.invalid/busybox:mine provision.generation=""");

        inventory.provision("up").succeeded();

        assertThat(host.run("ctr -n k8s.io images list -q"))
                .contains("busybox:1.37.0", "busybox:previous", "busybox:mine")
                .doesNotContain("busybox:old");
    }

    @Test
    @Tag("slow")
    void etcdStaysRootWhileItsUserCannotReadAFileThatAFlagNames() {
        LabHost host = lab.host("node1");
        host.run("install -m 600 /etc/kubernetes/pki/etcd/ca.crt /etc/own-ca.crt");
        String flags = "{\"etcd_extra_args\": {\"trusted-ca-file\": \"/etc/own-ca.crt\"}}";

        inventory
                .provision("up", "--stage", "etcd", "-e", flags)
                .succeeded()
                .found("etcd-as-root", "node1", "/etc/own-ca.crt");
        assertThat(host.run("ps -o user= -C etcd")).isEqualTo("root");

        inventory.provision("up").succeeded();
        assertThat(host.run("ps -o user= -C etcd")).isEqualTo("etcd");
    }

    @Test
    void aKubeletIsRestrictedToItsOwnNode() {
        assertThat(labelAsNode2("node2", "colour").exit()).isZero();
        assertThat(labelAsNode2("node3", "colour").stderr()).contains("Forbidden");
        assertThat(labelAsNode2("node2", "node-restriction.kubernetes.io/trusted")
                        .stderr())
                .contains("is not allowed to modify labels");
    }

    @Order(Integer.MAX_VALUE - 2)
    @ParameterizedTest
    @ValueSource(strings = {"node2", "node1"})
    void aRebootedHostRejoinsByItself(String name) {
        LabHost host = lab.host(name);
        Set<String> services = host.serviceStarts().keySet();

        host.reboot();

        Await.until(
                "the services are back",
                () -> assertThat(host.serviceStarts().keySet()).isEqualTo(services));
        kubectl.awaitReadyNodes("node1", "node2", "node3");
        // Ready may date from before the reboot. A new pod with working traffic cannot.
        kubectl.serve("after-" + name, name);
        kubectl.awaitPage("after-" + name, "web");
        kubectl.awaitPage("web", "after-" + name);
    }

    @Order(Integer.MAX_VALUE - 1)
    @Test
    void aWorkerThatLeftTheInventoryIsReportedAndGoesOnlyWhenAsked() {
        inventory
                .group("kube_node", "node2")
                .provision("preflight")
                .exited(3)
                .found("host-departed", "node3", "its kubelet answers");
        kubectl.awaitReadyNodes("node1", "node2", "node3");
        // It ignores SIGTERM, and the drain would wait out its grace period.
        kubectl.run("delete", "pod/web", "--grace-period=1");

        inventory
                .group("kube_node", "node2", "node3")
                .provision("remove-node", "node3", "--yes")
                .succeeded();

        kubectl.awaitReadyNodes("node1", "node2");
        assertThat(lab.host("node3").serviceStarts()).isEmpty();
    }

    /** Last, because the Node comes back with another pod range. */
    @Order(Integer.MAX_VALUE)
    @Test
    void aNodeRegistersWithItsTaintsAndAChangeOfThemRestartsNothing() {
        Snapshot before = lab.serviceStarts();
        inventory
                .group("kube_node", "node2")
                .setOn("node1", "node_taints", List.of("dedicated=db:NoSchedule"))
                .provision("up", "--stage", "node")
                .succeeded();
        assertThat(lab.serviceStarts().changedSince(before)).isEmpty();

        kubectl.run("delete", "node", "node1");
        lab.host("node1").run("systemctl restart kubelet");

        Await.until("node1 is back", () -> kubectl.run("get", "node", "node1"));
        assertThat(kubectl.field("node/node1", ".spec.taints[*].key"))
                .contains("dedicated", "node-role.kubernetes.io/control-plane");
    }

    private static Run leavingHostsAsTheyWere(Supplier<Run> command) {
        Snapshot files = lab.files(WRITTEN_BY_DAEMONS);
        Snapshot starts = lab.serviceStarts();
        assertThat(starts.entries()).containsKeys("node1:etcd", "node1:kube-apiserver", "node3:kubelet");

        Run run = command.get();

        assertThat(lab.files(WRITTEN_BY_DAEMONS).changedSince(files))
                .as("changed files")
                .isEmpty();
        assertThat(lab.serviceStarts().changedSince(starts))
                .as("restarted services")
                .isEmpty();
        return run;
    }

    private static String[] with(String[] options, String more) {
        return Stream.concat(Arrays.stream(options), Stream.of(more)).toArray(String[]::new);
    }

    private static Completed labelAsNode2(String node, String label) {
        return kubectl.attempt(
                "--as=system:node:node2",
                "--as-group=system:nodes",
                "--as-group=system:authenticated",
                "label",
                "node",
                node,
                label + "=yes");
    }

    private static SSLContext trusting(String authority) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        store.setCertificateEntry(
                "ca",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(authority.getBytes(StandardCharsets.US_ASCII))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
