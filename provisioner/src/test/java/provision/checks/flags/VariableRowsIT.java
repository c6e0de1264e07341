package provision.checks.flags;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.cluster.Row;
import provision.cluster.VariableTable;
import provision.diagnostic.Finding;
import provision.kube.Documents;
import provision.plan.Site;
import provision.testing.LabArtifacts;
import provision.testing.Sites;

/** Holds the rows of kubespray.yaml to the real binaries: each flag and key that a row sets must be one that they take. */
class VariableRowsIT {
    @TempDir
    static Path cache;

    @Test
    void theBinariesTakeEveryRowAtItsDefault() {
        Sites sites = Sites.of(1, 1).artifacts(LabArtifacts.of(LabArtifacts.defaultVersion("kubelet"), cache));
        List<Row> rows = VariableTable.names().stream()
                .map(name -> VariableTable.find(name).orElseThrow())
                .filter(row -> row.has("sets")
                        && row.usual() != null
                        && !(row.usual().equals(false) && row.keys().get("sets") instanceof Map))
                .toList();
        rows.forEach(row -> sites.with(row.name() + ": " + Documents.json(row.usual())));
        Stream.of(
                        "tls_min_version: VersionTLS12",
                        "etcd_tls_cipher_suites: [TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256]",
                        "tls_cipher_suites: [TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256]",
                        "kubelet_seccomp_default: true",
                        "kubelet_image_gc_high_threshold: 80",
                        "kubelet_image_gc_low_threshold: 70",
                        "kubelet_cpu_manager_policy: none",
                        "kubelet_make_iptables_util_chains: true",
                        "kubelet_streaming_connection_idle_timeout: 5m",
                        "kubelet_topology_manager_scope: pod",
                        "kubelet_topology_manager_policy: none",
                        "kubernetes_audit: true",
                        "kubernetes_audit_webhook: true",
                        "audit_webhook_server_url: https://audit.example",
                        "kube_apiserver_tracing: true",
                        "kubelet_tracing: true",
                        "nri_enabled: true",
                        "containerd_additional_runtimes: [{name: gpu, type: io.containerd.runc.v2, options: {BinaryName: /bin/gpu}}]")
                .forEach(sites::with);
        Site site = sites.build();

        assertThat(rows).hasSizeGreaterThan(100);
        assertThat(Stream.of(new ComponentFlags(), new KubeletConfig(), new ContainerdConfig())
                        .flatMap(check -> check.judgeTogether(site, Map.of()).stream())
                        .filter(Finding::blocks))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {rot: /srv}                                                     | does not know keys | rot
            {plugins: {io.containerd.cri.v1.runtime: {enable_cid: true}}}   | does not know keys | enable_cid
            {oom_score: high}                                               | refuses            | toml
            {plugins: {cri: {containerd: {default_runtime_name: gpu}}}}     | gpu is not defined | ''
            """)
    void containerdJudgesItsConfiguration(String config, String message, String evidence) {

        Site site = Sites.of(1, 1)
                .with("containerd_config: " + config)
                .artifacts(LabArtifacts.of(LabArtifacts.defaultVersion("kubelet"), cache))
                .build();
        assertThat(new ContainerdConfig().judgeTogether(site, Map.of()))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.message()).contains(message);
                    assertThat(finding.evidence()).containsIgnoringCase(evidence);
                });
    }
}
