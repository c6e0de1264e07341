package provision.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.components.Flags;
import provision.diagnostic.Finding;
import provision.inventory.AnsibleConfig;
import provision.inventory.Inventory;
import provision.inventory.Vault;
import provision.plan.KeptSettings;
import provision.plan.Site;
import provision.ssh.SshTarget;
import provision.testing.Sites;

/** What Kubespray's variables make of a cluster. KubesprayIT shows their effects on real hosts. */
class KubesprayVariablesTest {
    private static final Path CASES = Path.of("src/test/resources/kubespray");

    @TempDir
    Path folder;

    @Test
    void theHardenedInventoryMeansWhatItSays() {
        ClusterReading reading =
                ClusterReader.read(Inventory.read(List.of(CASES.resolve("hardened.yaml")), List.of()), Defaults.NONE);
        Cluster cluster = reading.cluster();
        Node node = cluster.nodes().get(0);

        assertThat(reading.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.id()).isEqualTo("setting-ignored");
            assertThat(finding.evidence().lines().map(line -> line.split(" ", 2)[0]))
                    .containsExactly("enable_nodelocaldns", "helm_enabled");
        });
        assertThat(arguments(node, Component.APISERVER))
                .contains(
                        "--audit-log-maxage=14",
                        "--audit-log-path=/var/log/audit/kube-apiserver-audit.log",
                        "--oidc-issuer-url=https://login.example",
                        "--oidc-client-id=kubernetes",
                        "--enable-admission-plugins=NodeRestriction,AlwaysPullImages",
                        "--tls-min-version=VersionTLS13");
        assertThat(content(node, "admission-control-config-file")).contains("enforce: restricted", "- kube-system");
        assertThat(arguments(node, Component.KUBE_PROXY))
                .containsExactly("--proxy-mode=ipvs", "--ipvs-strict-arp=true");
        assertThat(arguments(node, Component.KUBELET)).containsExactly("--cloud-provider=external");
        assertThat(node.kubeletConfig())
                .containsEntry("maxPods", 200L)
                .containsEntry("seccompDefault", true)
                .containsEntry("tlsMinVersion", "VersionTLS13")
                .containsEntry(
                        "systemReserved",
                        Map.of("cpu", "500m", "memory", "512Mi", "ephemeral-storage", "500Mi", "pid", "1000"));
        assertThat(cluster.network().dns().upstream()).containsExactly("198.51.100.53");
        assertThat(cluster.network().dns().search()).containsExactly("corp.example");
        assertThat(cluster.extraNames()).containsExactly("api.corp.example");
        assertThat(node.runtime().logins())
                .extracting(ContainerRuntime.Login::user)
                .containsExactly("puller");
        assertThat(cluster.downloads().mirrors())
                .containsEntry("registry.k8s.io", URI.create("https://registry.corp.example/k8s"));
        assertThat(cluster.toString()).doesNotContain("made-up-password");
    }

    @Test
    void aProjectIsReadFromItsFolder() {
        Path project = CASES.resolve("project").toAbsolutePath();
        AnsibleConfig config = AnsibleConfig.find(Map.of(), project, folder, warning -> {});
        Inventory inventory = Inventory.read(config.inventories(), List.of(), Vault.locked(), project, project);
        Cluster cluster = ClusterReader.read(inventory, new Defaults(null, null, null, null, config.variables()))
                .cluster();

        assertThat(cluster.with(Role.WORKER)).extracting(Node::name).containsExactly("node2");
        assertThat(cluster.network().pods()).hasToString("10.200.0.0/16");
        assertThat(cluster.nodes())
                .extracting(Node::ssh)
                .extracting(SshTarget::user, SshTarget::port, SshTarget::keyFile, SshTarget::sshArguments)
                .containsOnly(tuple(
                        "deploy",
                        2222,
                        project.resolve("keys/deploy"),
                        List.of("-o", "ProxyJump=deploy@198.51.100.2")));
        assertThat(ClusterReader.read(inventory, new Defaults("me", null, null, null, config.variables()))
                        .cluster()
                        .nodes()
                        .get(0)
                        .ssh()
                        .user())
                .isEqualTo("me");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kube_feature_gates: [A=true], kube_proxy_feature_gates: [B=False]             | KUBE_PROXY | --feature-gates=B=false
            kube_feature_gates: 'A=true', kube_scheduler_extra_args: [--feature-gates=B=true] | SCHEDULER | --feature-gates=A=true,B=true
            kube_proxy_nodeport_addresses: '[10.0.0.0/8]'                                  | KUBE_PROXY | --nodeport-addresses=10.0.0.0/8
            kube_proxy_nodeport_addresses: '[]', kube_proxy_mode: iptables                 | KUBE_PROXY |
            kube_oidc_url: 'https://a', kube_oidc_groups_claim: g, event_ttl_duration: 1h0m0s | APISERVER |
            kube_api_anonymous_auth: no                                                    | APISERVER  | --anonymous-auth=false
            kubeadm_patches: {enabled: false}, kube_proxy_remove: no, kube_override_hostname: a | ETCD |
            etcd_quota_backend_bytes: 8589934592                                           | ETCD       | --quota-backend-bytes=8589934592
            """)
    void aVariableBecomesItsFlag(String variables, Component component, String expected) throws IOException {
        ClusterReading reading = read(variables);
        assertThat(reading.findings()).isEmpty();
        assertThat(arguments(reading.cluster().nodes().get(0), component))
                .isEqualTo(expected == null ? List.of() : List.of(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kube_oidc_auth: true                                        | variable-invalid    | needs kube_oidc_url
            kubelet_max_pods: many                                      | variable-invalid    | a whole number
            tls_min_version: TLS1.2                                     | variable-invalid    | VersionTLS12
            kube_feature_gates: [A]                                     | variable-invalid    | Name=true
            cloud_provider: aws                                         | variable-invalid    | must be external
            upstream_dns_servers: [127.0.0.53]                          | variable-invalid    | would ask itself
            upstream_dns_servers: [dns.example]                         | variable-invalid    | no host name
            kube_pod_security_exemptions_namespaces: [a]                | variable-invalid    | kube-system
            containerd_config: {state: /x}                              | variable-invalid    | provision manages
            containerd_config: 'root = /x'                              | variable-invalid    | valid TOML
            containerd_registry_auth: [{registry: r.example, username: u}] | variable-invalid | password
            kube_encryption_resources: [secrets, configmaps]            | setting-unsupported | more than Secrets
            kubernetes_audit: true, audit_log_path: audit.log | variable-invalid | absolute path
            provision_playbook: absent.yaml | file-unreadable | names no file
            drain_timeout: 10s, deploy_coredns: false | setting-ignored | 2 settings
            kube_unheard_of: 1                                          | setting-ignored     | 1 setting
            kubernetes_audt: true                                       | variable-misspelt   | kubernetes_audit
            kube_profiling: true, kube_scheduler_extra_args: {profiling: false} | variable-conflict | has no effect
            """)
    void aMistakeIsNamed(String variables, String id, String message) throws IOException {
        assertThat(read(variables).findings()).singleElement().satisfies(finding -> {
            assertThat(finding.id()).isEqualTo(id);
            assertThat(finding.message()).contains(message);
        });
    }

    @Test
    void allThatIsNotDeliveredIsReportedAtOnceAndLeavesAClusterToCheck() throws IOException {
        ClusterReading reading = read(
                "kube_network_plugin: weave, ipv6_stack: true, helm_enabled: true, ntp_enabled: true, etcd_deployment_type: kubeadm");
        assertThat(reading.findings())
                .extracting(Finding::id)
                .containsExactly("setting-unsupported", "setting-unsupported", "setting-ignored");
        assertThat(reading.cluster()).isNotNull();
    }

    @Test
    void etcdsTwoTimesGoTogether() throws IOException {
        assertThat(arguments(
                        read("etcd_heartbeat_interval: 500").cluster().nodes().get(0), Component.ETCD))
                .containsExactly("--heartbeat-interval=500", "--election-timeout=5000");
    }

    @Test
    void theDownloadUrlsKeepTheirPlaceholders() throws IOException {
        Downloads downloads = read("""
                files_repo: 'http://files.example/k8s', kube_version: v1.33.4,
                kubelet_download_url: '{{ files_repo }}/kubernetes/{{ kube_version }}/{{ image_arch }}/kubelet',
                etcd_download_url: '{{ files_repo }}/etcd-v{{ etcd_version }}-linux-{{ image_arch }}.tar.gz'""").cluster().downloads();
        assertThat(downloads.urls())
                .containsEntry("kubernetes", "http://files.example/k8s/kubernetes/v{version}/{arch}/{name}")
                .containsEntry("etcd", "http://files.example/k8s/etcd-v{version}-linux-{arch}.tar.gz");
        assertThat(downloads.mirrors()).containsEntry("github.com", URI.create("http://files.example/k8s/github.com"));
    }

    @Test
    void aRunningClusterKeepsWhatOnlyAnotherInstallersNameWouldChange() {
        Site site = Sites.of(1, 1)
                .with("cluster_name: prod")
                .with("skydns_server: 10.96.0.3")
                .facts("node1", "served kubelet")
                .after(Sites.of(1, 1))
                .build();
        List<Finding> findings = new ArrayList<>();

        assertThat(site.network().dnsDomain()).isEqualTo("prod");
        assertThat(KeptSettings.of(site.cluster(), site.machines().values(), findings::add)
                        .network()
                        .fixed())
                .containsEntry("dns_domain", "cluster.local")
                .containsEntry("cluster_dns", "10.96.0.10");
        assertThat(findings).hasSize(2).noneMatch(Finding::blocks);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            k8s_masters        | worker      | b
            control_plane      | kube-worker | b
            server             | agent       | b
            kube_control_plane | agent       |
            """)
    void otherInstallersGroupsGiveRoles(String first, String second, String worker) throws IOException {
        Path file = Files.writeString(folder.resolve("hosts.ini"), "[" + first + "]\na\n[" + second + "]\nb\n");
        Cluster cluster = ClusterReader.read(Inventory.read(List.of(file), List.of()), Defaults.NONE)
                .cluster();
        assertThat(cluster.with(Role.CONTROL_PLANE)).extracting(Node::name).containsExactly("a");
        assertThat(cluster.with(Role.WORKER))
                .extracting(Node::name)
                .isEqualTo(worker == null ? List.of() : List.of(worker));
    }

    @Test
    void aListOfHostsIsAClusterLedByItsFirst() {
        Cluster cluster = ClusterReader.read(Inventory.read(List.of(Path.of("b:2222,a,")), List.of()), Defaults.NONE)
                .cluster();
        assertThat(cluster.with(Role.CONTROL_PLANE))
                .extracting(Node::name, node -> node.ssh().port())
                .containsExactly(tuple("b", 2222));
        assertThat(cluster.with(Role.WORKER)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            [1, [2, [3]]] | flatten | join('-')                       ; 1-2-3
            ([{'key': 'a', 'value': 'b'}] | items2dict).a             ; b
            '10.0.0.0/16' | ipsubnet(24, 3) | replace('/', '-')       ; 10.0.3.0-24
            '10.0.0.0/16' | ipsubnet(24, -1) | replace('/', '-')      ; 10.0.255.0-24
            '10.0.0.0/16' | ipsubnet(24)                              ; 256
            '10.0.144.5' | ipsubnet(18, -5) | replace('/', '-')       ; 10.0.144.0-27
            ('~/x' | expanduser)[0] | replace('/', 'root')            ; root
            ansible_play_hosts | first                                ; a
            """)
    void templatesHaveAnsiblesFilters(String expression, String expected) throws IOException {
        assertThat(read("cluster_name: \"{{ " + expression + " }}\"").cluster().name())
                .isEqualTo(expected);
    }

    private static List<String> arguments(Node node, Component component) {
        return node.extraFlags(component).stream().map(Flag::argument).toList();
    }

    private static String content(Node node, String flag) {
        return Flags.last(node.extraFlags(Component.APISERVER), flag)
                .orElseThrow()
                .content()
                .reveal();
    }

    private ClusterReading read(String variables) throws IOException {
        Path file = Files.writeString(
                folder.resolve("hosts.yaml"),
                "kube_master: {hosts: {a: }}\nkube_node: {hosts: {a: }}\nall: {vars: {" + variables.replace("\n", " ")
                        + "}}");
        return ClusterReader.read(Inventory.read(List.of(file), List.of()), Defaults.NONE);
    }
}
