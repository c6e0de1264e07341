package provision.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import provision.checks.flags.RunningSettings;
import provision.components.ComponentDaemon;
import provision.components.DaemonSettings;
import provision.components.Daemons;
import provision.components.controlplane.ApiServer;
import provision.components.node.Kubelet;
import provision.diagnostic.Finding;
import provision.host.Observations;
import provision.host.Probe;
import provision.host.Script;
import provision.host.ServiceSpec;
import provision.kube.Documents;
import provision.plan.Check;
import provision.plan.Machine;
import provision.plan.Service;
import provision.plan.Site;
import provision.plan.TextFile;
import provision.ssh.Output;
import provision.testing.Sites;

/** Edits on a cluster that runs, judged against the files that its hosts have. */
class RunningChangesTest {
    private static final String SERVED =
            "served etcd\nserved kube-apiserver\nserved kube-controller-manager\nserved containerd\nserved kubelet\nserved flanneld";

    /** 8 GiB of memory, of which 6 are free, and a disk that is 60% full. */
    private static final String ROOM =
            "memory 8589934592 6442450944\ncpu 4 4\npid 32768 32000\nbusiest-pod 200\nnodefs 1000000000 400000000\nnodefs-inodes 1000 900\nimagefs 1000000000 400000000\nimagefs-inodes 0 0";

    @TempDir
    Path folder;

    private String init = "systemd";
    private String stored = "";
    private final Map<String, String> files = new HashMap<>();

    private Site site(String setting) {
        Sites sites = Sites.of(1, 1).facts("node1", SERVED + "\ninit " + init);
        return (setting == null ? sites : sites.with(setting)).build();
    }

    private List<Finding> judge(Check check, String before, String after) {
        Site old = site(before);
        Machine was = old.targeted().get(0);
        for (ComponentDaemon daemon : Daemons.components(old, was)) {
            ServiceSpec spec = daemon.spec(old, was);
            files.put(was.init().definitionPath(daemon.name()), was.init().render(spec));
            files.put(spec.secretsPath(), spec.secrets().render().reveal());
        }
        files.put(Kubelet.CONFIG, Documents.yaml(Kubelet.configuration(old, was)));
        Site site = site(after);
        Machine host = site.targeted().get(0);
        Map<String, Observations> seen = new HashMap<>(Map.of("node1", answer(check.probes(site, host))));
        check.rounds()
                .forEach(round -> round.probes(site, seen)
                        .forEach((name, probes) -> seen.merge(name, answer(probes), Observations::and)));
        return Stream.concat(
                        check.judge(site, host, seen.get("node1")).stream(), check.judgeTogether(site, seen).stream())
                .toList();
    }

    private Observations answer(List<Probe<?>> probes) {
        Map<Script, Output> outputs = new HashMap<>();
        for (Probe<?> probe : probes) {
            String[] words = probe.script().line().split(" ", -1);
            Function<String, Optional<String>> file = path -> Optional.ofNullable(files.get(path))
                    .map(text -> Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)));
            Optional<String> text =
                    switch (words[0]) {
                        case "file" -> file.apply(words[1]).map(content -> "600 0\n-\n" + content);
                        case "running-file" -> file.apply(words[2]);
                        case "node-room" -> Optional.of(ROOM);
                        case "etcd-key-names" -> Optional.of(stored);
                        case "etcdctl" -> Optional.of("[{\"Status\": {\"dbSize\": 50000000}}]");
                        default ->
                            Optional.of(
                                    "node1 {\"cpu\":\"1500m\",\"memory\":\"2Gi\"} {\"memory\":\"1Gi\"}\nnode1 \nnode1 \nother {\"cpu\":\"9\"}");
                    };
            outputs.put(
                    probe.script(), text.map(said -> new Output(0, said, "")).orElse(new Output(66, "", "")));
        }
        return new Observations(outputs);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            | kube_apiserver_extra_args: {etcd-prefix: /other} | running-setting
            kube_apiserver_extra_args: {etcd-prefix: /other} | | running-setting
            | kube_apiserver_extra_args: {etcd_prefix: registry/} |
            kube_apiserver_extra_args: {etcd-prefix: "/a b@$c%"} | kube_apiserver_extra_args: {etcd-prefix: "/a b@$c%", v: 2} |
            kubelet_extra_args: {root-dir: "/a $b"} | kubelet_extra_args: {root-dir: "/a $b/"} |
            etcd_extra_args: {wal-dir: /w@l} | etcd_extra_args: {wal-dir: /w@l} |
            etcd_extra_args: {wal-dir: /w@l} | | running-setting
            | kubelet_extra_args: {root-dir: /data} | running-setting
            | flannel_extra_args: {ip-masq: false} | running-setting
            | flannel_extra_args: [--ip-masq] |
            flannel_extra_args: {ip-masq: false} | |
            | kube_apiserver_extra_args: {service-account-issuer: "https://a"} |
            kube_apiserver_extra_args: {service-account-issuer: "https://a"} | kube_apiserver_extra_args: {service-account-issuer: "https://b"} | running-setting
            kube_apiserver_extra_args: {service-account-issuer: "https://a"} | kube_apiserver_extra_args: ["--service-account-issuer=https://b", "--service-account-issuer=https://a"] |
            | kube_apiserver_extra_args: {api-audiences: other} | running-setting
            | kube_apiserver_extra_args: {authorization-mode: RBAC} | running-setting
            | kube_apiserver_extra_args: {authorization-config: /etc/a.yaml} |
            | kubelet_config: {cpuManagerPolicy: static} | node-drain
            | kubelet_config: {cpuManagerPolicy: none, reservedSystemCPUs: "0"} |
            kubelet_config: {cpuManagerPolicy: static} | kubelet_extra_args: {cpu-manager-policy: static} |
            """)
    void settingsThatRedirectAreRefusedOrDrained(String before, String after, String id) {
        for (String system : List.of("systemd", "upstart")) {
            init = system;
            assertThat(judge(new RunningSettings(), before, after).stream()
                            .map(Finding::id)
                            .distinct())
                    .as(system)
                    .isEqualTo(id == null ? List.of() : List.of(id));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            | {kubeReserved: {memory: 256Gi}} | more memory is reserved
            | {kubeReserved: {cpu: 2}, systemReserved: {cpu: 600m}} | less cpu than the node's pods request
            | {kubeReserved: {memory: 4Gi}, evictionHard: {memory.available: 1500Mi}} | less memory than
            | {kubeReserved: {cpu: 2, memory: 1Gi}} |
            | {evictionHard: {nodefs.available: 85%}} | nodefs.available is above
            | {evictionSoft: {memory.available: 7Gi}} | memory.available is above
            | {evictionHard: {nodefs.available: 100%, imagefs.inodesFree: 50%}} |
            {evictionHard: {nodefs.available: 85%}} | {evictionHard: {nodefs.available: 50%}} |
            | {maxPods: 2} | more pods than
            | {podPidsLimit: 150} | needs more processes
            | {podPidsLimit: 4096} |
            | {podPidsLimit: -1} |
            | {maxPods: 3} |
            | {cpuManagerPolicy: static} | needs some CPU
            """)
    void theKubeletsSettingsMustFitTheNode(String before, String after, String message) {
        assertThat(judge(
                        new KubeletRoom(),
                        before == null ? null : "kubelet_config: " + before,
                        "kubelet_config: " + after))
                .hasSize(message == null ? 0 : 1)
                .allMatch(finding -> finding.blocks() && finding.message().contains(message));
    }

    @ParameterizedTest
    @CsvSource({", 8192, 1", ", 51000000, 1", ", 60000000, 0", ", 0, 0", "8192, 8192, 0"})
    void aQuotaMustHoldTheDatabase(String before, String after, int refusals) {
        String setting = "etcd_extra_args: {quota-backend-bytes: %s}";
        assertThat(judge(new EtcdQuota(), before == null ? null : setting.formatted(before), setting.formatted(after)))
                .hasSize(refusals);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:A     | b:B     | aescbc:a | a for secrets, which writes
            a:A     | a:B     | aescbc:a | a for secrets, which writes
            a:A     | b:A     | aescbc:a | a for secrets, which writes
            a:A     | b:B a:A | aescbc:a |
            b:B a:A | b:B     | aescbc:a | a for secrets, which some
            b:B a:A | b:B     | aescbc:b |
            """)
    void aKeyGoesOnlyWhenNothingIsStoredUnderIt(String before, String after, String inEtcd, String evidence)
            throws IOException {
        stored = inEtcd;
        files.put("/etc/keys.yaml", keys(before));
        Path next = Files.writeString(folder.resolve("keys.yaml"), keys(after));
        String setting = "kube_apiserver_extra_args: {encryption-provider-config: %s}";

        assertThat(judge(
                        new EncryptionChange(),
                        setting.formatted("/etc/keys.yaml"),
                        setting.formatted("{file: " + next + "}")))
                .hasSize(evidence == null ? 0 : 1)
                .allMatch(finding -> finding.evidence().contains(evidence));
    }

    private static String keys(String pairs) {
        return Stream.of(pairs.split(" "))
                .map(pair -> "{name: %s, secret: %s}".formatted((Object[]) pair.split(":")))
                .collect(Collectors.joining(
                        ", ", "resources: [{resources: [secrets], providers: [{aescbc: {keys: [", "]}}]}]"));
    }

    @Test
    void ourIssuerStaysBehindTheUsers() {
        Site site = site("kube_apiserver_extra_args: {service-account-issuer: 'https://a'}");

        assertThat(DaemonSettings.wanted(site, site.targeted().get(0), ApiServer.DAEMON)
                        .items("service-account-issuer"))
                .containsExactly("https://a", "https://kubernetes.default.svc.cluster.local");
    }

    @Test
    void filesThatFlagsNameAreInputsAndOutputsAreNot() throws IOException {
        Path policy = Files.write(folder.resolve("audit.yaml"), "kind: Policy\r\n".getBytes(StandardCharsets.UTF_16));
        Site site = site(
                "kube_apiserver_extra_args: {audit-policy-file: {file: %s}, audit-log-path: /var/log/a, tls-sni-cert-key: '/a.crt,/a.key:a.test', oidc-ca-file: /ca}"
                        .formatted(policy));
        Service service = ApiServer.DAEMON.service(site, site.targeted().get(0));

        assertThat(service.inputs())
                .contains("/etc/kubernetes/files/kube-apiserver/audit-policy-file", "/a.crt", "/a.key", "/ca")
                .doesNotContain("/var/log/a");
        assertThat(service.files())
                .singleElement()
                .satisfies(
                        file -> assertThat(((TextFile) file).content().reveal()).isEqualTo("kind: Policy\n"));
    }
}
