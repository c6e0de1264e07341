package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.yaml.snakeyaml.Yaml;
import provision.kube.Documents;
import provision.ssh.ShellWords;

/** One cluster that is described in Kubespray's variables, with each family of them shown by its effect. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KubesprayIT {
    private static final String AUDIT_LOG = "/var/log/kube-apiserver-log.json";

    private static Lab lab;
    private static LabHost node;
    private static Company company;
    private static LabInventory inventory;
    private static Kubectl kubectl;

    @BeforeAll
    static void describe() throws GeneralSecurityException {
        lab = Lab.start(2);
        node = lab.host("node1");
        company = new Company(lab.host("node2"));
        inventory = lab.inventory().group("kube_node", "node1");
        kubectl = inventory.kubectl();
        inventory.write("ca.crt", company.authority.credential().certificate());
        inventory.write("client.crt", company.client.certificate());
        inventory.write("client.key", company.client.key().reveal());
        new Yaml()
                .<Map<String, Object>>load("""
                cluster_name: shop.test
                kube_apiserver_port: 7443
                kube_network_node_prefix: 26
                apiserver_loadbalancer_domain_name: api.corp.example
                kubernetes_audit: true
                audit_log_path: %s
                kube_oidc_auth: true
                kube_oidc_url: %s
                kube_oidc_client_id: kubernetes
                kube_oidc_ca_file: {file: ca.crt}
                kube_oidc_username_prefix: "oidc:"
                kube_apiserver_enable_admission_plugins: [EventRateLimit, AlwaysPullImages, PodNodeSelector, PodSecurity]
                kube_apiserver_admission_event_rate_limits: {first: {type: Namespace, qps: 50, burst: 100, cache_size: 2000}}
                kube_pod_security_use_default: true
                kube_pod_security_default_enforce: restricted
                tls_min_version: VersionTLS13
                kube_feature_gates: [ContextualLogging=false]
                kubelet_max_pods: 50
                kubelet_seccomp_default: true
                kubelet_protect_kernel_defaults: true
                kubelet_systemd_hardening: true
                system_reserved: true
                cloud_provider: external
                kube_proxy_mode: nftables
                kube_proxy_metrics_bind_address: 0.0.0.0:10249
                kube_controller_manager_bind_address: 0.0.0.0
                kube_scheduler_bind_address: 0.0.0.0
                kube_scheduler_profiles: [{schedulerName: default-scheduler}, {schedulerName: second}]
                etcd_metrics_port: 2381
                etcd_quota_backend_bytes: 4294967296
                containerd_metrics_address: 0.0.0.0:1338
                containerd_storage_dir: /var/lib/containerd/moved
                containerd_additional_runtimes: [{name: second, type: io.containerd.runc.v2, options: {BinaryName: /usr/local/bin/runc}}]
                upstream_dns_servers: [%3$s]
                searchdomains: [corp.example]
                coredns_external_zones: [{zones: [stub.example], nameservers: ["%3$s:5353"]}]
                dns_etchosts: 192.0.2.9 printer.example
                dns_min_replicas: 2
                helm_enabled: true
                """.formatted(AUDIT_LOG, company.issuer(), company.address()))
                .forEach(inventory::set);
    }

    @AfterAll
    static void close() {
        lab.close();
    }

    private static LabInventory login(String password, boolean withCertificate) {
        return inventory.set(
                "containerd_registry_auth",
                List.of(Documents.map(
                        "registry",
                        company.registry(),
                        "username",
                        "puller",
                        "password",
                        password,
                        "ca",
                        Map.of("file", "ca.crt"),
                        "client",
                        withCertificate ? List.of("client.crt", "client.key") : null)));
    }

    @Test
    @Order(1)
    void preflightTriesTheRegistry() {
        Run wrong = login("wrong", true)
                .provision("preflight", "-e", """
 {upstream_dns_servers: ["%s:1"], containerd_default_runtime: gpu, kube_apiserver_bind_address: 127.0.0.1, kube_apiserver_disable_admission_plugins: [ServiceAccount],
  containerd_additional_runtimes: [{name: gpu, type: io.containerd.runc.v2, options: {BinaryName: /absent}}]}""".formatted(company.address()))
                .exited(3)
                .found("dns-upstream", "node1", ":1")
                .found("containerd-config", "node1", "/absent")
                .found("component-flag", "node1", "127.0.0.1")
                .found("component-flag", "node1", "ServiceAccount");
        assertThat(wrong.findings("registry-login")).singleElement().asString().contains("refuses the login");
        assertThat(login(Company.PASSWORD, false)
                        .provision("preflight")
                        .exited(3)
                        .findings("registry-login"))
                .singleElement()
                .asString()
                .contains("client certificate");
    }

    @Test
    @Order(2)
    void itComesUpAndWaitsForItsCloud() {
        assertThat(login(Company.PASSWORD, true).provisionAsText("up", "-v").output())
                .contains(
                        "The inventory describes this cluster, shop.test",
                        "a /26 for each node",
                        "helm_enabled",
                        "node-uninitialised")
                .doesNotContain("4ever", "registry-login");
        inventory.provision("status").found("node-uninitialised", "node1", "uninitialized");
        kubectl.run("taint", "node", "node1", "node.cloudprovider.kubernetes.io/uninitialized-");
        inventory.provision("status").succeeded();
        inventory.provision("up", "--dry-run", "--exit-code").succeeded();
    }

    @Test
    @Order(3)
    void theControlPlaneIsAsDescribed() throws GeneralSecurityException {
        assertThat(kubectl.run("config", "current-context")).startsWith("shop.test@");
        assertThat(kubectl.run("get", "--raw=/metrics", "--tls-server-name=api.corp.example"))
                .containsPattern("name=\"ContextualLogging\".*} 0");
        assertThat(kubectl.attempt("run", "bad", "--image=x", "--privileged").toString())
                .contains("violates PodSecurity \"restricted");
        assertThat(node.run("grep -c '\"name\":\"bad\"' " + AUDIT_LOG).strip()).isNotEqualTo("0");
        assertThat(lab.host("node2")
                        .attempt("openssl s_client -tls1_2 -connect " + node.address() + ":7443 </dev/null")
                        .toString())
                .contains("protocol version");
        logsInAs("oidc:ada");
        assertThat(kubectl.field("node/node1", ".spec.podCIDR")).endsWith("/26");
        assertThat(kubectl.field("node/node1", ".status.capacity.pods")).isEqualTo("50");
        assertThat(kubectl.field("node/node1", ".status.allocatable.cpu")).endsWith("500m");
        assertThat(node.run("nft list tables")).contains("kube-proxy");
    }

    @Test
    @Order(3)
    void anotherHostCanScrapeEachDaemon() {
        Map.of(
                        "2381/metrics",
                        "etcd_server_quota_backend_bytes 4.29",
                        "10249/metrics",
                        "kubeproxy_",
                        "1338/v1/metrics",
                        "containerd_")
                .forEach((page, line) -> {
                    String[] parts = page.split("/", 2);
                    assertThat(lab.host("node2")
                                    .run(
                                            "bash -c 'exec 3<>/dev/tcp/%s/%s; printf \"GET /%s HTTP/1.0\\r\\n\\r\\n\" >&3; cat <&3'"
                                                    .formatted(node.address(), parts[0], parts[1])))
                            .contains(line);
                });
        for (String port : List.of("10257", "10259")) {
            assertThat(kubectl.run(
                            "get",
                            "--raw=/metrics",
                            "--server=https://" + node.address() + ":" + port,
                            "--tls-server-name=localhost"))
                    .contains("leader_election_master_status");
        }
    }

    @Test
    @Order(4)
    void aPodIsPulledWithThePasswordAndResolvesTheCompanysNames() {
        String image = company.registry() + "/team/shell:1";
        node.write(
                "/root/all.pem",
                company.client.certificate()
                        + company.authority.credential().certificate()
                        + company.client.key().reveal());
        node.run("""
 export CONTAINERD_NAMESPACE=k8s.io
 ctr images tag "$(ctr images list -q | grep -m 1 /busybox:)" %1$s
 ctr images push --local --tlscacert /root/all.pem --tlscert /root/all.pem --tlskey /root/all.pem --user %2$s %1$s
 ctr images remove %1$s""".formatted(image, ShellWords.quote("puller:" + Company.PASSWORD)));
        kubectl.run("apply", "--filename=" + inventory.write("pod.yaml", """
                {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: second}, handler: second}
                ---
                apiVersion: v1
                kind: Pod
                metadata: {name: shell, namespace: kube-system}
                spec: {schedulerName: second, runtimeClassName: second, containers: [{name: shell, image: "%s", command: [sleep, "900"]}]}
                """.formatted(image)));
        kubectl.run("wait", "--namespace=kube-system", "--for=condition=Ready", "--timeout=60s", "pod/shell");

        assertThat(
                        inPod(
                                "nslookup -type=a db.stub.example.; nslookup -type=a wiki.corp.example.; nslookup -type=a printer.example.; nslookup -type=a kubernetes.default.svc.shop.test.; cat /etc/resolv.conf; grep Seccomp: /proc/self/status"))
                .contains("192.0.2.7", "192.0.2.8", "192.0.2.9", "10.96.0.1", "shop.test corp.example", "Seccomp:\t2");
        assertThat(node.run("ls /var/lib/containerd/moved")).contains("io.containerd.content");
    }

    @Test
    @Order(5)
    void whatWouldHarmTheClusterIsRefusedOrTakenBack() {
        inventory
                .provision("up", "-e", "containerd_storage_dir=/srv/images kube_network_node_prefix=24")
                .exited(3)
                .found("cluster-setting", "node1", "/var/lib/containerd/moved")
                .found("cluster-setting", "node1", "26");
        assertThat(inventory
                        .provision("up", "-e", "coredns_additional_configs=nonsense")
                        .exited(1)
                        .findings("rolled-back"))
                .hasSize(1);
        assertThat(kubectl.run("get", "configmap", "coredns", "--namespace=kube-system", "--output=jsonpath={.data}"))
                .doesNotContain("nonsense");
        assertThat(inPod("nslookup -type=a db.stub.example.")).contains("192.0.2.7");
    }

    @Test
    @Order(6)
    @Tag("slow")
    void structuredAuthenticationTakesOverAndWhatIsUnsetGoes() throws GeneralSecurityException {
        inventory
                .set("kube_apiserver_use_authentication_config_file", true)
                .set(
                        "kube_apiserver_authentication_config_jwt",
                        List.of(Map.of(
                                "issuer",
                                        Map.of(
                                                "url",
                                                company.issuer(),
                                                "audiences",
                                                List.of("kubernetes"),
                                                "certificateAuthority",
                                                company.authority.credential().certificate()),
                                "claimMappings", Map.of("username", Map.of("claim", "sub", "prefix", "jwt:")))))
                .unset("kube_apiserver_enable_admission_plugins")
                .unset("containerd_registry_auth")
                .provision("up", "--skip-check", "registry-unreachable")
                .succeeded();

        logsInAs("jwt:ada");
        assertThat(node.run(
                                "find /etc/containerd /etc/kubernetes/static-pods -type f ! -name config.toml; grep -c 4ever /etc/containerd/config.toml || true")
                        .strip())
                .isEqualTo("0");
        inventory.provision("reset", "--yes").succeeded();
        assertThat(node.attempt("ls /var/lib/containerd/moved").toString()).doesNotContain("io.containerd");
    }

    private static void logsInAs(String user) throws GeneralSecurityException {
        String command =
                "kubectl --server https://127.0.0.1:7443 --certificate-authority /etc/kubernetes/pki/ca.crt --token "
                        + company.token("ada") + " auth whoami";
        Await.until("the token is taken", () -> assertThat(node.run(command)).contains(user));
    }

    private static String inPod(String script) {
        return kubectl.run("exec", "--namespace=kube-system", "shell", "--", "sh", "-c", script);
    }
}
