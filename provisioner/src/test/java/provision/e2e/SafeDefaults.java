package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.data.Offset;
import provision.kube.Documents;

/** What a cluster has without asking for it, whether it is new or was made by an earlier release. */
final class SafeDefaults {
    private static final String PROXY_PASSWORD = "pr0xy-Geheim";
    private static final String SECRET_FLAG = "--cluster-name=me:fl4g-Geheim@a b 'c' \"d\" $HOME ${HOME} `id` %h \\n\\";

    /** Prints 0 if the process $pid may not be swapped out. */
    static final String SWAP = """
            if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
              cat "/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/$pid/cgroup)/memory.swap.max"
            else
              cat "/sys/fs/cgroup/memory$(sed -n 's/^[0-9]*:memory://p' /proc/$pid/cgroup)/memory.swappiness"
            fi""";

    private SafeDefaults() {}

    static LabInventory withSecrets(LabInventory inventory) {
        return inventory
                .set("http_proxy", "http://puller:" + PROXY_PASSWORD + "@127.0.0.1:3128")
                .set("kube_controller_manager_extra_args", List.of(SECRET_FLAG))
                .set("etcd_extra_args", Map.of("host-whitelist", "me:etcd-Geheim@lab.invalid"));
    }

    /** Of a control-plane host with etcd, whose inventory is {@link #withSecrets}. */
    static void assertOn(LabHost host, LabInventory inventory) {
        certificatesOutlastTheYear(inventory);
        daemonsAreShielded(host);
        secretsAreRootsAlone(host);
        passesTheBenchmark(host);
        auditsWithoutBodies(host, inventory.kubectl());
    }

    private static void certificatesOutlastTheYear(LabInventory inventory) {
        assertThat(inventory
                        .provision("certs")
                        .succeeded()
                        .process()
                        .stdout()
                        .lines()
                        .map(Documents::parse))
                .filteredOn(event -> event.path("event").asText().equals("certificate"))
                .hasSizeGreaterThan(15)
                .allSatisfy(row -> assertThat(row.path("days").asInt())
                        .as("%s", row)
                        .isCloseTo(row.path("host").isNull() ? 364 : 3649, Offset.offset(1)));
    }

    /** A lab host may not lower a score, so the unit is asked for that. */
    private static void daemonsAreShielded(LabHost host) {
        for (String service : host.serviceStarts().keySet()) {
            assertThat(host.run("systemctl show -P OOMScoreAdjust -P MemorySwapMax " + service)
                            .lines())
                    .as(service)
                    .containsExactlyInAnyOrder("-999", "0");
            assertThat(host.run("pid=$(systemctl show -P MainPID " + service + "); " + SWAP))
                    .as(service)
                    .isEqualTo("0");
        }
        assertThat(host.run("systemctl show -P RuntimeMaxUSec kube-apiserver")).matches("(9|10)month.*");
    }

    private static void secretsAreRootsAlone(LabHost host) {
        assertThat(host.argumentsOf("kube-controller-manager")).contains(SECRET_FLAG);
        assertThat(host.argumentsOf("etcd")).noneMatch(word -> word.contains("Geheim"));
        assertThat(
                        host.run(
                                "for name in etcd containerd; do tr '\\0' '\\n' </proc/$(systemctl show -P MainPID $name)/environ; done"))
                .contains("ETCD_HOST_WHITELIST=me:etcd-Geheim@lab.invalid", PROXY_PASSWORD);
        assertThat(
                        host.run(
                                "systemctl show containerd etcd kube-controller-manager; cat /etc/systemd/system/{containerd,etcd,kube*}.service"))
                .doesNotContain("Geheim");
        assertThat(host.run("grep -rl Geheim /etc /var/lib/provision | xargs stat -c %a")
                        .lines())
                .containsOnly("600");
    }

    /** CIS 1.12's items 1.1.12, 1.1.19, 1.2.16 to 1.2.19, 4.1.1 and 4.1.9, and etcd's own log for its check. */
    private static void passesTheBenchmark(LabHost host) {
        assertThat(host.run("stat -c '%a %U:%G' /var/lib/etcd; ps -o user= -C etcd")
                        .lines())
                .containsExactly("700 etcd:etcd", "etcd");
        assertThat(host.run("find /etc/kubernetes/pki -printf '%u:%g\\n'").lines())
                .containsOnly("root:root");
        assertThat(host.argumentsOf("kube-apiserver"))
                .contains("--audit-log-maxage=30", "--audit-log-maxbackup=10", "--audit-log-maxsize=100");
        assertThat(host.run("stat -c %a /etc/systemd/system/kubelet.service /etc/kubernetes/kubelet.yaml")
                        .lines())
                .containsOnly("600");
        assertThat(host.run("journalctl -u etcd -o cat | grep 'initial corruption checking'"))
                .contains("passed");
    }

    private static void auditsWithoutBodies(LabHost host, Kubectl kubectl) {
        String name = "audited-" + UUID.randomUUID();
        kubectl.run(
                "--server=https://" + host.address() + ":6443",
                "create",
                "secret",
                "generic",
                name,
                "--from-literal=word=swordfish");
        Await.until(
                "the request is logged",
                () -> assertThat(host.run("grep " + name + " /var/log/kube-apiserver/audit.log"))
                        .containsPattern("\"username\":\"[^\"]+:provision:")
                        .doesNotContain(
                                "swordfish",
                                Base64.getEncoder().encodeToString("swordfish".getBytes(StandardCharsets.UTF_8))));
    }
}
