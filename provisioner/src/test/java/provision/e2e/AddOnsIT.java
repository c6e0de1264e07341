package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One cluster with the default enforcer, storage, Traefik, a chart and manifests, from their install to their removal. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AddOnsIT {
    private static final String BINDING = """
   apiVersion: rbac.authorization.k8s.io/v1
   kind: ClusterRoleBinding
   metadata: {name: former-admin}
   roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
   subjects: [{kind: User, name: former, apiGroup: rbac.authorization.k8s.io}]
   """;
    private static final String WRITER = """
   {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}
   ---
   apiVersion: batch/v1
   kind: Job
   metadata: {name: writer}
   spec:
     template:
       spec:
         restartPolicy: Never
         containers:
           - {name: c, image: "lab.invalid/busybox:1.37.0", command: [sh, -c, "echo kept >/data/file"], volumeMounts: [{name: data, mountPath: /data}]}
         volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
   """;

    private static Lab lab;
    private static LabInventory inventory;
    private static Kubectl kubectl;
    private static HttpServer repository;

    @BeforeAll
    static void describe() throws IOException {
        Path artifacts = Lab.artifactsWith("helm,local-path-provisioner,gateway-api,traefik");
        lab = Lab.start(2);
        inventory = lab.inventory()
                .set("artifacts_dir", artifacts.toString())
                .set("local_path_provisioner_enabled", true)
                .set("traefik_enabled", true)
                .set("manifests", List.of("mine.yaml"));
        kubectl = inventory.kubectl();
        Path folder = Files.createDirectory(
                inventory.write("mine.yaml", BINDING + "---\n" + WRITER).resolveSibling("repository"));
        String helm = artifacts.resolve("helm").toString();
        Completed.run(List.of(helm, "package", "src/test/resources/charts/shop", "--destination=" + folder))
                .output();
        Completed.run(List.of(helm, "repo", "index", folder.toString())).output();
        repository = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        repository.createContext("/", exchange -> {
            byte[] file = Files.readAllBytes(
                    folder.resolve(exchange.getRequestURI().getPath().substring(1)));
            exchange.sendResponseHeaders(200, file.length);
            exchange.getResponseBody().write(file);
            exchange.close();
        });
        repository.start();
        inventory.environment("XDG_CACHE_HOME", folder.resolveSibling("cache").toString());
        chart("1.0.0", Map.of());
    }

    private static void chart(String version, Map<String, Object> values) {
        inventory.set(
                "charts",
                List.of(Map.of(
                        "name",
                        "shop",
                        "repository",
                        "http://127.0.0.1:" + repository.getAddress().getPort(),
                        "version",
                        version,
                        "namespace",
                        "shop",
                        "values",
                        values)));
    }

    @AfterAll
    static void stop() {
        repository.stop(0);
        lab.close();
    }

    @Test
    @Order(1)
    void oneRunInstallsAllAndASecondChangesNothing() {
        assertThat(inventory.provision("up").succeeded().alarms()).isEmpty();
        assertThat(kubectl.field("job/writer", ".status.succeeded")).isEqualTo("1");
        assertThat(lab.hosts().stream()
                        .map(host -> host.attempt("cat /opt/local-path-provisioner/*/file")
                                .stdout()
                                .strip()))
                .containsOnlyOnce("kept");
        assertThat(kubectl.run("get", "widgets", "--namespace=shop", "-o", "name"))
                .isEqualTo("widget.shop.test/first");
        assertThat(inventory.provision("up").succeeded().stagesThatWere("changed"))
                .isEmpty();
        assertThat(inventory.provision("status").succeeded().alarms()).isEmpty();
    }

    @Test
    @Order(2)
    void traefikRoutesByHostNameAndPoliciesAreEnforced() {
        Workload.meetsPolicies(inventory);
        kubectl.run("create", "ingress", "friend", "--rule=friend.test/*=friend:80");
        Await.until(
                "the request is routed",
                () -> assertThat(Workload.page(lab.host("node1").address(), "friend.test"))
                        .contains("hello from friend"));
        assertThat(Workload.page(lab.host("node1").address(), "other.test")).contains("404");
    }

    @Test
    @Order(3)
    void aBadChartOrValueStopsTheRunBeforeAnyChange() {
        chart("2.0.0", Map.of());
        inventory.provision("up").exited(3).found("chart-unavailable", null, "2.0.0");
        chart("1.0.0", Map.of("replicas", "many", "imagee", "x"));
        inventory
                .provision("up")
                .exited(3)
                .found("objects-refused", null, "spec.replicas")
                .found("chart-value", null, "it has image");

        chart("1.0.0", Map.of());
        inventory.write(
                "mine.yaml",
                WRITER.replace("echo kept", "echo other")
                        + "---\n{apiVersion: v1, kind: Secret, metadata: {name: shop, namespace: shop}}");
        inventory
                .provision("preflight")
                .exited(3)
                .found("objects-refused", null, "field is immutable")
                .found("manifest-invalid", null, "the other is at");
    }

    @Test
    @Order(4)
    void whatIsNoLongerDescribedGoesButForData() {
        String password = kubectl.run("get", "secret/shop", "--namespace=shop", "-o", "jsonpath={.data}");
        chart("1.0.0", Map.of("replicas", 2, "extra", false));
        inventory.write("mine.yaml", Workload.DENY_ALL.replace("name: deny", "name: deny, namespace: kube-public"));
        assertThat(inventory.provisionAsText("up", "--dry-run").output())
                .contains("remove Widget shop/first", "ClusterRoleBinding former-admin", "+  replicas: 2");
        kubectl.run("get", "clusterrolebinding/former-admin");

        inventory.provision("up").succeeded().found("objects-kept", null, "data (PersistentVolumeClaim)");
        assertThat(kubectl.attempt("get", "clusterrolebinding/former-admin").stderr())
                .contains("NotFound");
        assertThat(kubectl.field("pvc/data", ".status.phase")).isEqualTo("Bound");
        assertThat(kubectl.run("get", "deployment/shop", "--namespace=shop", "-o", "jsonpath={.status.readyReplicas}"))
                .isEqualTo("2");
        assertThat(kubectl.run("get", "secret/shop", "--namespace=shop", "-o", "jsonpath={.data}"))
                .isEqualTo(password);
    }

    @Test
    @Order(5)
    void whatIsSwitchedOffIsRemovedAndDormantPoliciesFailStatus() {
        inventory
                .unset("charts")
                .unset("manifests")
                .unset("traefik_enabled")
                .set("local_path_provisioner_enabled", false)
                .set("enable_network_policy", false);
        inventory.provision("up").succeeded().found("objects-kept", null, "widgets.shop.test", "shop/shop (Secret)");
        assertThat(kubectl.run("get", "deployments,daemonsets,storageclasses", "-A", "-o", "name"))
                .isEqualTo("deployment.apps/coredns");
        kubectl.awaitPage("stranger", "web");
        assertThat(lab.host("node1").run("iptables-save"))
                .doesNotContain("KUBE-ROUTER", "KUBE-POD-FW", "network policies");

        inventory.unset("enable_network_policy");
        inventory.provision("status").exited(1).found("policy-unenforced", null, "default/friends");
    }

    @Test
    @Order(6)
    void aWorkloadThatCannotRunFailsWithItsCause() {
        inventory.set("manifests", List.of("mine.yaml")).write("mine.yaml", """
    apiVersion: v1
    kind: Pod
    metadata: {name: broken}
    spec:
      restartPolicy: Never
      containers: [{name: c, image: "lab.invalid/busybox:1.37.0", command: [sh, -c, "echo no database; exit 7"]}]
    """);
        inventory
                .provision("up", "--stage", "manifests")
                .exited(1)
                .found("workload-not-ready", null, "exit code 7", "no database");
    }
}
