package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two operators, Ctrl-C and frozen hosts. A playbook's first step holds a run still until the test opens a gate. */
class LeaseIT {
    private static final String PLAYBOOK = """
            stages:
              - name: prepare
              - name: gate
                groups: [all]
                steps:
                  - command:
                      cmd: cd /srv; echo in >>log; until [ -e open ]; do sleep 0.1; done; echo out >>log
                      always: true
                  - command: {cmd: echo next >>/srv/log, always: true}
            """;

    private static Lab lab;
    private static LabHost node1;
    private static LabHost node2;
    private static String playbook;

    @BeforeAll
    static void startHosts(@TempDir Path folder) throws IOException {
        lab = Lab.start(2);
        node1 = lab.host("node1");
        node2 = lab.host("node2");
        playbook = Files.writeString(folder.resolve("gate.yaml"), PLAYBOOK).toString();
        lab.inventory().provision("up", "--stage", "prepare").succeeded();
    }

    @AfterEach
    void closeTheGates() {
        for (LabHost host : lab.hosts()) {
            open(host);
            Await.until("the gate's command has ended", () -> host.run("! grep -qs 'slee[p] 0.1' /proc/*/cmdline"));
            host.run("rm -f /srv/log /srv/open /run/provision.* /var/lib/provision/playbook");
        }
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    private static Running start(String... options) {
        return start(lab.inventory(), options);
    }

    private static Running start(LabInventory inventory, String... options) {
        return inventory.start(
                "up",
                Stream.concat(Stream.of("--playbook", playbook), Stream.of(options))
                        .toArray(String[]::new));
    }

    private static void awaitGate(LabHost host) {
        Await.until("a run is at the gate", () -> assertThat(log(host)).contains("in"));
    }

    private static void open(LabHost host) {
        host.run("touch /srv/open");
    }

    private static void expire(LabHost host) {
        host.run("sed -i 's/^expires .*/expires 1/' /run/provision.lease");
    }

    private static List<String> log(LabHost host) {
        return host.run("cat /srv/log 2>/dev/null || true").lines().toList();
    }

    private static void assertNoTrace() {
        lab.hosts().forEach(host -> assertThat(host.run("ls -A /run")).doesNotContain("provision."));
    }

    @Test
    void aSecondOperatorIsRefusedWhateverTheLimitAndCtrlCStopsTheFirstAtASafePoint() {
        try (Running first = start("--limit", "node1")) {
            awaitGate(node1);

            start("--limit", "node2")
                    .finish()
                    .exited(4)
                    .found(
                            "lease-held",
                            "node1",
                            System.getProperty("user.name") + " on ",
                            "process " + first.pid(),
                            "provision up --limit node1",
                            "expires in");
            assertThat(log(node2)).isEmpty();
            assertThat(node2.run("ls -A /run")).doesNotContain("provision.");

            first.signal("INT").await("\"stop\"", "node1");
            open(node1);
            Run stopped = first.finish().exited(130);

            assertThat(log(node1)).containsExactly("in", "out");
            assertThat(stopped.alarms()).isEmpty();
            assertThat(stopped.summary().path("next").asText()).startsWith("provision up -i ");
            assertNoTrace();
        }
    }

    @Test
    void aDeadHolderIsTakenOverAtOnceAndItsChangeEndsFirst() {
        try (Running first = start("--limit", "node2")) {
            awaitGate(node2);
        }
        try (Running second = start("--limit", "node2")) {
            second.await("a change of an earlier run");
            assertThat(log(node2)).containsExactly("in");
            open(node2);

            second.finish().succeeded().found("lease-taken-over", "node2", "that process has ended");
        }
        assertThat(log(node2)).containsExactly("in", "out", "in", "out", "next");
        assertNoTrace();
    }

    @Test
    void aRunThatSleptPastItsLeaseChangesNothingMore() {
        try (Running sleeper = start("--limit", "node2")) {
            awaitGate(node2);
            sleeper.signal("STOP");
            open(node2);
            lab.hosts().forEach(LeaseIT::expire);

            lab.inventory()
                    .provision("up", "--stage", "prepare", "--skip-check", "playbook-forgotten")
                    .succeeded()
                    .found("lease-taken-over", "node2", "process " + sleeper.pid(), "expired");

            assertThat(sleeper.signal("CONT").finish().exited(4).findings("lease-lost"))
                    .hasSize(1);
        }
        assertThat(log(node2)).containsExactly("in", "out");
        assertNoTrace();
    }

    @Test
    @Tag("slow")
    void ofTwoThatStartTogetherOneGoesOnAndRenewsItsLease() {
        try (Running one = start();
                Running other = start()) {
            awaitGate(node2);
            Await.until(
                    "one has ended",
                    () -> assertThat(one.isAlive() && other.isAlive()).isFalse());
            Running winner = one.isAlive() ? one : other;
            (one.isAlive() ? other : one).finish().exited(4).found("lease-held", "node1", "process " + winner.pid());
            start("--dry-run").finish().succeeded();

            String expiry = node2.run("grep ^expires /run/provision.lease");
            Await.until(
                    "it is renewed",
                    () -> assertThat(node2.run("grep ^expires /run/provision.lease"))
                            .isNotEqualTo(expiry));
            lab.hosts().forEach(LeaseIT::open);
            winner.finish().succeeded();
        }
        assertThat(log(node2)).containsExactly("in", "out", "next");
        assertNoTrace();
    }

    @Test
    @Tag("slow")
    void aSecondCtrlCQuitsAtOnce() {
        try (Running run = start("--limit", "node2")) {
            awaitGate(node2);
            run.signal("TERM").await("\"stop\"");
            run.signal("INT").finish().exited(130);
        }
        assertThat(log(node2)).containsExactly("in");
    }

    @Test
    @Tag("slow")
    void aHostWithoutRoomForTheLeaseIsNamed() {
        node2.run("mkdir /run/provision.lease.new");
        try {
            start().finish().exited(3).found("lease-unavailable", "node2", "provision.lease.new");
        } finally {
            node2.run("rmdir /run/provision.lease.new");
        }
        assertThat(log(node1)).isEmpty();
        assertNoTrace();
    }

    @Test
    @Tag("slow")
    void aFrozenWorkerIsNamedOnceWithTheCommandThatGoesOnWithoutIt() {
        LabInventory inventory =
                lab.inventory().set("ansible_ssh_extra_args", "-o ServerAliveInterval=2 -o ConnectTimeout=5");
        Run frozen;
        Run refused;
        Run limited;
        try (Running run = start(inventory)) {
            lab.hosts().forEach(LeaseIT::awaitGate);
            node2.freeze();
            try {
                open(node1);
                frozen = run.finish();
                refused = start(inventory).finish();
                limited = start(inventory, "--limit", "all,!node2").finish();
            } finally {
                node2.thaw();
            }
        }

        assertThat(frozen.exited(1).alarms()).extracting(Run.FindingEvent::id).containsExactly("ssh-connection-lost");
        assertThat(frozen.stagesThatWere("changed")).containsExactly("node1:gate");
        assertThat(refused.exited(3).alarms()).extracting(Run.FindingEvent::id).containsExactly("ssh-timeout");
        for (Run run : List.of(frozen, refused)) {
            assertThat(run.process().stdout()).contains("\"then\":\"provision up --limit 'all,!node2' -i ");
        }
        assertThat(limited.succeeded().stagesThatWere("changed")).containsExactly("node1:gate");
        open(node2);
        start(inventory).finish().succeeded().found("lease-taken-over", "node2", "has ended");
        assertNoTrace();
    }

    @Test
    @Tag("slow")
    void anUploadIsAbandonedWithoutATrace() {
        LabInventory inventory = lab.inventory().set("ansible_user", "ops");
        try (Running run = startUploading(inventory)) {
            assertThat(run.signal("CONT").signal("INT").finish().exited(130).alarms())
                    .isEmpty();
        }
        assertThat(staged()).isEmpty();
        assertNoTrace();

        startUploading(inventory).kill();
        Await.until("the script has cleared up", () -> assertThat(staged()).isEmpty());

        inventory.set("ansible_ssh_extra_args", "-o ServerAliveInterval=2");
        try (Running run = startUploading(inventory)) {
            node1.freeze();
            try {
                run.signal("CONT").finish().exited(1).found("ssh-connection-lost", "node1", "sent nothing");
            } finally {
                node1.thaw();
            }
        }
        Await.until("the script has cleared up", () -> assertThat(staged()).isEmpty());
    }

    @Test
    @Tag("slow")
    void aRunThatWasCutOffInAnUploadResumes() {
        LabInventory inventory = lab.inventory().set("ansible_ssh_extra_args", "-o ServerAliveInterval=2");
        try (Running run = startUploading(inventory)) {
            // Only this connection, and for good: the host never learns that it was closed.
            node1.run("""
                    for peer in $(ss -Htn state established 'sport = :22' | tr -s ' ' | cut -d ' ' -f 4); do
                      iptables -I INPUT -p tcp --dport 22 --sport "${peer##*:}" -j DROP
                    done""");
            run.signal("CONT").finish().exited(1).found("ssh-connection-lost", "node1", "sent nothing");
        }
        assertThat(staged()).isNotEmpty();

        inventory.provision("up", "--stage", "binaries", "--limit", "node1").succeeded();

        assertThat(staged()).isEmpty();
        assertNoTrace();
    }

    /** Returns a run that is suspended in the middle of a binary. */
    private static Running startUploading(LabInventory inventory) {
        node1.run("rm -f /usr/local/bin/{kube*,etcd*}");
        Running run = inventory.start("up", "--stage", "binaries", "--limit", "node1");
        Await.until("an upload is under way", () -> {
            run.signal("CONT");
            node1.run("timeout 60 sh -c 'until ls -A /usr/local/bin | grep -q provision-new; do sleep 0.02; done'");
            run.signal("STOP");
            node1.run("sleep 1");
            assertThat(staged()).isNotEmpty();
        });
        return run;
    }

    private static String staged() {
        return node1.run("find /usr/local/bin /opt -name '*.provision-new'");
    }
}
