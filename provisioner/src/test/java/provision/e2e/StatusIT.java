package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import provision.diagnostic.Secret;
import provision.host.Script;
import provision.pki.Authority;
import provision.pki.Credential;
import provision.pki.Identity;

/** One story, in order: a cluster fails to start, is mended, tampered with, reported on, and put right. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StatusIT {
    private static final String PKI = "/etc/kubernetes/pki/";
    private static final String TOKENS = "/etc/api-tokens.csv";

    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(2);
        inventory = lab.inventory();
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void bareHostsGiveOneFindingEach() {
        Run run = inventory.provision("status").exited(1);

        assertThat(run.alarms())
                .extracting(finding -> finding.host() + ":" + finding.id())
                .containsExactly("node1:drift", "node2:drift");
    }

    @Test
    @Order(1)
    void aLongLogIsReadFromItsEnd() {
        LabHost host = lab.host("node2");
        host.run("systemd-run --unit chatty sh -c 'seq -f \"line %g\" 2000; exec sleep 600'");
        try {
            Await.until(
                    "the last line is read",
                    Duration.ofSeconds(20),
                    () -> assertThat(host.run(Script.of("systemd-log", "chatty").standalone("/usr/local/bin"))
                                    .lines())
                            .hasSize(600)
                            .endsWith("line 1999", "line 2000"));
        } finally {
            host.run("systemctl stop chatty");
        }
    }

    @Test
    @Order(2)
    void anApiserverThatLacksAFileIsExplainedWithItsOwnLogWithinSeconds() throws IOException {
        inventory.set("kube_apiserver_extra_args", List.of("--token-auth-file=" + TOKENS));

        Run run = inventory
                .provision("up")
                .exited(1)
                .found("service-unhealthy", "node1", "open " + TOKENS + ": no such file or directory");

        assertThat(run.alarms())
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).contains("kube-apiserver"));
        String start = lab.host("node1").run("journalctl -q -u kube-apiserver -o short-unix | sed -n '1s/[.].*//p'");
        assertThat(Duration.between(
                        Instant.ofEpochSecond(Long.parseLong(start)), inventory.whenFound("service-unhealthy")))
                .isBetween(Duration.ZERO, Duration.ofSeconds(15));
    }

    @Test
    @Order(3)
    void aHealthyClusterGivesNothing() {
        lab.host("node1").run("touch " + TOKENS);
        inventory.provision("up").succeeded();

        assertThat(inventory.provision("preflight").succeeded().alarms()).isEmpty();
        assertThat(inventory.provision("status").succeeded().alarms()).isEmpty();
    }

    @Test
    @Order(4)
    void everyKindOfDriftIsNamedAtOnceAndNothingIsChanged() {
        LabHost first = lab.host("node1");
        LabHost second = lab.host("node2");
        first.run("sed -i 's/--profiling=false/--profiling=true/' /etc/systemd/system/kube-scheduler.service");
        first.run("systemctl disable --quiet kube-controller-manager; systemctl kill -s KILL kube-proxy");
        second.run(
                "cd /usr/local/bin; cp -p runc new; echo >>new; touch -r runc new; mv new runc; systemctl stop kube-proxy");
        Authority authority = Authority.load(new Credential(
                        first.run("cat " + PKI + "front-proxy-ca.crt"),
                        new Secret(first.run("cat " + PKI + "front-proxy-ca.key"))))
                .orElseThrow();
        Credential old = authority.issue(
                new Identity("front-proxy-client", List.of(), List.of(), false, true).ofPerson(),
                Clock.offset(Clock.systemUTC(), Duration.ofDays(-355)));
        first.write(PKI + "front-proxy-client.crt", old.certificate());
        first.write(PKI + "front-proxy-client.key", old.key().reveal());
        first.run("chmod 644 " + PKI + "front-proxy-client.crt; chmod 600 " + PKI + "front-proxy-client.key");
        first.run(
                "timeout 30 sh -c 'until [ $(systemctl show kube-proxy -P NRestarts) = 1 ] && systemctl -q is-active kube-proxy; do sleep 0.2; done'");
        Snapshot starts = lab.serviceStarts();
        String files = "find /etc /usr/local/bin /var/lib/provision -type f -printf '%p %T@\\n'";
        String before = first.run(files) + second.run(files);

        Run run = inventory.provision("status").exited(1);

        assertThat(run.alarms()).hasSize(5);
        assertThat(run.findings("drift"))
                .extracting(finding -> finding.host() + " " + finding.message() + " " + finding.evidence())
                .anyMatch(text -> text.startsWith("node1")
                        && text.contains("kube-scheduler.service")
                        && text.contains("--profiling=true"))
                .anyMatch(text -> text.startsWith("node1 kube-controller-manager will not start"))
                .anyMatch(text -> text.startsWith("node2 /usr/local/bin/runc")
                        && text.contains(
                                second.run("sha256sum /usr/local/bin/runc").substring(0, 64)));
        assertThat(run.findings("service-unhealthy")).singleElement().satisfies(finding -> {
            assertThat(finding.host()).isEqualTo("node2");
            assertThat(finding.evidence()).contains("kube-proxy is inactive");
        });
        assertThat(run.findings("certificate-expiry"))
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence())
                        .contains(Authority.expiry(old.certificate())
                                .orElseThrow()
                                .toString()));
        assertThat(run.findings("service-respawned"))
                .singleElement()
                .satisfies(finding -> assertThat(finding.evidence()).contains("restarts: 1"));
        assertThat(lab.serviceStarts().changedSince(starts)).isEmpty();
        assertThat(first.run(files) + second.run(files)).isEqualTo(before);
    }

    @Test
    @Order(5)
    void upPutsItAllRight() {
        inventory.provision("up").succeeded();

        assertThat(inventory.provision("status").succeeded().alarms()).isEmpty();
    }

    @Test
    @Order(6)
    void preflightRefusesWhatARunningClusterWouldNotSurvive() {
        Snapshot starts = lab.serviceStarts();

        lab.inventory()
                .set("dns_domain", "other.test")
                .group("etcd", "node2")
                .provision("up")
                .exited(3)
                .found("cluster-setting", "node2", "cluster.local", "other.test")
                .found("etcd-members", "node1", lab.host("node1").address());

        assertThat(lab.serviceStarts().changedSince(starts)).isEmpty();
    }

    @Test
    @Order(7)
    void aDeadEtcdIsNamedAsTheFirstCauseAndAlone() {
        lab.host("node1").run("systemctl stop etcd");

        Run run = inventory.provision("status").exited(1);

        assertThat(run.alarms()).singleElement().satisfies(finding -> {
            assertThat(finding.id()).isEqualTo("service-unhealthy");
            assertThat(finding.message()).startsWith("etcd");
            assertThat(finding.evidence()).contains("etcd is inactive");
        });
    }

    @Test
    @Order(8)
    void lostDataAndLostKeysAreNeverMadeAnew() {
        LabHost first = lab.host("node1");
        first.run("mv /var/lib/etcd/member /var/lib/etcd/aside");
        inventory.provision("up").exited(3).found("etcd-data-lost", "node1", "/var/lib/etcd/member");

        first.run("mv /var/lib/etcd/aside /var/lib/etcd/member; rm " + PKI + "ca.key");
        inventory.provision("up").exited(3).found("cluster-keys", null, "node1", "ca.crt with its .key");

        assertThat(first.attempt("test -e " + PKI + "ca.key || systemctl is-active etcd")
                        .exit())
                .isNotZero();
    }
}
