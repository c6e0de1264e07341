package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** etcd's members on hosts that run nothing else. node2 founds the cluster, so that a new host stands first. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class EtcdMembersIT {
    private static final String[] UP_TO_ETCD = {"--stage", "prepare,binaries,certs,etcd"};

    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void foundWithOneMember() {
        lab = Lab.start(3);
        inventory = lab.inventory()
                .group("kube_control_plane", "node2")
                .group("kube_node", "node2")
                .group("etcd", "node2")
                .setOn("node1", "etcd_extra_args", List.of("--wal-dir=/var/lib/etcd-log"));
        up().succeeded();
        new Etcdctl(lab.host("node2")).run("put kept value");
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    private static Run up(String... more) {
        return inventory.provision(
                "up", Stream.concat(Stream.of(UP_TO_ETCD), Stream.of(more)).toArray(String[]::new));
    }

    private static void allThreeVoteAndHoldTheData() {
        assertThat(new Etcdctl(lab.host("node2")).run("member list").lines())
                .hasSize(3)
                .allMatch(member -> member.contains(", started, ") && member.endsWith("false"));
        assertThat(lab.hosts()).allSatisfy(host -> {
            assertThat(new Etcdctl(host).run("get kept --print-value-only")).isEqualTo("value");
            assertThat(host.argumentsOf("etcd")).noneMatch(word -> word.startsWith("--initial-cluster="));
        });
    }

    @Test
    @Order(1)
    void oneMemberGrowsToThreeThoughTheRunIsKilledOnTheWay() {
        String started = lab.host("node2").serviceStarts().get("etcd");
        inventory.group("etcd", "node1", "node2", "node3");

        assertThat(inventory
                        .provisionAsText("up", UP_TO_ETCD[0], UP_TO_ETCD[1], "--dry-run")
                        .output())
                .contains("add node1 to etcd as a learner", "promote node3");
        Running run = inventory.start("up", UP_TO_ETCD);
        Await.until(
                "a learner is listed",
                () -> assertThat(new Etcdctl(lab.host("node2")).run("member list"))
                        .contains("true"));
        run.kill();
        up().succeeded();

        allThreeVoteAndHoldTheData();
        assertThat(lab.host("node2").serviceStarts()).containsEntry("etcd", started);
    }

    @Test
    @Order(2)
    void aWipedFounderStartsNoSecondClusterAndJoinsAfreshWhenAsked() {
        LabHost founder = lab.host("node2");
        founder.run("systemctl stop etcd; rm -r /var/lib/etcd/member; systemctl start etcd");
        Await.until("etcd gives up", () -> founder.run("[ $(systemctl show -P NRestarts etcd) -gt 0 ]"));
        assertThat(founder.attempt("test -e /var/lib/etcd/member/wal").exit()).isOne();

        up().exited(3).found("etcd-data-lost", "node2", "/var/lib/etcd/member");
        up("--skip-check", "etcd-data-lost").succeeded();

        allThreeVoteAndHoldTheData();
    }

    @Test
    @Order(3)
    void learnersThatAnEarlierRunLeftAreFinishedWhicheverComesFirst() {
        Etcdctl etcd = new Etcdctl(lab.host("node2"));
        for (String name : List.of("node1", "node3")) {
            Await.until(name + " is removed", () -> etcd.run("member remove " + id(name)));
        }
        up().exited(3).found("etcd-member-removed", "node1", "no member at");

        // node3 is left as a learner that has its lasting flags and lacks only the promotion.
        for (String name : List.of("node1", "node3")) {
            lab.host(name).run("systemctl stop etcd; rm -rf /var/lib/etcd/member /var/lib/etcd-log");
        }
        lab.host("node3").run("""
                cd /usr/local/bin
                mv etcdctl etcdctl.real
                printf '#!/bin/sh\\ncase "$*" in *promote*) exit 1;; esac\\nexec /usr/local/bin/etcdctl.real "$@"\\n' >etcdctl
                chmod +x etcdctl""");
        Running run = inventory.start("up", "--stage", "etcd", "--limit", "node3");
        Await.until("node3 has settled", () -> {
            assertThat(etcd.run("member list")).contains("node3", "true");
            lab.host("node3").run("test -e /var/lib/provision/served/etcd");
        });
        run.kill();
        lab.host("node3").run("mv /usr/local/bin/etcdctl.real /usr/local/bin/etcdctl");
        up().succeeded();

        allThreeVoteAndHoldTheData();
    }

    @Test
    @Order(4)
    void theLeaderIsRemovedAndWipedButNotWhileAnotherIsDown() {
        Etcdctl etcd = new Etcdctl(lab.host("node2"));
        lab.host("node3").run("systemctl stop etcd");
        inventory.provision("remove-node", "node1", "--yes").exited(3).found("etcd-quorum", null, "node3");
        lab.host("node3").run("systemctl start etcd");
        Await.until("all serve", () -> etcd.run("endpoint health --cluster"));
        new Etcdctl(lab.host("node1")).lead(lab.hosts());

        inventory.provision("remove-node", "node1", "--yes").succeeded();

        assertThat(etcd.run("member list")).hasLineCount(2).doesNotContain("node1");
        assertThat(etcd.run("get kept --print-value-only")).isEqualTo("value");
        assertThat(lab.host("node1").attempt("test -e /var/lib/etcd/member").exit())
                .isOne();
    }

    private static String id(String name) {
        return new Etcdctl(lab.host("node2"))
                .run("member list")
                .lines()
                .filter(line -> line.contains(", " + name + ", "))
                .map(line -> line.split(",", 2)[0])
                .findFirst()
                .orElseThrow();
    }
}
