package provision.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Three control-plane hosts whose runs are killed at random. The environment's KILL_SEED chooses other times. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RandomKillsIT {
    private static final long SEED = Long.parseLong(System.getenv().getOrDefault("KILL_SEED", "1"));

    private static Lab lab;
    private static LabInventory inventory;

    @BeforeAll
    static void startHosts() {
        lab = Lab.start(3);
        inventory = lab.inventory().group("kube_control_plane", "node1", "node2", "node3");
    }

    @AfterAll
    static void removeHosts() {
        lab.close();
    }

    @Test
    @Order(1)
    void killedAtRandomItConverges() throws InterruptedException {
        Random random = new Random(SEED);
        // Each delay counts from a stage's first change, so that the kills are spread over the run on any machine.
        for (String stage : List.of("prepare", "certs", "certs", "etcd", "control-plane", "node")) {
            try (Running run = inventory.start("up")) {
                if (run.next(line -> line.contains("\"change\",\"stage\":\"" + stage + "\""))
                        .isPresent()) {
                    if (stage.equals("etcd")) {
                        // Its first start is no event of its own, and is the moment that matters.
                        lab.host("node2").run("timeout 120 sh -c 'until pidof etcd; do sleep 0.05; done'");
                    }
                    Thread.sleep(random.nextInt(1500));
                } else {
                    run.finish().succeeded();
                }
            }
            if (random.nextBoolean()) {
                Converged.loseStateFolder(inventory);
            }
        }

        inventory.provision("up").succeeded();

        Converged.assertSettled(inventory, lab.hosts());
        assertThat(lab.hosts().stream()
                        .map(host -> host.run("cd /etc/kubernetes/pki; sha256sum ca.* sa.* etcd/ca.*"))
                        .distinct())
                .hasSize(1);
    }

    @Test
    @Order(2)
    void withTheFirstControlPlaneHostFrozenTheOthersGoOn() {
        inventory.provision("up").succeeded();
        lab.host("node1").freeze();
        try {
            Run refused = inventory.provision("up").exited(3).found("ssh-timeout", "node1", "no SSH greeting");
            assertThat(refused.process().stdout()).contains("\"then\":\"provision up --limit 'all,!node1' -i ");

            Run limited = inventory
                    .set("kube_proxy_extra_args", List.of("--v=1"))
                    .provision("up", "--limit", "all,!node1")
                    .succeeded();

            assertThat(limited.stagesThatWere("changed")).isNotEmpty();
            assertThat(lab.host("node3").argumentsOf("kube-proxy")).contains("--v=1");
        } finally {
            lab.host("node1").thaw();
        }
    }
}
