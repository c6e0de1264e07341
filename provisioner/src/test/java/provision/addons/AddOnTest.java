package provision.addons;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.artifacts.ArtifactRequest;
import provision.artifacts.Artifacts;
import provision.checks.Checks;
import provision.cluster.AddOnSettings;
import provision.cluster.ClusterReader;
import provision.cluster.Defaults;
import provision.diagnostic.Origin;
import provision.inventory.Inventory;
import provision.inventory.Vault;
import provision.kube.Documents;
import provision.plan.KeptSettings;
import provision.plan.Site;
import provision.testing.Sites;

class AddOnTest {
    private static final String POOLS = "metallb_config: {address_pools: {a: {ip_range: [%s]}}%s}";

    /** As much of upstream's manifests as the add-ons change. */
    private static final String UPSTREAM = """
   {apiVersion: v1, kind: Namespace, metadata: {name: local-path-storage}}
   ---
   {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local-path}, reclaimPolicy: Delete}
   ---
   {apiVersion: v1, kind: ConfigMap, metadata: {name: local-path-config}}
   ---
   {apiVersion: v1, kind: ConfigMap, metadata: {name: calico-config}}
   ---
   {apiVersion: apps/v1, kind: Deployment, metadata: {name: local-path-provisioner}}
   ---
   {apiVersion: apps/v1, kind: Deployment, metadata: {name: controller}}
   ---
   {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: speaker}}
   ---
   apiVersion: apps/v1
   kind: DaemonSet
   metadata: {name: calico-node}
   spec:
     template:
       spec:
         initContainers: [{name: first, image: "busybox:1"}]
         containers: [{name: calico-node, image: "quay.io/a/node:v1", env: [{name: KEPT, value: x}, {name: CALICO_IPV4POOL_VXLAN, value: CrossSubnet}]}]
   """;

    @TempDir
    Path folder;

    private Site site(String name, String... variables) throws IOException, InterruptedException {
        Sites sites = Sites.of(1, 2);
        Stream.of(variables).forEach(sites::with);
        Site site = sites.build();
        Path file = Files.writeString(folder.resolve("upstream.yaml"), UPSTREAM);
        AddOn addOn = AddOn.find(name).orElseThrow();
        List<ArtifactRequest> wants = addOn.documents().stream()
                .map(document -> new ArtifactRequest(document, "amd64", ""))
                .toList();
        Artifacts real = Artifacts.of(site.cluster(), folder);
        Artifacts artifacts = (Artifacts) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Artifacts.class},
                (proxy, method, arguments) -> method.getName().equals("binary")
                                && wants.stream().anyMatch(want -> want.name().equals(arguments[0]))
                        ? Optional.of(real.program("document", file))
                        : method.invoke(site.artifacts(), arguments));
        ObjectSet set = addOn.render(
                new Renderer(site.cluster(), artifacts, "amd64", "1.36.3", Map.of(), Optional.of(site), finding -> {}));
        return site.withBlueprint(site.blueprint().withParts(List.of(set)));
    }

    private static JsonNode object(Site site, String title) {
        return site.blueprint().all(ObjectSet.class).get(0).objects().stream()
                .filter(object -> object.title().equals(title))
                .findFirst()
                .orElseThrow()
                .object();
    }

    @Test
    void theStorageClassIsTheDefaultUnderTheNameThatIsGiven() throws Exception {
        JsonNode kind = object(
                site(
                        "local-path-provisioner",
                        "local_path_provisioner_enabled: yes",
                        "local_path_provisioner_storage_class: fast",
                        "local_path_provisioner_reclaim_policy: retain"),
                "StorageClass fast");
        assertThat(kind.at("/metadata/annotations").toString())
                .isEqualTo("{\"storageclass.kubernetes.io/is-default-class\":\"true\"}");
        assertThat(kind.path("reclaimPolicy").asText()).isEqualTo("Retain");
    }

    @Test
    void calicoGetsKubespraysDefaultsAndKeepsTheRest() throws Exception {
        Site site = site("calico", "kube_network_plugin: calico", "kube_pods_subnet: 10.233.64.0/18");
        assertThat(Documents.elements(object(site, "DaemonSet calico-node").at("/spec/template/spec/containers/0/env"))
                        .map(entry -> entry.path("name").asText() + "="
                                + entry.path("value").textValue()))
                .contains(
                        "KEPT=x",
                        "CALICO_IPV4POOL_VXLAN=Always",
                        "CALICO_IPV4POOL_CIDR=10.233.64.0/18",
                        "CALICO_IPV4POOL_NAT_OUTGOING=true",
                        "CALICO_IPV4POOL_BLOCK_SIZE=26")
                .doesNotContain("CALICO_IPV4POOL_VXLAN=CrossSubnet");
        assertThat(site.blueprint().all(ObjectSet.class).get(0).namedImages())
                .containsExactly("docker.io/library/busybox:1", "quay.io/a/node:v1");
    }

    @Test
    void aPeersPasswordGoesIntoASecret() throws Exception {
        Site site = site(
                "metallb",
                "metallb_enabled: true",
                POOLS.formatted(
                        "203.0.113.0/28",
                        ", layer3: {defaults: {peer_port: 1179}, communities: {vpn: '1234:1'}, metallb_peers: {r: {peer_address: 198.51.100.1, peer_asn: 1, my_asn: 2, password: hush, address_pool: [a], communities: [vpn, no-export, '7:7']}}}"));
        assertThat(object(site, "BGPPeer metallb-system/r").toString())
                .contains("\"peerPort\":1179")
                .doesNotContain("hush");
        assertThat(object(site, "Secret metallb-system/peer-r")
                        .at("/data/password")
                        .asText())
                .isEqualTo("aHVzaA==");
        assertThat(object(site, "BGPAdvertisement metallb-system/r")
                        .at("/spec/communities")
                        .toString())
                .isEqualTo("[\"1234:1\",\"65535:65281\",\"7:7\"]");
        assertThat(poolFindings(site)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   198.51.100.200 - 198.51.100.210   |                 |
   198.51.100.10-198.51.100.11       |                 | the host node1
   198.51.100.0/30                   |                 | the hosts' router
   10.96.3.0/24                      |                 | kube_service_addresses
   203.0.113.0/28, 203.0.113.8/32    |                 | the pool a
   203.0.113.9-203.0.113.2           |                 | cannot be read
   203.0.113.9-20                    |                 | cannot be read
   203.0.113.9                       |                 | cannot be read
   203.0.113.0/28                    | ', layer2: [b]' | no address pool b
   """)
    void aPoolThatWouldDoHarmIsRefused(String range, String more, String complaint) throws Exception {
        String found = poolFindings(
                site("metallb", "metallb_enabled: true", POOLS.formatted(range, Objects.toString(more, ""))));
        assertThat(found).matches(complaint == null ? "" : "(?s).*" + complaint + ".*");
    }

    private static String poolFindings(Site site) {
        return Checks.preflight().stream()
                .filter(check -> check.getClass().getSimpleName().equals("AddressPools"))
                .flatMap(check -> check.judgeTogether(site, Map.of()).stream())
                .map(finding -> finding.message() + " " + finding.evidence())
                .collect(Collectors.joining("\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   charts: [{name: a, repository: "https://charts.example"}]                       | the key version
   charts: [{name: a, repository: "https://charts.example", version: ^1.2}]        | one exact version
   charts: [{name: a, repo: "https://charts.example", version: 1.2.3}]             | unknown key repo
   charts: [{name: a, version: 1.2.3}]                                             | a repository or a path
   charts: [{name: a, path: nowhere}]                                              | leads nowhere
   charts: [{name: a, path: .}, {name: a, path: .}]                                | another for each chart
   kube_vip_enabled: true                                                          | needs kube_vip_address
   """)
    void aBadEntryIsNamed(String variable, String complaint) {
        assertThatThrownBy(() -> Sites.of(1, 1).with(variable).cluster()).hasMessageContaining(complaint);
    }

    @Test
    void secretsInAFileOfValuesAreMaskedInAnyForm() throws IOException {
        Files.writeString(
                folder.resolve("values.yaml"),
                "\uFEFFauth:\r\n  apiKey: FileSecret123\r\nkept: '{{ .Release.Name }}'\r\ngone: null\r\n");
        Path hosts = Files.writeString(folder.resolve("hosts.yaml"), """
   all:
     vars: {charts: [{name: a, path: ., values_files: [values.yaml]}], metalb_enabled: true}
     children: {kube_control_plane: {hosts: {n1: }}, kube_node: {hosts: {n1: }}}
   """);
        Vault vault = Vault.locked();
        AddOnSettings settings = ClusterReader.read(
                        Inventory.read(List.of(hosts), List.of(), vault, folder, folder), Defaults.NONE)
                .cluster()
                .addOns();
        assertThat(Documents.json(settings.charts().get(0).values()))
                .endsWith("\"kept\":\"{{ .Release.Name }}\",\"gone\":null}");
        assertThat(vault.redaction().text("FileSecret123 RmlsZVNlY3JldDEyMw==")).isEqualTo("******** ********");
        assertThat(settings.misspelt()).containsExactly("metalb_enabled");
    }

    @Test
    void onlyANewClusterGetsTheEnforcerUnasked() {
        Sites older = Sites.of(1, 1).with("enable_network_policy: false");
        assertThat(kept(Sites.of(1, 1))).isTrue();
        assertThat(kept(Sites.of(1, 1).facts("node1", "served kubelet").after(Sites.of(1, 1))))
                .isTrue();
        assertThat(kept(Sites.of(1, 1).facts("node1", "served kubelet").after(older)))
                .isFalse();
        assertThat(kept(Sites.of(1, 1)
                        .with("enable_network_policy: true")
                        .facts("node1", "served kubelet")
                        .after(older)))
                .isTrue();
    }

    private static boolean kept(Sites sites) {
        Site site = sites.build();
        return KeptSettings.of(site.cluster(), site.machines().values(), finding -> {})
                .hasEnforcer();
    }

    @Test
    void aGeneratedValueStaysAndAnotherChangeStillShows() {
        String secret =
                "{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"name\":\"a\"},\"data\":{\"a/b\":\"%s\",\"plain\":\"%s\"}}";
        BiFunction<String, String, Manifest> rendered = (made, plain) -> new Manifest(
                        Documents.parse(secret.formatted(made, plain)), new Origin("chart", 1, ""))
                .generating(new Manifest(Documents.parse(secret.formatted("twin", plain)), null));
        List<JsonNode> live = List.of(rendered.apply("first", "x").signed());
        assertThat(new Applied("a", List.of(rendered.apply("second", "x")), ObjectSet.Owner.CHART).against(live))
                .isEmpty();
        assertThat(new Applied("a", List.of(rendered.apply("second", "y")), ObjectSet.Owner.CHART).against(live))
                .singleElement()
                .satisfies(change ->
                        assertThat(change.diff()).contains("+  plain: y").doesNotContain("second"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   Deployment | "replicas":2 | "replicas":2,"updatedReplicas":2,"availableReplicas":2           | 0 |
   Deployment | "replicas":1 | "replicas":2,"updatedReplicas":1,"availableReplicas":1           | 0 | 1 pods are yet to be replaced
   DaemonSet  |              | "desiredNumberScheduled":3,"numberAvailable":2,"updatedNumberScheduled":3 | 0 | 2 of 3 pods are ready
   DaemonSet  |              | "desiredNumberScheduled":3,"numberAvailable":2,"updatedNumberScheduled":3 | 1 |
   Job        |              | "conditions":[{"type":"Failed","status":"True"}]                 | 0 | it has not completed
   """)
    void aWorkloadRunsOnceAllItsPodsOnLiveNodesAreCurrent(
            String kind, String spec, String status, int down, String shortfall) {
        JsonNode live = Documents.parse(
                "{\"kind\":\"%s\",\"spec\":{%s},\"status\":{%s}}".formatted(kind, Objects.toString(spec, ""), status));
        assertThat(Workloads.shortfall(live, down, false)).isEqualTo(Optional.ofNullable(shortfall));
    }
}
