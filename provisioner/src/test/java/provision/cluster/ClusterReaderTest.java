package provision.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import provision.diagnostic.Finding;
import provision.diagnostic.Secret;
import provision.inventory.Inventory;
import provision.ssh.SshTarget;

class ClusterReaderTest {
    private static final String ONE_HOST = "kube_master: {hosts: {a: }}\nkube_node: {hosts: {a: }}\n";

    @TempDir
    Path folder;

    @Test
    void hostsAloneGiveTheDefaults() {
        Cluster cluster = clean("kube-master: {hosts: {Alpha: }}\nkube-node: {hosts: {b: }}\nother: {hosts: {db: }}");

        assertThat(cluster.nodes()).extracting(Node::nodeName).containsExactly("alpha", "b");
        assertThat(cluster.nodes().get(0).roles()).containsExactly(Role.CONTROL_PLANE, Role.ETCD);
        assertThat(cluster.nodes().get(1).roles()).containsExactly(Role.WORKER);
        assertThat(cluster.network())
                .isEqualTo(new Network(
                        new Cidr("10.96.0.0", 16),
                        new Cidr("10.244.0.0", 16),
                        "10.96.0.10",
                        "cluster.local",
                        Network.Plugin.FLANNEL,
                        "vxlan",
                        24,
                        6443,
                        cluster.network().dns(),
                        true));
    }

    @Test
    void variablesWinOverOptionsAndBastionsBecomeJumps() {
        Defaults options = new Defaults("cli", Path.of("/cli-key"), new Secret("cli"), new Secret("sudo"));
        Cluster cluster = read(options, """
                bastion: {hosts: {bastion: {ansible_host: 203.0.113.5}}}
                kube_master:
                  hosts:
                    a:
                      ansible_ssh_host: 198.51.100.1
                      ansible_ssh_port: "2222"
                      ansible_ssh_user: ops
                      ansible_ssh_pass: 0123
                      ansible_private_key_file: keys/id
                      ansible_become: no
                      ansible_ssh_common_args: -o ProxyCommand="ssh -W %h:%p 'the gate'"
                """).cluster();
        SshTarget ssh = cluster.nodes().get(0).ssh();

        assertThat(cluster.nodes()).hasSize(1);
        assertThat(List.<Object>of(
                        ssh.address(), ssh.port(), ssh.user(), ssh.password(), ssh.becomePassword(), ssh.become()))
                .containsExactly("198.51.100.1", 2222, "ops", new Secret("0123"), new Secret("sudo"), false);
        assertThat(ssh.keyFile()).isEqualTo(Path.of("keys/id").toAbsolutePath());
        assertThat(ssh.sshArguments()).containsExactly("-o", "ProxyCommand=ssh -W %h:%p 'the gate'");
        assertThat(ssh.origins().get("ansible_password"))
                .hasToString(folder.resolve("hosts.yaml") + ":8 (ansible_ssh_pass)");
        assertThat(ssh.jumps())
                .extracting(jump -> jump.user() + "@" + jump.address())
                .containsExactly("cli@203.0.113.5");
    }

    @Test
    void pathsStartAtTheFileThatSetsThem() throws IOException {
        Files.createDirectory(folder.resolve("group_vars"));
        Files.writeString(folder.resolve("group_vars/all.yml"), "artifacts: {kubelet: {path: ../patched}}");
        Cluster cluster = clean(variables("preload_images: [~/a.tar, b.tar]"), "artifacts_dir=bin");

        assertThat(cluster.binaryPaths()).containsEntry("kubelet", folder.resolve("patched"));
        assertThat(cluster.artifactsDir()).isEqualTo(Path.of("bin").toAbsolutePath());
        assertThat(cluster.nodes().get(0).preloadImages().get(0).toString())
                .doesNotContain("~")
                .endsWith("/a.tar");
        assertThat(cluster.nodes().get(0).preloadImages().get(1)).isEqualTo(folder.resolve("b.tar"));
    }

    @Test
    void flagsKeepTheirTextAndLine() {
        Node node = clean(variables("""
                kube_kubeadm_apiserver_extra_args: {v: 1, profiling: no}
                kube_apiserver_extra_args:
                  --v: 010
                  enable-admission-plugins: [A, B]
                  feature-gates: {X: true, Y: false}
                  bare:
                kubelet_custom_flags:
                  - --eviction-hard=memory.available<1Gi
                  - --root-dir=/a b/$c
                etcd_extra_vars: {ETCD_SNAPSHOT_COUNT: 5000}
                """), "kube_proxy_extra_args='--v=2 --cleanup'")
                .nodes()
                .get(0);

        assertThat(node.extraFlags(Component.APISERVER))
                .extracting(flag -> flag.origin().line() + " " + flag.argument())
                .containsExactly(
                        "5 --profiling=false",
                        "7 --v=010",
                        "8 --enable-admission-plugins=A,B",
                        "9 --feature-gates=X=true,Y=false",
                        "10 --bare");
        assertThat(node.extraFlags(Component.KUBELET))
                .extracting(flag -> flag.origin().line() + " " + flag.argument())
                .containsExactly("12 --eviction-hard=memory.available<1Gi", "13 --root-dir=/a b/$c");
        assertThat(node.extraFlags(Component.ETCD)).extracting(Flag::argument).containsExactly("--snapshot-count=5000");
        assertThat(node.extraFlags(Component.KUBE_PROXY))
                .extracting(Flag::argument)
                .containsExactly("--v=2", "--cleanup");
    }

    @Test
    void readsNodeAndClusterSettings() {
        Cluster cluster = clean(variables("""
                kube_version: 1.30
                etcd_version: v3.5.16
                kube_network_plugin: routes
                kube_service_addresses: 10.233.0.0/18
                loadbalancer_apiserver: {address: lb.example}
                supplementary_addresses_in_ssl_keys: [203.0.113.9, "*.k8s.example"]
                bin_dir: /opt//bin/
                access_ip:
                kubelet_config: {maxPods: 50, failSwapOn: no, evictionHard: {memory.available: "5"}}
                node_labels: {example.com/rack: 07, empty: }
                node_taints: ["gpu=:NoSchedule", "a/b=c:NoExecute"]
                containerd_registries_mirrors: [{prefix: r.example, mirrors: [{host: "https://m.example"}]}]
                https_proxy: http://proxy.example:3128
                no_proxy: [a.example, "b.example, c.example"]
                install_packages: yes
                """));
        Node node = cluster.nodes().get(0);

        assertThat(cluster.versions()).isEqualTo(Map.of("kube_version", "1.30", "etcd_version", "3.5.16"));
        assertThat(cluster.network().plugin()).isEqualTo(Network.Plugin.ROUTES);
        assertThat(cluster.network().dnsAddress()).isEqualTo("10.233.0.10");
        assertThat(cluster.loadBalancer()).isEqualTo(new Endpoint("lb.example", 6443));
        assertThat(cluster.extraNames()).containsExactly("203.0.113.9", "*.k8s.example");
        assertThat(cluster.origin("kube_version").line()).isEqualTo(5);
        assertThat(node.binDir()).isEqualTo("/opt/bin");
        assertThat(node.accessIp()).isNull();
        assertThat(node.kubeletConfig())
                .isEqualTo(
                        Map.of("maxPods", 50L, "failSwapOn", false, "evictionHard", Map.of("memory.available", "5")));
        assertThat(node.labels()).isEqualTo(Map.of("example.com/rack", "07", "empty", ""));
        assertThat(node.taints())
                .containsExactly(new Taint("gpu", "", "NoSchedule"), new Taint("a/b", "c", "NoExecute"));
        assertThat(node.runtime().registries().get(0).mirrors())
                .containsExactly(new ContainerRuntime.Mirror(
                        "https://m.example", List.of("pull", "resolve"), false, Map.of(), ContainerRuntime.Tls.USUAL));
        assertThat(node.proxyEnvironment())
                .isEqualTo(Map.of(
                        "HTTPS_PROXY", "http://proxy.example:3128", "NO_PROXY", "a.example,b.example,c.example"));
        assertThat(node.mending()).isEqualTo(new Node.Mending(true, false, null, null));
    }

    @Test
    void eachFaultyVariableGetsOneErrorAtItsLine() {
        """
        variable-invalid ansible_port: 70000
        variable-invalid ansible_host: 198.51.100.300
        variable-invalid ansible_host: a:22
        variable-invalid ansible_become: maybe
        variable-invalid ansible_ssh_common_args: -o "open
        variable-invalid ip: 198.51.100.01
        variable-invalid ip: 127.0.0.1
        variable-invalid kube_version: latest
        variable-invalid kube_pods_subnet: 10.96.1.0/16
        variable-invalid kube_pods_subnet: 10.244.0.0/33
        variable-invalid dns_domain: a..b
        variable-invalid bin_dir: bin
        variable-invalid etcd_data_dir: /
        variable-invalid etcd_data_dir: /var/..
        variable-invalid bin_dir: "/a\\nb"
        variable-invalid bin_dir: /it's
        variable-invalid bin_dir: /a${b}
        variable-invalid kubelet_extra_args: ["--a=b\\0"]
        variable-invalid kubelet_extra_args: {a: "b\\nc"}
        variable-invalid kubelet_extra_args: [--v 2]
        variable-invalid kubelet_config: [a]
        variable-invalid node_labels: {a b: c}
        variable-invalid node_labels: {a: b/c}
        variable-invalid node_taints: [a=b]
        variable-invalid loadbalancer_apiserver: {address: lb, prot: 1}
        variable-invalid artifacts: {kubelt: {path: x}}
        template-undefined dns_domain: "{{ cluster_name }}"
        inventory-template node_labels: {a: "{% if true %}"}
        vault-damaged ansible_password: !vault x
        setting-unsupported kube_network_plugin: weave
        setting-unsupported flannel_backend_type: wireguard
        setting-unsupported kube_pods_subnet: 10.244.0.0/16,fd00::/56
        setting-unsupported ip: 2001:db8::1
        setting-unsupported ipv6_stack: true
        setting-unsupported container_manager: crio
        setting-unsupported ingress_nginx_enabled: true
        setting-unsupported ansible_connection: winrm
        download-unverifiable artifacts: {etcd: {url: "https://mirror.example/e"}}
        variable-invalid download_mirrors: {a: "ftp://b"}
        setting-unsupported artifacts: {coredns: {build: {dir: x}}}
        variable-invalid artifacts: {kubelet: {build: {dir: x, module: a.test/b}}}
        variable-invalid artifacts: {kubelet: {build: {module: a.test/b, version: latest}}}
        variable-invalid artifacts: {kubelet: {build: {dir: x, package: -toolexec}}}
        variable-invalid artifacts: {kubelet: {build: {dir: x}, path: y}}
        range-overlap kube_pods_subnet: 10.96.128.0/17
        range-overlap kube_service_addresses: 10.240.0.0/12
        range-size kube_pods_subnet: 10.244.0.0/25
        range-size kube_pods_subnet: 128.0.0.0/1
        range-size kube_service_addresses: 10.96.0.0/11
        range-size kube_service_addresses: 255.255.255.255/32
        dns-address cluster_dns: 10.97.0.10
        dns-address cluster_dns: 10.96.0.1
        """.lines().map(line -> line.split(" ", 2)).forEach(row -> assertThat(
                        read(Defaults.NONE, variables(row[1])).findings())
                .as(row[1])
                .extracting(f -> f.severity() + " " + f.id() + ":" + f.from().line())
                .containsExactly("ERROR " + row[0] + ":5"));
    }

    @Test
    void aSharedFaultIsReportedOnceBesideTheOthers() {
        ClusterReading reading = read(Defaults.NONE, """
                kube_master: {hosts: {"n[1:3]": }}
                kube_node: {hosts: {"n[1:3]": }}
                all: {vars: {bin_dir: x, node_taints: [a, b], kube_pods_subnet: 10.244.0.0/23}}
                """);

        assertThat(reading.cluster()).isNull();
        assertThat(reading.findings())
                .extracting(Finding::id)
                .containsExactly("variable-invalid", "variable-invalid", "variable-invalid", "range-size");
        assertThat(reading.findings().get(3).fix()).contains("/22");
    }

    @Test
    void secretsStayOutOfFindings() {
        ClusterReading reading = read(Defaults.NONE, variables("""
                ansible_password: "hunter2\\nx"
                ansible_become_password: "hunter2{{"
                ansible_host: root:hunter2@a
                ansible_ssh_pass=hunter2:
                http_proxy: ftp://u:hunter2@p
                etcd_extra_args: [hunter2]
                kubelet_extra_args: {"x=hunter2": }
                """));

        assertThat(reading.findings()).hasSize(7);
        assertThat(reading.findings().toString()).doesNotContain("hunter2");
    }

    @Test
    void otherToolsVariablesAreLeftAlone() {
        Cluster cluster = clean(variables("""
                backup: "{{ lookup('env', 'X') }}"
                token: !vault x
                kube_pods_subnets: x
                vault_version: x
                access_ip6: x
                ip6: x
                ansible_sftp_extra_args: x
                container_manager: containerd
                manifests: [a.yaml]
                ansible_password: !unsafe "a{{b"
                """));

        assertThat(cluster.nodes().get(0).ssh().password()).isEqualTo(new Secret("a{{b"));
    }

    @Test
    void warnsOfNearMisses() {
        ClusterReading reading = read(Defaults.NONE, variables("kube_verison: 1\nansible_pass: x\nkube-pod-subnet: x"));

        assertThat(reading.cluster()).isNotNull();
        assertThat(reading.findings())
                .extracting(f -> f.message().replaceFirst(".* ", ""))
                .containsExactly("kube_version", "ansible_password", "kube_pods_subnet");
    }

    @Test
    void judgesHostsAndGroupsAsAWhole() {
        assertFindings("kube_control_plan: {hosts: {a: }}", "WARNING group-misspelt", "ERROR no-control-plane");
        assertFindings("kube_master: {hosts: {a: , b: }}", "WARNING no-workers", "WARNING etcd-even-members");
        assertFindings(ONE_HOST + "etcd: {hosts: {kube_master: }}", "ERROR group-as-host");
        assertFindings("master: {hosts: {master: }}\nnode: {hosts: {node: }}", "INFO roles-taken");
        assertFindings(ONE_HOST + "kube-node: {hosts: {my_host: , A: }}", "ERROR node-name", "ERROR node-name");
        assertFindings(
                ONE_HOST + "kube-node: {hosts: {b: {ansible_host: a, ansible_port: 22}}}", "ERROR host-listed-twice");
        assertFindings(ONE_HOST + "kube-node: {hosts: {b: {ansible_host: a, ansible_port: 2222}}}");
        assertFindings(ONE_HOST + "kube-node: {hosts: {b: , c: }, vars: {ip: 198.51.100.1}}", "ERROR ip-listed-twice");
    }

    @Test
    void aClusterWideVariableHasOneValue() {
        String common = variables("kube_version: 1.34.3") + "\n";

        assertFindings(common + "kube-node: {hosts: {b: {kube_version: 1.33.1}}}", "ERROR variable-conflict");
        assertFindings(common + "kube-node: {hosts: {b: {kube_version: v1.34.3}}}");
        assertFindings(ONE_HOST + "kube-node: {hosts: {b: {dns_domain: x}}}", "WARNING variable-conflict");
        assertFindings(ONE_HOST + "etcd: {hosts: {e: }}\nk8s_cluster: {vars: {dns_domain: x}}");
    }

    private void assertFindings(String yaml, String... expected) {
        assertThat(read(Defaults.NONE, yaml).findings())
                .as(yaml)
                .extracting(f -> f.severity() + " " + f.id())
                .containsExactly(expected);
    }

    /** The first variable lands on line 5. */
    private static String variables(String lines) {
        return ONE_HOST + "all:\n  vars:\n" + lines.indent(4);
    }

    private Cluster clean(String yaml, String... extra) {
        ClusterReading reading = read(Defaults.NONE, yaml, extra);
        assertThat(reading.findings()).isEmpty();
        return reading.cluster();
    }

    private ClusterReading read(Defaults defaults, String yaml, String... extra) {
        try {
            Path file = Files.writeString(folder.resolve("hosts.yaml"), yaml);
            return ClusterReader.read(Inventory.read(List.of(file), List.of(extra)), defaults);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
