package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Hosts pass artifacts to each other behind a slow link. node1 and node2 have openssl, and node3 has not. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PassingIT {
    private static final String STAGES = "--stage=prepare,binaries,runtime";

    /** More than the four that a host may ask for before the link's rate is known. */
    private static final String SOME = "cd /usr/local/bin; %s ctr kubelet kube-proxy flanneld runc containerd*";

    private static final String LEFT =
            "ss -Hltn 'sport = :10250'; pgrep -f 'tail --pi[d]' || find /var/lib/provision -name 'copy*'";

    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(3);
        inventory = lab.inventory()
                .set(
                        "preload_images",
                        List.of(lab.artifacts().resolve("images/haproxy.tar").toString()));
        // All three together, and compressed, must stay below the rate at which passing does not pay.
        for (LabHost host : lab.hosts()) {
            host.run("""
                    ip link add slow type ifb; ip link set slow up; tc qdisc add dev eth0 ingress
                    tc qdisc add dev slow root tbf rate 50mbit burst 128kb latency 50ms
                    tc filter add dev eth0 ingress protocol ip u32 match ip dport 22 0xffff action mirred egress redirect dev slow""");
        }
        for (String name : List.of("node1", "node2")) {
            LabPackages.install(lab.host(name), "openssl");
            lab.host(name)
                    .write(
                            "/usr/local/bin/openssl",
                            "#!/bin/sh\necho \"$*\" >>/root/openssl.log; exec /usr/bin/openssl \"$@\"\n");
            lab.host(name).run("chmod +x /usr/local/bin/openssl");
        }
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    private static List<String> uploads(Run run, String host) {
        return run.process()
                .stdout()
                .lines()
                .filter(line -> line.contains("\"event\":\"upload\"") && line.contains("\"host\":\"" + host + "\""))
                .toList();
    }

    @Test
    @Order(1)
    void eachFileCrossesTheLinkOnceAndTheOperatorsOwnOnlyEncrypted() {
        // As a firewall does that opens what the cluster needs.
        lab.host("node2").run("iptables -A INPUT -i eth0 -p tcp --syn -m multiport ! --dports 22,10250 -j DROP");

        Run run = inventory.provision("up", STAGES, "-v").succeeded();

        // Whichever host asks first gets a file from the controller.
        assertThat(Stream.of("node1", "node2", "node3").flatMap(host -> uploads(run, host).stream()))
                .filteredOn(line -> !line.contains("haproxy"))
                .map(line -> line.replaceFirst(".*\"description\":\"([^\"]*)\".*", "$1"))
                .doesNotHaveDuplicates()
                .anyMatch(upload -> upload.contains("/usr/local/bin/kubelet"))
                .anyMatch(upload -> upload.contains("kube-router"));
        assertThat(uploads(run, "node3")).anyMatch(line -> line.contains("haproxy"));
        for (LabHost host : lab.hosts()) {
            assertThat(host.run(SOME.formatted("sha256sum")))
                    .isEqualTo(lab.host("node1").run(SOME.formatted("sha256sum")));
            assertThat(host.run("ctr -n k8s.io images check --quiet")).contains("haproxy", "coredns", "kube-router");
            Await.until(
                    "nothing is left on " + host.name(),
                    () -> assertThat(host.run(LEFT)).isEmpty());
        }
        assertThat(Stream.of("node1", "node2").map(name -> lab.host(name).run("cat /root/openssl.log")))
                .anyMatch(log -> log.contains("enc -d"));
    }

    @Test
    @Order(2)
    void theControllerSendsWhatIsBlockedOrDamagedOnTheWay() {
        String sums = lab.host("node1").run(SOME.formatted("sha256sum"));
        lab.host("node2").run(SOME.formatted("rm") + "; iptables -I INPUT -p tcp --dport 10250 -j DROP");
        lab.host("node3").run(SOME.formatted("rm"));
        lab.host("node3").write("/usr/local/bin/head", """
                #!/bin/sh
                if [ "$1" = -c ] && [ "$2" -gt 1000000 ]; then touch /root/damaged; /usr/bin/head "$@" | tr a b; else /usr/bin/head "$@"; fi
                """);
        lab.host("node3").run("chmod +x /usr/local/bin/head");

        inventory
                .provision("up", "--stage=binaries", "--skip-check=port-blocked")
                .succeeded()
                .found("copy-failed", "node2", "no answer from")
                .found("copy-failed", "node3", "arrived with sha256");

        lab.host("node3").run("test -e /root/damaged");
        assertThat(lab.host("node2").run("iptables -vnL INPUT 1")).doesNotStartWith("0 ");
        for (LabHost host : lab.hosts()) {
            assertThat(host.run(SOME.formatted("sha256sum"))).isEqualTo(sums);
        }
    }
}
